"""Train the reader's parts in order: each learns from what the one before it finds."""

from collections.abc import Sequence

from knowledge.models.cross_encoder import FOLDER
from knowledge.models.encoder import Encoder
from knowledge.retrieval.search import Hit, Ranker, hits, shipped_ranker
from knowledge.verdicts.combiner import KIND_MODEL, PASSAGE_MODEL, VERDICT_MODEL
from knowledge.verdicts.reader import MOST_READ, EmbeddedReader
from lab.reader import combining, ranking, tuning
from lab.reader.cases import Asked, written
from lab.reader.export import export
from lab.reader.people import policyqa
from lab.vectors import encode

POLICYQA_EVERY = 3  # it repeats a few general questions, which would crowd out specific ones


def train() -> None:
    cases, dev = written("train"), written("dev")
    ranker, blind = ranking.fit([*cases, *list(policyqa("dev"))[::POLICYQA_EVERY]])
    ranking.save(ranker)
    export(*tuning.tune(cases, _retrieve(cases, blind[: len(cases)])), FOLDER)
    combining.fit_kind(cases).save(KIND_MODEL)

    reader = EmbeddedReader(Encoder.load())
    found = _retrieve(dev, [shipped_ranker()] * len(dev))
    read = [reader.score(x.policy, x.question, y) for x, y in zip(dev, found, strict=True)]
    passage, verdict = combining.fit_combiner(dev, read)
    passage.save(PASSAGE_MODEL)
    verdict.save(VERDICT_MODEL)


def _retrieve(cases: Sequence[Asked], rankers: Sequence[Ranker]) -> list[list[Hit]]:
    vectors = encode([case.question for case in cases])
    return [
        hits(case.policy, case.question, vector, MOST_READ, ranker)
        for case, vector, ranker in zip(cases, vectors, rankers, strict=True)
    ]
