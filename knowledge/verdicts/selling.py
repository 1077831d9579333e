"""What a whole policy, over all of its documents, says on selling and sharing."""

from dataclasses import dataclass

from knowledge.analysis.disclosures import Recipient
from knowledge.analysis.pipeline import DISCLOSURE, SHARE_STATEMENT
from knowledge.analysis.selling_roles import TOPIC
from knowledge.analysis.share_statement import POLARITY
from knowledge.policy import Evidence, Passage, Policy
from knowledge.verdicts.selling_rule import Decision, Roles, SaleStatus, decide

# The class of the sentence that decided the verdict. It stands in where a policy has no general
# statement, or one that its own admissions or denials belie.
IMPLIED_CLASS = {
    SaleStatus.SELLS: "sellshare",
    SaleStatus.LEGAL_SALE_ONLY: "nolimitshare",
    SaleStatus.WITH_CONSENT: "shareonlyconsent",
    SaleStatus.DOES_NOT_SELL: "notsell",
}

SURE_OF_MARKETERS = 0.8  # the gravest recipient is also the one that the model most often mistakes


@dataclass(frozen=True)
class Selling:
    """`statement` is the policy's share statement, and `share_statement` its class and polarity."""

    roles: Roles
    decision: Decision
    statement: Passage | None
    share_statement: dict[str, str] | None


def read_selling(policy: Policy) -> Selling:
    roles = Roles((x.passage.number, x.label, x.probability) for x in policy.evidence(TOPIC))
    decision = decide(roles)
    found = next(iter(policy.evidence(SHARE_STATEMENT)), None)
    if found and not _agrees(found.label, decision.verdict):
        found = None
    label = found.label if found else IMPLIED_CLASS.get(decision.verdict)
    described = {"class": label, "polarity": POLARITY[label]} if label else None
    return Selling(roles, decision, found.passage if found else None, described)


def _agrees(label: str, verdict: SaleStatus) -> bool:
    if verdict is SaleStatus.SELLS or label == IMPLIED_CLASS[SaleStatus.SELLS]:
        return label == IMPLIED_CLASS.get(verdict)
    return POLARITY[label] != "positive" or verdict is not SaleStatus.LEGAL_SALE_ONLY


def recipients(policy: Policy) -> dict[Recipient, list[Evidence]]:
    """Who may get the data, most worrying first. Evidence that needs no consent comes first."""
    found = {x: policy.evidence(DISCLOSURE, [x]) for x in Recipient}
    marketers = found[Recipient.MARKETERS]
    found[Recipient.MARKETERS] = [x for x in marketers if x.probability >= SURE_OF_MARKETERS]
    found[Recipient.PARTNERS] += [x for x in marketers if x.probability < SURE_OF_MARKETERS]
    return {k: sorted(v, key=lambda x: bool(x.detail)) for k, v in found.items() if v}
