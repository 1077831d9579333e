"""The verdict on a specific question: the reader's answer, checked against the practice's."""

from collections.abc import Sequence
from dataclasses import replace

from knowledge.analysis.stances import Stance
from knowledge.policy import Evidence, Passage, Policy
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.age import CHILDREN
from knowledge.verdicts.practice import SURE, judge_practice
from knowledge.verdicts.reader import Reading
from knowledge.verdicts.selling import SellingVerdict
from knowledge.verdicts.sharing import SharingVerdict, judged_alone
from knowledge.verdicts.verdict import UNJUDGED, Question, SpecificVerdict, Verdict


def judge_specific(
    policy: Policy,
    question: Question,
    reading: Reading,
    wider: Verdict | None,
    stances: Sequence[Evidence],
) -> SpecificVerdict:
    """Return the verdict. `stances` are the sentences' own on the wider verdict's practice."""
    if not reading.judged:
        return SpecificVerdict(question, None, UNJUDGED, related=reading.passages, wider=wider)
    grounds, rest = reading.passages[: reading.supporting], reading.passages[reading.supporting :]
    if not grounds:
        claim, related = "not_stated" if reading.sure else "unsure", rest if reading.related else []
        further = [] if related else rest
        return SpecificVerdict(question, reading.answer, claim, [], related, further, wider)
    if isinstance(wider, SellingVerdict) and wider.admits_sale and grounds[0] in wider.denials:
        # A general denial can't clear one kind of data while another passage admits a sale.
        both = [grounds[0], *wider.passages]
        return SpecificVerdict(question, None, "conflict", related=both, further=rest, wider=wider)
    if reading.answer is None or question.form == "ambiguous":
        return SpecificVerdict(question, None, "open", grounds, further=rest, wider=wider)
    verdict = SpecificVerdict(
        question, reading.answer, reading.answer, grounds, further=rest, wider=wider
    )
    earned = _risk_of(policy, reading.answer, grounds[0], wider, stances) if wider else None
    if not earned:
        return verdict
    risk, reason = earned
    return replace(verdict, risk=risk, reason=reason)


def _risk_of(
    policy: Policy, answer: Answer, ground: Passage, wider: Verdict, stances: Sequence[Evidence]
) -> tuple[Risk, str] | None:
    """Return the risk and reason that the deciding sentence clearly earns under the practice.

    That takes a yes that rests on an admission, or a no that rests on a denial. Otherwise the
    question was turned round ("can I use it without…?") or is beside the practice.
    """
    if isinstance(wider, SellingVerdict):
        admits = answer is Answer.YES and wider.answer is Answer.YES
        denies = answer is Answer.NO and wider.answer is Answer.NO
        return (
            (wider.risk, wider.reason) if (admits or denies) and ground in wider.passages else None
        )
    if isinstance(wider, SharingVerdict):
        own = (x for passage, x in judged_alone(policy, wider) if passage == ground)
        alone = next(own, None)
        return (alone.risk, alone.reason) if alone and alone.answer is answer else None
    practice = wider.question.practice
    if not practice or practice.name == CHILDREN:  # "no, not for children" is no good news
        return None
    evidence = [x for x in stances if x.passage == ground]
    alone = judge_practice(policy, replace(wider.question, vector=None), evidence)
    if alone.answer is answer:
        return alone.risk, alone.reason
    denied = sum(x.probability for x in evidence if x.label in (Stance.NO, Stance.PARTIAL_NO))
    return (practice.no.risk, "no") if answer is Answer.NO and denied >= SURE else None
