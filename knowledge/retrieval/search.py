"""The passages that best answer a free-form question.

FAISS finds candidates by meaning and FTS5 by exact words, and a linear ranker orders them.
"""

import re
import threading
from collections.abc import Collection
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats, shipped
from knowledge.policy import Passage, Policy
from knowledge.retrieval.index import nearest_rows
from knowledge.retrieval.words import WordIndex

MODEL = "retrieval"
MOST_PASSAGES = 6
CANDIDATES = 30  # by meaning, and as many again by words
CATEGORY_BONUS = 0.6  # in the ranker's log-odds: worth about 0.1 of similarity
COVERAGE_WEIGHT = 0.3
# On PolicyQA's dev policies this answers 94% of the questions that have an answer, and is silent on
# 73% of the rest. It leans to answering: "doesn't say" is a claim, and a near miss is only a quote.
CUT_OFF = 0.45
FLOOR = 0.4  # once one passage clears the cut-off, the others need only this
FEWEST_WORDS = 4
LONGEST_TITLE = 12  # words
LONG_ENOUGH = 300  # characters; a longer sentence is no likelier to be the answer
CLOSED = re.compile(r"[.!;][\"”’')\]]*$")


@dataclass(frozen=True)
class Candidate:
    """`features` order the candidates; `evidence` says whether one is on the subject at all."""

    passage: Passage
    features: Floats
    evidence: float


def search(
    policy: Policy, question: str, vector: Vectors, categories: Collection[str]
) -> list[Passage]:
    """Best first, and empty if the policy doesn't address the question.

    `categories` are preferred, but neither bar a passage nor make a silent policy speak.
    """
    found = [x for x in candidates(policy, question, vector) if x.evidence >= FLOOR]
    if not any(x.evidence >= CUT_OFF for x in found):
        return []
    scores = shipped(MODEL).scores([Example((), x.features) for x in found])[:, 0]
    scores += [CATEGORY_BONUS * any(c in categories for c in x.passage.categories) for x in found]
    best: list[Passage] = []
    for row in np.argsort(-scores, kind="stable"):
        passage = found[row].passage
        if len(best) < MOST_PASSAGES and not any(_repeats(passage, x) for x in best):
            best.append(passage)
    return best


def candidates(policy: Policy, question: str, vector: Vectors) -> list[Candidate]:
    prepared = _prepare(policy)
    matches = prepared.words.match(question)
    by_meaning = [x for x, _ in nearest_rows(policy, vector, prepared.quotable, CANDIDATES)]
    matching = prepared.quotable[matches.bm25[prepared.quotable] != 0]
    by_words = matching[np.argsort(-matches.bm25[matching], kind="stable")[:CANDIDATES]].tolist()
    found = []
    for number in dict.fromkeys(by_meaning + by_words):
        passage, coverage = policy.passages[number], matches.coverage[number]
        similarity = policy.vectors[number] @ vector
        features = [
            similarity,
            prepared.segments[passage.url, passage.sentence.segment] @ vector,
            np.log1p(matches.bm25[number]),
            coverage,
            np.log(min(len(passage.sentence.text), LONG_ENOUGH)),
        ]
        evidence = float(similarity + COVERAGE_WEIGHT * coverage)
        found.append(Candidate(passage, np.array(features, np.float32), evidence))
    return found


class _Prepared:
    """What every question about a policy needs. It must not refer to the Policy, its weak key."""

    def __init__(self, policy: Policy) -> None:
        self.words = WordIndex([passage.sentence for passage in policy.passages])
        openings = {x.sentence.lead_in for x in policy.passages if x.sentence.kind is Kind.ITEM}
        numbers = [x.number for x in policy.passages if _says_something(x.sentence, openings)]
        self.quotable = np.array(numbers, int)
        sums: dict[tuple[str, int], Vectors] = {}
        for passage, vector in zip(policy.passages, policy.vectors, strict=True):
            segment = passage.url, passage.sentence.segment
            sums[segment] = sums.get(segment, 0) + vector
        self.segments = {segment: x / np.linalg.norm(x) for segment, x in sums.items()}


_prepared: WeakKeyDictionary[Policy, _Prepared] = WeakKeyDictionary()
_lock = threading.Lock()


def _prepare(policy: Policy) -> _Prepared:
    with _lock:
        if policy not in _prepared:
            _prepared[policy] = _Prepared(policy)
        return _prepared[policy]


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


def _repeats(one: Passage, other: Passage) -> bool:
    """Whether their quotes would overlap: a quote brings its list's lead-in, or its table row."""
    a, b = one.sentence, other.sentence
    same_row = a.kind is b.kind is Kind.CELL and (one.url, a.segment) == (other.url, b.segment)
    return same_row or a.text in (b.text, b.lead_in) or b.text == a.lead_in
