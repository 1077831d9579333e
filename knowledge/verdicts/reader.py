"""Answer a specific question: retrieve passages, then read them."""

import threading
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from knowledge.document.sentences import Kind
from knowledge.languages.detect import ENGLISH
from knowledge.models.cross_encoder import SILENT, CrossEncoder
from knowledge.models.encoder import Encoder
from knowledge.models.linear import Floats
from knowledge.policy import Passage, Policy
from knowledge.retrieval.context import in_context
from knowledge.retrieval.multilingual import closest
from knowledge.retrieval.search import Hit, hits
from knowledge.taxonomy.practice import Answer
from knowledge.verdicts import combiner
from knowledge.verdicts.combiner import Scored

MOST_PASSAGES = 5
ALWAYS_READ, MOST_READ = 4, 8  # passages
WORTH_READING = 0.01  # the ranker's chance that a passage is the answer
DECISIVE = 0.95  # the cross-encoder's; after such a passage, the less likely ones are left unread
# The confidence that each answer needs. Silence needs the most, because the model is too quick
# to find it in a question that is worded loosely.
SURE = {Answer.YES: 0.7, Answer.NO: 0.7, Answer.NOT_STATED: 0.8, None: 0.6}
SUPPORTS = 0.8  # the chance that a further passage gives the same answer
RELATED, FAR_OFF = 0.3, 0.25  # cosine similarities; no answer rests on a passage that is far off
LONG_SHOT = 0.2  # the ranker's chance; below it, a third of open answers are beside the point


@dataclass(frozen=True)
class Reading:
    """What a policy says to one question.

    `answer` is to the question as typed. None is an open question that the first passage answers
    or, if not `sure`, no answer at all. `passages` are best first, and the first `supporting` of
    them answer the question. `related` says whether the first is at least worth showing.
    """

    answer: Answer | None
    sure: bool
    passages: list[Passage]
    supporting: int = 0
    related: bool = False
    judged: bool = True  # or else nothing could read the language, and these are only the closest


class Reader(Protocol):
    def read(self, policy: Policy, question: str, language: str = ENGLISH) -> Reading:
        """Return the policy's answer. The question has "this site" in place of the site's name."""


class EmbeddedReader:
    """The reader that ships with Fineprint. Safe to share between threads.

    Its model is loaded at the first question, which raises SetupError if a file is damaged.
    """

    def __init__(self, encoder: Encoder, threads: int | None = None) -> None:
        self._encoder, self._threads = encoder, threads
        self._model: CrossEncoder | None = None
        self._loading = threading.Lock()

    def read(self, policy: Policy, question: str, language: str = ENGLISH) -> Reading:
        if {language, policy.language} != {ENGLISH}:
            near = closest(policy, question, language, self._encoder.multilingual, MOST_PASSAGES)
            return Reading(None, False, _without_repeats(near), related=True, judged=False)
        found = hits(policy, question, self._encoder.encode([question])[0], MOST_READ)
        if not found:
            return Reading(Answer.NOT_STATED, sure=True, passages=[])
        passages = [hit.passage for hit in found]
        if not any(map(str.isalpha, question)):  # the model would read anything into it
            return Reading(None, sure=False, passages=_without_repeats(passages)[:MOST_PASSAGES])
        return conclude(self.score(policy, question, found), passages)

    def score(self, policy: Policy, question: str, found: list[Hit]) -> Scored:
        """Read the likeliest passages, and the others too unless one of those is decisive."""
        model = self._loaded()
        likely = found[:ALWAYS_READ] + [x for x in found[ALWAYS_READ:] if x.chance >= WORTH_READING]
        texts = [in_context(policy, hit.passage) for hit in likely]
        scores = model.scores(question, texts[:ALWAYS_READ])
        if np.exp(scores[:, SILENT].min()) > 1 - DECISIVE:
            scores = np.vstack([scores, model.scores(question, texts[ALWAYS_READ:])])
        return Scored(likely[: len(scores)], scores, combiner.is_open(question))

    def _loaded(self) -> CrossEncoder:
        with self._loading:
            if self._model is None:
                self._model = CrossEncoder.load(threads=self._threads)
            return self._model


def conclude(scored: Scored, others: list[Passage]) -> Reading:
    """Return the answer that the scores give. `others` fill up its passages."""
    combined = combiner.combine(scored)
    answer, sure = combined.answer, combined.confidence >= SURE[combined.answer]
    if answer is not Answer.NOT_STATED:
        ground = scored.hits[int(combined.support.argmax())]
        is_long_shot = answer is None and ground.chance < LONG_SHOT
        sure = sure and ground.similarity >= FAR_OFF and not is_long_shot
    support = _supporting(scored, combined.support) if sure else []
    # The ranker knows better what is close to a question that nothing answers.
    merit = combined.answering * [1 if support else hit.chance for hit in scored.hits]
    likeliest = [scored.hits[row] for row in np.argsort(-merit, kind="stable")]
    passages = _without_repeats(support + [hit.passage for hit in likeliest] + others)
    return Reading(
        answer if sure else None,
        sure,
        passages[:MOST_PASSAGES],
        supporting=min(len(support), MOST_PASSAGES),
        related=bool(support) or not sure or likeliest[0].similarity >= RELATED,
    )


def _supporting(scored: Scored, support: Floats) -> list[Passage]:
    """Return the passage that best supports an answer, if any does, and others that surely do."""
    best, *rest = np.argsort(-support, kind="stable")
    rows = [best, *(row for row in rest if support[row] >= SUPPORTS)] if support.any() else []
    return _without_repeats([scored.hits[row].passage for row in rows])


def _without_repeats(passages: list[Passage]) -> list[Passage]:
    kept: list[Passage] = []
    for passage in passages:
        if not any(_repeats(passage, earlier) for earlier in kept):
            kept.append(passage)
    return kept


def _repeats(one: Passage, other: Passage) -> bool:
    """Whether their quotes would overlap: a quote brings its list's lead-in, or its table row."""
    a, b = one.sentence, other.sentence
    same_row = a.kind is b.kind is Kind.CELL and (one.url, a.segment) == (other.url, b.segment)
    return same_row or a.text in (b.text, b.lead_in) or b.text == a.lead_in
