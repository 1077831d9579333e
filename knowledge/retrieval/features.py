"""What the ranker knows about each of a policy's passages, given a question."""

import re
import threading
from weakref import WeakKeyDictionary

import numpy as np

from knowledge.document.sentences import Kind, Sentence
from knowledge.models.cross_encoder import NEGATION
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Floats, Places
from knowledge.policy import Passage, Policy
from knowledge.retrieval.context import POINTS_BACK
from knowledge.retrieval.words import WordIndex

FEWEST_WORDS = 4
LONGEST_TITLE = 12  # words
CLOSED = re.compile(r"[.!;][\"”’')\]]*$")


class Prepared:
    """What every question about a policy needs. It must not refer to the Policy, its weak key."""

    def __init__(self, policy: Policy) -> None:
        sentences = [passage.sentence for passage in policy.passages]
        openings = {sentence.lead_in for sentence in sentences if sentence.kind is Kind.ITEM}
        self.quotable = np.flatnonzero([_says_something(x, openings) for x in sentences])
        if not self.quotable.size:  # a policy of a few loose words
            self.quotable = np.flatnonzero([x.kind is not Kind.HEADING for x in sentences])
        self._words = WordIndex(sentences)
        self._vectors = policy.vectors
        self._segments = _groups([(x.url, x.sentence.segment) for x in policy.passages])
        places, joined = np.arange(len(sentences)), np.diff(self._segments) == 0
        # Neighbours in the same paragraph. One that has none stands in for it.
        self._before, self._after = places - np.r_[False, joined], places + np.r_[joined, False]
        self._sections = _groups([(x.url, x.sentence.section) for x in policy.passages])
        self._headings, self._lead_ins = _headings_and_lead_ins(policy.passages)
        self._shapes = np.array([_shape(sentence, openings) for sentence in sentences], np.float32)
        typical = policy.vectors @ policy.vectors.mean(axis=0)
        self._shapes = np.column_stack([self._shapes, typical, np.linspace(0, 1, len(sentences))])

    def features(self, question: str, vector: Vectors, tuned: Vectors) -> Floats:
        """Return a row for each passage of the policy. Its first column is the BM25 score.

        `tuned` is the question's vector after the ranker's linear map.
        """
        matches = self._words.match(question)
        stock, mapped = (np.einsum("pd,d->p", self._vectors, x) for x in (vector, tuned))
        by_words = (np.log1p(matches.bm25) / 3).astype(np.float32)
        columns = [
            column
            for signal in (by_words, matches.coverage, stock, mapped)
            for column in self._with_surroundings(signal)
        ]
        return np.column_stack([*columns, self._shapes]).astype(np.float32)

    def _with_surroundings(self, signal: Floats) -> list[Floats]:
        """Return a signal, how it stands out in the policy, and its value around each passage."""
        best_in_segment = np.zeros(self._segments.max() + 1, np.float32)
        np.maximum.at(best_in_segment, self._segments, signal)
        padded = np.pad(signal, 1)
        return [
            signal,
            signal - signal[self.quotable].max(),
            (signal - signal.mean()) / (5 * signal.std() + 0.05),
            padded[:-2],
            padded[2:],
            signal[self._before],
            signal[self._after],
            signal[self._headings],
            signal[self._lead_ins],
            best_in_segment[self._segments],
            _group_means(signal, self._segments),
            _group_means(signal, self._sections),
        ]


_prepared: WeakKeyDictionary[Policy, Prepared] = WeakKeyDictionary()
_lock = threading.Lock()


def prepared(policy: Policy) -> Prepared:
    """Return the policy's indexes, which are built at its first question and go when it does."""
    with _lock:
        if policy not in _prepared:
            _prepared[policy] = Prepared(policy)
        return _prepared[policy]


def _groups(keys: list[tuple[str, int | str]]) -> Places:
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys], np.intp)


def _group_means(signal: Floats, groups: Places) -> Floats:
    return (np.bincount(groups, signal) / np.bincount(groups))[groups].astype(np.float32)


def _headings_and_lead_ins(passages: list[Passage]) -> tuple[list[int], list[int]]:
    """Return the number of each passage's heading and of its lead-in, or its own if it has none."""
    latest: dict[str, int] = {}
    headings, lead_ins = [], []
    for passage in passages:
        latest[passage.sentence.text] = passage.number
        headings.append(latest.get(passage.sentence.section, passage.number))
        lead_ins.append(latest.get(passage.sentence.lead_in, passage.number))
    return headings, lead_ins


def _shape(sentence: Sentence, openings: set[str]) -> list[float]:
    text = sentence.text
    return [
        np.log(len(text) / 100) / 2,
        text.count(",") ** 0.5 / 3,
        sentence.kind is Kind.ITEM,
        sentence.kind is Kind.CELL,
        bool(sentence.lead_in),
        bool(sentence.links),
        text in openings or text.endswith(":"),
        bool(CLOSED.search(text)),
        bool(NEGATION.search(sentence.in_context)),
        bool(POINTS_BACK.match(text)),
        any(map(str.isdigit, text)),
    ]


def _says_something(sentence: Sentence, openings: set[str]) -> bool:
    """Not a heading, marked as one or not, nor a line of a table of contents, nor a stray word.

    The `openings` of lists are quoted with their items, so they may be short.
    """
    text = sentence.text
    if sentence.kind is Kind.HEADING or text == sentence.section or text.endswith("?"):
        return False
    if any(words == text and href.startswith("#") for words, href in sentence.links):
        return False
    if sentence.row or sentence.lead_in or text in openings:
        return True
    length = len(text.split())
    return length > LONGEST_TITLE or (length >= FEWEST_WORDS and bool(CLOSED.search(text)))
