"""The reader alone, with no routing, on policies that it never learnt from.

The figures are those of the scorer's `questions` suite. "Not sure" is inaccurate but not wrong, and
an answering passage counts even where the verdict is wrong.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import mean

from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Encoder
from knowledge.policy import Passage
from knowledge.retrieval.index import nearest
from knowledge.taxonomy.practice import Answer
from knowledge.verdicts.reader import EmbeddedReader, Reading
from lab import corpora
from lab.reader.cases import ANSWERED, OPEN, Asked, named_policy, written
from lab.reader.people import policyqa, privacyqa
from lab.vectors import encode

POLICYQA_SAMPLE = 300  # of its 2,643 test questions, many of which are rewordings
RUN = 3  # words


def evaluate() -> dict[str, float]:
    reader = EmbeddedReader(Encoder.load())
    sample = random.Random(0).sample(list(policyqa("test")), POLICYQA_SAMPLE)
    figures: dict[str, float] = {}
    for name, cases, has_verdicts in (
        ("reader", written("test"), True),
        ("reader_modern", list(modern()), True),
        ("privacyqa", list(privacyqa()), False),
        ("policyqa", sample, False),
    ):
        readings = [reader.read(case.policy, case.question) for case in cases]
        found = evidence(cases, [reading.passages for reading in readings])
        found |= {f"{key}_similarity": x for key, x in evidence(cases, _similar(cases)).items()}
        found |= verdicts(cases, readings) if has_verdicts else {}
        figures |= {f"{name}_{key}": x for key, x in {"cases": len(cases), **found}.items()}
    return figures


def verdicts(cases: Sequence[Asked], readings: Sequence[Reading]) -> dict[str, float]:
    pairs = [(case.label, reading) for case, reading in zip(cases, readings, strict=True)]
    closed = [(label, reading.answer) for label, reading in pairs if label not in OPEN]
    stated = [reading.answer for label, reading in pairs if label in ANSWERED]
    return {
        "accuracy": mean(answer == label for label, answer in closed),
        "wrong_verdict": mean(answer in {"yes", "no"} - {label} for label, answer in closed),
        "false_no": mean(answer is Answer.NO and label != answer for label, answer in closed),
        "false_silence": mean(answer is Answer.NOT_STATED for answer in stated),
        "unsure": mean(not reading.sure for reading in readings),
    }


def evidence(cases: Sequence[Asked], found: Sequence[Sequence[Passage]]) -> dict[str, float]:
    right = [
        [passage.number in case.answers for passage in passages]
        for case, passages in zip(cases, found, strict=True)
        if case.answers
    ]
    return {f"top{depth}": mean(any(row[:depth]) for row in right) for depth in (1, 3)}


def modern() -> Iterator[Asked]:
    """Yield the scorer's questions. Nothing is trained or tuned on them."""
    for row in corpora.rows("modern/questions.jsonl"):
        if row["sure"]:
            policy = named_policy("modern", row["site"])
            marked = [
                passage.number
                for passage in policy.passages
                if any(_overlaps(passage.sentence, quote) for quote in row["quotes"])
            ]
            # A quote that no passage matches is still a miss.
            answers = tuple(marked or [-1]) if row["quotes"] else ()
            question = row["question"].replace(row["site"], "this site")
            yield Asked(policy, question, row["answer"], answers)


def _similar(cases: Sequence[Asked]) -> list[list[Passage]]:
    vectors = encode([case.question for case in cases])
    return [
        [passage for passage, _ in nearest(case.policy, vector, case.policy.passages, 3)]
        for case, vector in zip(cases, vectors, strict=True)
    ]


def _overlaps(sentence: Sentence, quote: str) -> bool:
    """Return whether half of the shorter text is in the other, as the scorer asks."""
    shown = f"{sentence.row.header} {sentence.row.text}" if sentence.row else sentence.in_context
    ours, theirs = _runs(shown), _runs(quote)
    needed = max(1, min(4, theirs.total()), min(ours.total(), theirs.total()) / 2)
    return (ours & theirs).total() >= needed


def _runs(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"[^\W_]+", re.sub(r"\]\([^)]*\)", "", text).casefold())
    return Counter(tuple(words[start : start + RUN]) for start in range(len(words) - RUN + 1))
