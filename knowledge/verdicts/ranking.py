"""Which of several sites, or which of two verdicts, is the less risky."""

from collections.abc import Sequence

from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import SEVERITY
from knowledge.verdicts.report import Report
from knowledge.verdicts.selling import SellingVerdict
from knowledge.verdicts.selling_rule import SaleStatus
from knowledge.verdicts.verdict import SELL, Verdict

CLEAR_LEAD = 2  # levels; one could be a misreading
SELLING_WEIGHT = 2  # times any other practice
BEST_FIRST = (
    SaleStatus.DOES_NOT_SELL,
    SaleStatus.WITH_CONSENT,
    SaleStatus.NOT_STATED,
    SaleStatus.LEGAL_SALE_ONLY,
    SaleStatus.SELLS,
)


def severity(verdict: Verdict) -> int:
    """Return a number that is higher for the worse of two verdicts on one topic."""
    if isinstance(verdict, SellingVerdict):
        return BEST_FIRST.index(verdict.status)
    return SEVERITY[verdict.risk]


def least_risky(reports: Sequence[Report]) -> Report | None:
    """Return the report that is clearly ahead of all the others, if one is."""
    for report in reports:
        others = [other for other in reports if other is not report]
        if others and all(_beats(report, other) for other in others):
            return report
    return None


def least_risky_on(topic: str, reports: Sequence[Report]) -> Report | None:
    """Return the report with the lowest risk on one topic, if one has. Silence wins nothing."""
    first, second, *_ = sorted(reports, key=lambda x: SEVERITY[x.verdicts[topic].risk])
    best, next_best = first.verdicts[topic], second.verdicts[topic]
    return (
        first if best.risk is not next_best.risk and best.answer is not Answer.NOT_STATED else None
    )


def differences(reports: Sequence[Report]) -> dict[str, int]:
    """Return the topics on which the risks differ, each with the levels between best and worst."""
    levels = {
        x: [SEVERITY[report.verdicts[x].risk] for report in reports] for x in reports[0].verdicts
    }
    return {topic: max(each) - min(each) for topic, each in levels.items() if len(set(each)) > 1}


def _beats(one: Report, other: Report) -> bool:
    return (
        SEVERITY[one.risk] <= SEVERITY[other.risk]
        and SEVERITY[one.selling.risk] <= SEVERITY[other.selling.risk]
        and _lead(one, other) - _lead(other, one) >= CLEAR_LEAD
    )


def _lead(one: Report, other: Report) -> int:
    """Return the levels by which `one` is less risky, over what it states: silence wins nothing."""
    lead = 0
    for topic, verdict in one.verdicts.items():
        levels = SEVERITY[other.verdicts[topic].risk] - SEVERITY[verdict.risk]
        if levels > 0 and verdict.answer is not Answer.NOT_STATED:
            lead += levels * (SELLING_WEIGHT if topic == SELL else 1)
    return lead
