"""From the stances of a policy's sentences to its answer on one practice."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from knowledge.analysis.stances import Stance
from knowledge.document.sentences import Kind
from knowledge.models.linear import Floats
from knowledge.policy import Evidence, Passage, Policy
from knowledge.taxonomy.practice import Answer, Outcome, Practice, Specific, shipped_practices

LIKELY = 0.4  # enough for a yes; a no, which reassures, must be SURE
SURE = 0.5
POSSIBLE = 0.25
ASIDE_WORTH = 0.4  # of a direct statement, in choosing what to quote first
CLOSENESS_WORTH = 0.6
NEARLY_AS_CLOSE = 0.05  # a partial denial that is further from the question is only a distraction
SCRAP, SCRAP_COST = 30, 0.15  # characters; what so short a passage loses as a quote
MOST_SPECIFICS = 8

Chances = dict[Passage, dict[str, float]]


@dataclass(frozen=True)
class PracticeAnswer:
    """`grounds` support the answer, best first. `contrary` say the opposite, wholly or in part.

    `related` may bear on it, but decide nothing.
    """

    answer: Answer
    outcome: Outcome
    grounds: list[Passage]
    contrary: list[Passage]
    related: list[Passage]
    specifics: dict[str, dict[str, Passage]]  # by label: each detail, and a passage that gives it


def answer_from(
    practice: Practice, evidence: Iterable[Evidence], closeness: Floats
) -> PracticeAnswer:
    """`closeness` is each passage's similarity to the question. It only picks the quotes."""
    chances: Chances = defaultdict(lambda: defaultdict(float))
    for x in evidence:
        if x.passage.sentence.kind is not Kind.HEADING:
            chances[x.passage][x.label] = x.probability
    yes, no = _ranked(chances, Stance.YES, LIKELY), _ranked(chances, Stance.NO, SURE)
    stronger = max(no.values(), default=0) >= max(yes.values(), default=0)
    if no and (not yes or (practice.on_conflict == "stronger" and stronger)):
        answer, outcome, grounds, contrary = Answer.NO, practice.no, list(no), list(yes)
    else:
        answer = Answer.YES if yes else Answer.NOT_STATED
        outcome, grounds = practice.yes if yes else practice.not_stated, list(yes)
        limits = _ranked(chances, Stance.PARTIAL_NO, SURE)
        bar = max((closeness[x.number] for x in grounds), default=0) - NEARLY_AS_CLOSE
        contrary = [*no, *(x for x in limits if closeness[x.number] >= bar)]
    worth = {**no, **yes}
    grounds.sort(key=lambda x: -worth[x] - CLOSENESS_WORTH * closeness[x.number])
    outcome, grounds = _vary(practice, answer, outcome, grounds)
    possible = _ranked(chances, Stance.NO if answer is Answer.NO else Stance.YES, POSSIBLE)
    related = [passage for passage in possible if passage not in grounds]
    specifics = {x.label: found for x in practice.specifics if (found := _details(x, grounds))}
    return PracticeAnswer(answer, outcome, grounds, contrary, related, specifics)


def _ranked(chances: Chances, stance: Stance, at_least: float) -> dict[Passage, float]:
    """The passages that take `stance`, by their worth as a quote. An aside counts as a yes."""
    worth = {}
    for passage, chance in chances.items():
        aside = chance[Stance.ASIDE] if stance is Stance.YES else 0
        if chance[stance] + aside >= at_least:
            scrap = len(passage.sentence.text) < SCRAP
            worth[passage] = chance[stance] + ASIDE_WORTH * aside - SCRAP_COST * scrap
    return dict(sorted(worth.items(), key=lambda pair: -pair[1]))


def _vary(
    practice: Practice, answer: Answer, outcome: Outcome, passages: list[Passage]
) -> tuple[Outcome, list[Passage]]:
    """The first variant that applies, with the passage behind it among the first two."""
    for variant in (x for x in practice.variants if x.answer is answer):
        matching = [x for x in passages if variant.when.search(x.sentence.in_context)]
        barred = variant.unless and any(
            variant.unless.search(x.sentence.in_context) for x in passages
        )
        if matching and not barred:
            return variant, list(dict.fromkeys([passages[0], matching[0], *passages]))
    return outcome, passages


def _details(specific: Specific, passages: Sequence[Passage]) -> dict[str, Passage]:
    details: dict[str, tuple[str, Passage]] = {}
    for passage in passages:
        text = passage.sentence.in_context
        if specific.unless and specific.unless.search(text):
            continue
        names = [name for name, pattern in specific.terms.items() if pattern.search(text)]
        if specific.quote:
            names += [x[x.lastindex or 0] for x in specific.quote.finditer(text)]
        for name in names:
            details.setdefault(name.casefold(), (name.strip(), passage))
    return dict(list(details.values())[:MOST_SPECIFICS])


def grounds_of(policy: Policy, practice: str, only: Answer | None = None) -> list[Passage]:
    """The passages behind the answer on `practice`, best first; none if it is not `only`."""
    unranked = np.zeros(len(policy.passages), np.float32)
    found = answer_from(shipped_practices()[practice], policy.evidence(practice), unranked)
    return found.grounds if only in (None, found.answer) else []
