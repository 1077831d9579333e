"""From the stances of a policy's sentences to its answer on one practice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from knowledge.analysis.practices.stances import Stance
from knowledge.document.sentences import Kind
from knowledge.policy import Evidence, Passage
from knowledge.taxonomy.practice import Answer, Outcome, Practice, Specific

SURE = 0.5
ASIDE_WORTH = 0.4  # of a direct statement, in choosing what to quote first
MOST_SPECIFICS = 8


@dataclass(frozen=True)
class PracticeAnswer:
    """`grounds` support the answer, best first. `contrary` say the opposite, wholly or in part."""

    answer: Answer
    outcome: Outcome
    grounds: list[Passage]
    contrary: list[Passage]
    specifics: dict[str, dict[str, Passage]]  # by label: each detail, and a passage that gives it


def answer_from(practice: Practice, evidence: Iterable[Evidence]) -> PracticeAnswer:
    chances: dict[Passage, Counter[str]] = defaultdict(Counter)
    for found in evidence:
        chances[found.passage][found.label] = found.probability  # type: ignore[assignment]
    yes = _ranked(chances, Stance.YES, Stance.ASIDE)
    no = _ranked(chances, Stance.NO)
    if no and (not yes or (practice.on_conflict == "stronger" and no[0][0] >= yes[0][0])):
        answer, outcome, grounds, contrary = Answer.NO, practice.no, no, yes
    elif yes:
        answer, outcome, grounds, contrary = Answer.YES, practice.yes, yes, no
    else:
        answer, outcome, grounds, contrary = Answer.NOT_STATED, practice.not_stated, [], []
    passages = [passage for _, passage in grounds]
    if answer is not Answer.NO:
        contrary = contrary + _ranked(chances, Stance.PARTIAL_NO)
    outcome, passages = _vary(practice, answer, outcome, passages)
    found_specifics = {x.label: _details(x, passages) for x in practice.specifics}
    specifics = {label: details for label, details in found_specifics.items() if details}
    return PracticeAnswer(answer, outcome, passages, [x for _, x in contrary], specifics)


def _ranked(
    chances: dict[Passage, Counter[str]], stance: Stance, weaker: Stance | None = None
) -> list[tuple[float, Passage]]:
    found = [
        (x[stance] + ASIDE_WORTH * x[weaker or ""], passage)
        for passage, x in chances.items()
        if x[stance] + x[weaker or ""] >= SURE and passage.sentence.kind is not Kind.HEADING
    ]
    return sorted(found, key=lambda pair: -pair[0])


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
        names = [name for name, pattern in specific.terms.items() if pattern.search(text)]
        if specific.quote:
            names += [x[(x.lastindex and 1) or 0] or x[0] for x in specific.quote.finditer(text)]
        for name in names:
            details.setdefault(name.casefold(), (name.strip(), passage))
    return dict(list(details.values())[:MOST_SPECIFICS])
