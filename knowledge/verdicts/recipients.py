"""Who a policy says may get the data."""

from knowledge.analysis.disclosures import DISCLOSURE, Recipient
from knowledge.policy import Evidence, Policy

SURE_OF_MARKETERS = 0.8  # the gravest recipient is also the one that the model most often mistakes


def recipients(policy: Policy) -> dict[Recipient, list[Evidence]]:
    """Return the recipients, most worrying first. Evidence that needs no consent comes first."""
    found = {recipient: policy.evidence(DISCLOSURE, [recipient]) for recipient in Recipient}
    unsure = [x for x in found[Recipient.MARKETERS] if x.probability < SURE_OF_MARKETERS]
    found[Recipient.PARTNERS] += unsure
    return _in_order(found | _commercial(policy))


def commercial_recipients(policy: Policy) -> dict[Recipient, list[Evidence]]:
    """Return the marketers and advertisers among the `recipients`."""
    return _in_order(_commercial(policy))


def _commercial(policy: Policy) -> dict[Recipient, list[Evidence]]:
    marketers = policy.evidence(DISCLOSURE, [Recipient.MARKETERS])
    return {
        Recipient.MARKETERS: [x for x in marketers if x.probability >= SURE_OF_MARKETERS],
        Recipient.ADVERTISERS: policy.evidence(DISCLOSURE, [Recipient.ADVERTISERS]),
    }


def _in_order(found: dict[Recipient, list[Evidence]]) -> dict[Recipient, list[Evidence]]:
    return {
        name: sorted(evidence, key=needs_consent) for name, evidence in found.items() if evidence
    }


def needs_consent(disclosure: Evidence) -> bool:
    return bool(disclosure.detail)
