"""What becomes of a verdict when part of the policy wasn't read: no green, no plain silence."""

from dataclasses import replace

from knowledge.policy import Policy
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.verdict import UNREAD, AnyVerdict


def allowing_for_unread(policy: Policy, verdict: AnyVerdict) -> AnyVerdict:
    """Return the verdict, marked as `partial` and at least medium if the policy has unread parts.

    Its answer stands, as what the rest of the text says.
    """
    if not policy.unread:
        return verdict
    if verdict.risk is Risk.LOW:
        return replace(verdict, partial=True, risk=Risk.MEDIUM, reason=UNREAD)
    return replace(verdict, partial=True)
