"""Who gets my data? The answer, and why it carries the risk that it does."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from knowledge.analysis.disclosures import DISCLOSURE, Recipient
from knowledge.policy import Evidence, Passage, Policy
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.recipients import SURE_OF_MARKETERS, needs_consent, recipients
from knowledge.verdicts.selling import SellingVerdict, judge_selling
from knowledge.verdicts.selling_rule import SaleStatus
from knowledge.verdicts.verdict import Question, Verdict

OFTEN_MISTAKEN = (Recipient.MARKETERS, Recipient.PARTNERS, Recipient.AFFILIATES)
RISKS = {  # by reason: the first that holds decides
    "sells": Risk.HIGH,
    Recipient.MARKETERS: Risk.HIGH,
    Recipient.ADVERTISERS: Risk.HIGH,
    Recipient.PARTNERS: Risk.HIGH,
    Recipient.AFFILIATES: Risk.HIGH,
    "others": Risk.HIGH,
    "silent": Risk.HIGH,
    "legal_sale": Risk.MEDIUM,
    Recipient.PROVIDERS: Risk.MEDIUM,
    "open": Risk.MEDIUM,  # few recipients found is no promise that there are no more
    "routine": Risk.LOW,
    "no": Risk.LOW,
}


@dataclass(frozen=True, kw_only=True)
class SharingVerdict(Verdict):
    """It has a passage for each of `recipients`. Its `contrary` passages deny sharing."""

    selling: SellingVerdict
    recipients: list[Recipient]  # the one asked about first, and then the most worrying
    with_consent: set[Recipient]


def judge_sharing(policy: Policy, question: Question) -> SharingVerdict:
    selling, named = judge_selling(policy), recipients(policy)
    denials = [x.passage for x in named.pop(Recipient.NOBODY, [])]
    if named and question.recipient and question.recipient not in named:
        answer, claim = Answer.NOT_STATED, "not_that"
    elif named or selling.admits_sale:
        answer, claim = Answer.YES, "yes" if named else "sold"
    else:
        answer, claim = (Answer.NO, "no") if denials else (Answer.NOT_STATED, "silent")
    disclosures = [x for evidence in named.values() for x in evidence if not needs_consent(x)]
    holds: dict[str, bool] = {
        "sells": selling.status is SaleStatus.SELLS,
        "legal_sale": selling.admits_sale,
        **{_reason_for(disclosure): True for disclosure in disclosures},
        "silent": claim == "silent",
        "open": not denials,
        "routine": bool(named),
        "no": True,
    }
    reason = next(name for name in RISKS if holds.get(name))
    order = sorted(named, key=lambda recipient: recipient is not question.recipient)
    return SharingVerdict(
        question,
        answer,
        claim,
        RISKS[reason],
        reason,
        [named[recipient][0].passage for recipient in order],
        contrary=denials,
        selling=selling,
        recipients=order,
        with_consent={recipient for recipient in named if needs_consent(named[recipient][0])},
    )


def judge_recipient(policy: Policy, question: Question) -> Verdict:
    """Decide whether the question's recipient gets the data with no consent asked."""
    assert question.recipient
    evidence = recipients(policy).get(question.recipient, [])
    passages = [found.passage for found in evidence if not needs_consent(found)]
    if passages:
        return Verdict(question, Answer.YES, "yes", Risk.HIGH, question.recipient, passages)
    return Verdict(question, Answer.NOT_STATED, "not_stated", Risk.MEDIUM, "open")


def judged_alone(policy: Policy, verdict: Verdict) -> Iterator[tuple[Passage, Verdict]]:
    """Yield each sentence behind a verdict on sharing, with the verdict that it earns alone."""
    for disclosure in policy.evidence(DISCLOSURE):
        reason = _reason_for(disclosure)
        if verdict.answer is Answer.NO:
            yield disclosure.passage, verdict
        elif reason in RISKS and not needs_consent(disclosure):
            yield disclosure.passage, replace(verdict, risk=RISKS[reason], reason=reason)


def _reason_for(disclosure: Evidence) -> str:
    """Return its key in RISKS, if it has one. A doubtful recipient isn't named as the reason."""
    doubtful = disclosure.label in OFTEN_MISTAKEN and disclosure.probability < SURE_OF_MARKETERS
    return "others" if doubtful else disclosure.label
