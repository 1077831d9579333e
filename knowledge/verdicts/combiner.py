"""From what the ranker and the cross-encoder made of each passage to one calibrated answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.models.cross_encoder import NO, SILENT, YES
from knowledge.models.linear import Example, Floats, shipped
from knowledge.models.tokens import ngrams, tokens
from knowledge.retrieval.search import Hit
from knowledge.taxonomy.practice import Answer

KIND_MODEL, PASSAGE_MODEL, VERDICT_MODEL = "reader/kind", "reader/passage", "reader/verdict"
TINY = 1e-4  # keeps a logarithm finite
CLAUSE_END = re.compile(r"[.!?,;:]\s+|\s[-–—]\s")


@dataclass(frozen=True)
class Scored:
    """The passages that were read for a question, each with the cross-encoder's three scores."""

    hits: Sequence[Hit]
    scores: Floats
    is_open: bool


@dataclass(frozen=True)
class Combined:
    """The likeliest answer, which is None for an open question that has one, and its probability.

    Each passage has a chance of `answering` the question, and of giving this answer: its `support`.
    """

    answer: Answer | None
    confidence: float
    answering: Floats
    support: Floats


def is_open(question: str) -> bool:
    """Return whether a question asks for more than a yes or a no."""
    return bool(shipped(KIND_MODEL).scores([kind_example(question)])[0, 0] > 0)


def combine(scored: Scored) -> Combined:
    answering = shipped(PASSAGE_MODEL).probabilities(passage_examples(scored))[:, 0]
    model = shipped(VERDICT_MODEL)
    chances = model.probabilities([verdict_example(scored, answering)])[0]
    answer, confidence = Answer(model.labels[chances.argmax()]), float(chances.max())
    yes, no = stances(scored, answering)
    if answer is Answer.NOT_STATED:
        return Combined(answer, confidence, answering, np.zeros_like(answering))
    if scored.is_open:
        return Combined(None, confidence, answering, answering)
    support, against = (yes, no) if answer is Answer.YES else (no, yes)
    # Few policies contradict themselves, so the verdict model hasn't learnt to doubt those that do.
    return Combined(answer, min(confidence, 1 - float(against.max())), answering, support)


def kind_example(question: str) -> Example:
    """Return what tells an open question from a yes-or-no one: above all, how its clauses open."""
    clauses = [words for part in CLAUSE_END.split(question) if (words := tokens(part))] or [[]]
    openings = [[" ".join(words[:size]) for size in (1, 2, 3)] for words in clauses]
    every_opening = [opening for clause in openings for opening in clause]
    return Example([openings[0], openings[-1], every_opening, ngrams(tokens(question), 2)])


def passage_examples(scored: Scored) -> list[Example]:
    """Return, for each passage, the evidence that it answers the question."""
    answers = np.logaddexp(scored.scores[:, YES], scored.scores[:, NO]) - scored.scores[:, SILENT]
    chances = np.log([hit.chance + TINY for hit in scored.hits])
    columns = [
        answers,
        answers - answers.max(),
        chances,
        [hit.similarity for hit in scored.hits],
        np.full(len(answers), scored.is_open),
        chances * scored.is_open,
    ]
    return [Example((), row) for row in np.array(columns, np.float32).T]


def stances(scored: Scored, answering: Floats) -> tuple[Floats, Floats]:
    """Split each passage's chance of `answering` into that of a yes and that of a no.

    Any answer to an open question counts as a yes.
    """
    if scored.is_open:
        return answering, np.zeros_like(answering)
    yes = answering / (1 + np.exp(scored.scores[:, NO] - scored.scores[:, YES]))
    return yes, answering - yes


def verdict_example(scored: Scored, answering: Floats) -> Example:
    """Return the evidence for a yes, a no and silence, over all of the passages."""
    features = [float(scored.is_open), max(hit.similarity for hit in scored.hits)]
    for stance in stances(scored, answering):
        features += [np.log(stance.max() + TINY), stance.max(), np.log(stance.sum() + TINY)]
    return Example((), np.array(features, np.float32))
