"""Sentence matching, on revisions whose true alignment is known because they were made here.

Only sentences that changed count: equal ones match trivially.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from knowledge.analysis.categories import categorise
from knowledge.changes.alignment import align
from knowledge.document.sentences import Kind, Sentence
from lab import corpora
from lab.fitting import SEED
from lab.vectors import encode

POLICIES, SENTENCES = 25, 150
SHORTEST = 10  # words
EDITS = {"keep": 55, "reword": 20, "split": 5, "merge": 5, "remove": 5, "replace": 5, "add": 5}
MOVED = 15  # sentences

Pair = tuple[int, int]


@dataclass(frozen=True)
class Revision:
    """Two versions. `truth` pairs each old sentence that changed with each that it became."""

    old: list[Sentence]
    new: list[Sentence]
    truth: set[Pair]


def evaluate() -> dict[str, float]:
    revisions = list(enumerate(_edited()))
    truth = {(n, pair) for n, revision in revisions for pair in revision.truth}
    ours = {(n, pair) for n, revision in revisions for pair in _product(revision)}
    # The paper sets its threshold where precision equals recall.
    scored = [(score, (n, pair)) for n, revision in revisions for score, pair in _paper(revision)]
    theirs = {pair for _, pair in sorted(scored, reverse=True)[: len(truth)]}
    return {
        "matching_pairs": len(truth),
        "matching_precision": len(ours & truth) / len(ours),
        "matching_recall": len(ours & truth) / len(truth),
        "matching_baseline_precision": len(theirs & truth) / len(theirs),
    }


def _product(revision: Revision) -> set[Pair]:
    matches = align(revision.old, revision.new, encode).matches
    return {(a, b) for match in matches for a in match.old for b in match.new}


def _paper(revision: Revision) -> Iterator[tuple[float, Pair]]:
    """Yield each old sentence's nearest in its category, by MiniLM in place of GloVe and WMD."""
    sides = [
        [replace(sentence, segment=n) for n, sentence in enumerate(side)]
        for side in (revision.old, revision.new)
    ]
    vectors = [encode([sentence.text for sentence in side]) for side in sides]
    old, new = (
        [found[0] for found in categorise(*pair)] for pair in zip(sides, vectors, strict=True)
    )
    scores = np.where(np.equal.outer(np.array(old), np.array(new)), vectors[0] @ vectors[1].T, 0)
    unchanged = {x.text for x in revision.new}
    for a, row in enumerate(scores):
        if revision.old[a].text not in unchanged:
            yield float(row.max()), (a, int(row.argmax()))


def _edited() -> Iterator[Revision]:
    """Yield real policies' prose, edited at random. New words come from other policies."""
    rng = random.Random(SEED)
    prose = [
        list({x.text: x for x in policy.sentences if _is_prose(x)}.values())[:SENTENCES]
        for policy in corpora.policies("modern")
    ]
    long = [x for x in prose if len(x) == SENTENCES]
    foreign = [sentence.text for sentences in long[POLICIES:] for sentence in sentences]
    for old in long[:POLICIES]:
        made = list(_edits([x.text for x in old], foreign, rng))
        start = rng.randrange(len(made) - MOVED)
        made = made[:start] + made[start + MOVED :] + made[start : start + MOVED]
        truth = {(a, b) for b, (text, at) in enumerate(made) for a in at if old[a].text != text}
        yield Revision(old, [Sentence(text) for text, _ in made], truth)


def _is_prose(sentence: Sentence) -> bool:
    return sentence.kind is Kind.PROSE and len(sentence.text.split()) >= SHORTEST


def _edits(
    texts: Sequence[str], foreign: Sequence[str], rng: random.Random
) -> Iterator[tuple[str, list[int]]]:
    """Yield each new sentence, with the old ones that it came from."""
    numbers = iter(range(len(texts)))
    for n in numbers:
        [edit] = rng.choices(list(EDITS), list(EDITS.values()))
        words, other = texts[n].split(), rng.choice(foreign)
        third = len(words) // 3
        if edit == "reword":  # a third of it gives way to a stranger's words
            at = rng.randrange(len(words) - third)
            yield " ".join([*words[:at], *other.split()[-third:], *words[at + third :]]), [n]
        elif edit == "split":
            yield " ".join(words[: len(words) // 2]) + ".", [n]
            yield "We " + " ".join(words[len(words) // 2 :]), [n]
        elif edit == "merge" and (after := next(numbers, None)):
            yield f"{texts[n].rstrip('.')}, and {texts[after]}", [n, after]
        elif edit not in ("remove", "replace"):
            yield texts[n], [n]
        if edit in ("add", "replace"):
            yield other, []
