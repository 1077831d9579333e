"""From the stances of a policy's sentences to its verdict on one practice.

The risk of each answer is declared in the practice's file, in knowledge/taxonomy/practices.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from knowledge.analysis.stances import Stance, denies_a_cue
from knowledge.document.sentences import Kind
from knowledge.languages.detect import ENGLISH
from knowledge.policy import Evidence, Passage, Policy
from knowledge.retrieval.index import in_categories, nearest
from knowledge.taxonomy.practice import (
    Answer,
    Practice,
    Specific,
    Variant,
    shipped_in,
    shipped_practices,
)
from knowledge.verdicts.verdict import Question, Verdict

LIKELY = 0.4  # enough for a yes; a no, which reassures, must be SURE
SURE = 0.5
POSSIBLE, CERTAIN = 0.25, 0.9
ASIDE_WORTH = 0.4  # of a direct statement, in choosing what to quote first
CLOSENESS_WORTH = 0.6
NEARLY_AS_CLOSE = 0.05  # a partial denial that is further from the question is only a distraction
SCRAP, SCRAP_COST = 30, 0.15  # characters; what so short a passage loses as a quote
RELATED, SAYS_THE_SAME = 0.4, 0.8  # cosine similarities
MOST_DETAILS = 8
NEARBY = 3  # sentences

Chances = dict[Passage, dict[str, float]]


def judge_practice(policy: Policy, question: Question, evidence: Iterable[Evidence]) -> Verdict:
    assert question.practice
    if policy.language != ENGLISH:  # its variants and details are found by that language's words
        question = replace(question, practice=shipped_in(policy.language, question.practice.name))
    practice, vector = question.practice, question.vector
    assert practice

    def closeness(passage: Passage) -> float:
        return 0 if vector is None else float(policy.vector_of(passage) @ vector)

    chances: Chances = defaultdict(lambda: defaultdict(float))
    for found in evidence:
        if found.passage.sentence.kind is not Kind.HEADING:
            chances[found.passage][found.label] = found.probability
    yes, no = _ranked(chances, Stance.YES, LIKELY), _ranked(chances, Stance.NO, SURE)
    plainly_denied = any(chances[passage][Stance.NO] >= CERTAIN for passage in no)
    yes = {
        passage: worth
        for passage, worth in yes.items()
        if policy.language != ENGLISH
        or not _is_misread_denial(practice, passage, chances[passage], echoed=plainly_denied)
    }
    stronger = max(no.values(), default=0) >= max(yes.values(), default=0)
    if no and (not yes or (practice.on_conflict == "stronger" and stronger)):
        answer, grounds, contrary = Answer.NO, list(no), list(yes)
    else:
        answer, grounds = Answer.YES if yes else Answer.NOT_STATED, list(yes)
        limits = _ranked(chances, Stance.PARTIAL_NO, SURE)
        bar = max(map(closeness, grounds), default=0) - NEARLY_AS_CLOSE
        contrary = [*no, *(passage for passage in limits if closeness(passage) >= bar)]
    worth = no | yes
    grounds.sort(key=lambda passage: -worth[passage] - CLOSENESS_WORTH * closeness(passage))
    code, grounds = _variant(policy, practice, answer, grounds)
    possible = _ranked(chances, Stance.NO if answer is Answer.NO else Stance.YES, POSSIBLE)
    related = [passage for passage in possible if passage not in grounds]
    if not (grounds or contrary or related):
        related = _closest(policy, question, practice)
    risk = practice.outcomes[code].risk
    return Verdict(question, answer, code, risk, code, grounds, contrary, related)


def judge_shipped(policy: Policy, name: str) -> Verdict:
    """Return the verdict on a practice that comes with Fineprint, asked in no particular words."""
    question = Question(name, practice=shipped_practices()[name])
    return judge_practice(policy, question, policy.evidence(name))


def deciding_passage(verdict: Verdict) -> Passage | None:
    """Return the one passage that best bears out the claim, or None if the policy doesn't say."""
    if not verdict.passages or verdict.answer is Answer.NOT_STATED:
        return None
    practice, best = verdict.question.practice, verdict.passages[0]
    outcome = practice.outcomes[verdict.claim] if practice else None
    if not isinstance(outcome, Variant):
        return best
    return next((x for x in verdict.passages if outcome.when.search(x.sentence.in_context)), best)


def worth_showing(policy: Policy, verdict: Verdict) -> list[Passage]:
    """Return the best passage, and a second if the claim rests on it or it says something new."""
    assert verdict.question.practice
    if len(verdict.passages) < 2:
        return verdict.passages
    first, second = verdict.passages[:2]
    outcome = verdict.question.practice.outcomes[verdict.claim]
    if isinstance(outcome, Variant) and not outcome.when.search(first.sentence.in_context):
        return [first, second]
    repeats = policy.vector_of(first) @ policy.vector_of(second) >= SAYS_THE_SAME
    is_scrap = len(second.sentence.text) < SCRAP or not second.sentence.text.endswith(".")
    return [first] if repeats or is_scrap or verdict.contrary else [first, second]


def details_of(specific: Specific, passages: Iterable[Passage]) -> dict[str, Passage]:
    """Return each detail that the passages give, such as a period, with one that gives it."""
    details: dict[str, tuple[str, Passage]] = {}
    for passage in passages:
        text = passage.sentence.in_context
        if specific.unless and specific.unless.search(text):
            continue
        names = [name for name, pattern in specific.terms.items() if pattern.search(text)]
        if specific.quote:
            names += [match[match.lastindex or 0] for match in specific.quote.finditer(text)]
        for name in names:
            details.setdefault(name.casefold(), (name.strip(), passage))
    return dict(list(details.values())[:MOST_DETAILS])


def _is_misread_denial(
    practice: Practice, passage: Passage, chance: dict[str, float], *, echoed: bool
) -> bool:
    """Return whether a sentence that passes for a yes only in passing is worded as a denial.

    The model must lean that way too, or the denial be `echoed` plainly elsewhere in the policy.
    """
    if chance[Stance.YES] >= LIKELY or not denies_a_cue(practice, passage.sentence):
        return False
    denies = chance[Stance.NO] + chance[Stance.PARTIAL_NO]
    return echoed or denies >= POSSIBLE


def _ranked(chances: Chances, stance: Stance, at_least: float) -> dict[Passage, float]:
    """Return the passages that take `stance`, by their worth as a quote. An aside is a yes."""
    worth = {}
    for passage, chance in chances.items():
        aside = chance[Stance.ASIDE] if stance is Stance.YES else 0
        if chance[stance] + aside >= at_least:
            scrap = len(passage.sentence.text) < SCRAP
            worth[passage] = chance[stance] + ASIDE_WORTH * aside - SCRAP_COST * scrap
    return dict(sorted(worth.items(), key=lambda pair: -pair[1]))


def _variant(
    policy: Policy, practice: Practice, answer: Answer, passages: list[Passage]
) -> tuple[str, list[Passage]]:
    """Return the outcome's code, and the passages with the one behind it among the first two."""
    for code, variant in practice.outcomes.items():
        if not (isinstance(variant, Variant) and variant.answer is answer):
            continue
        searched = [*passages, *_following(policy, passages)] if variant.nearby else passages
        matching = [x for x in searched if variant.when.search(x.sentence.in_context)]
        unless = variant.unless
        if matching and not (
            unless and any(unless.search(passage.sentence.in_context) for passage in passages)
        ):
            return code, list(dict.fromkeys([passages[0], matching[0], *passages]))
    return answer.value, passages


def _following(policy: Policy, passages: list[Passage]) -> list[Passage]:
    return [
        later
        for passage in passages
        for later in policy.passages[passage.number + 1 : passage.number + 1 + NEARBY]
        if later.sentence.section == passage.sentence.section
    ]


def _closest(policy: Policy, question: Question, practice: Practice) -> list[Passage]:
    if question.vector is None:
        return []
    on_topic = in_categories(policy, question.categories)
    cued = [passage for passage in on_topic if practice.cue.search(passage.sentence.text.lower())]
    return [x for x, score in nearest(policy, question.vector, cued, 1) if score >= RELATED]
