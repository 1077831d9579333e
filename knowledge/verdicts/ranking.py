"""Which of several sites, or which of two verdicts, is the less risky."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import SEVERITY
from knowledge.verdicts.rating import Factor
from knowledge.verdicts.report import HIGHLIGHTED, Report
from knowledge.verdicts.selling import SellingVerdict
from knowledge.verdicts.selling_rule import SaleStatus
from knowledge.verdicts.verdict import Verdict

CLEAR_LEAD = 5  # points; a smaller lead could be a misreading
BEST_FIRST = (
    SaleStatus.DOES_NOT_SELL,
    SaleStatus.WITH_CONSENT,
    SaleStatus.NOT_STATED,
    SaleStatus.LEGAL_SALE_ONLY,
    SaleStatus.SELLS,
)

Outcome = Literal["clear", "partial", "silence", "close"]


@dataclass(frozen=True)
class Standing:
    """The two reports with the lowest scores, and the weightiest things that set each apart.

    `outcome` is "clear" if `first` is the pick. It is "silence" if `first` leads only by saying
    less, "partial" if part of its policy is unread, and "close" if it hardly leads.
    """

    first: Report
    second: Report
    outcome: Outcome
    for_first: Factor | None  # a promise that only it makes
    against_first: Factor | Verdict | None
    against_second: Factor | Verdict | None


def severity(verdict: Verdict) -> int:
    """Return a number that is higher for the worse of two verdicts on one topic."""
    if isinstance(verdict, SellingVerdict):
        return BEST_FIRST.index(verdict.status)
    return SEVERITY[verdict.risk]


def standing_of(reports: Sequence[Report]) -> Standing:
    """Return how the least risky of two or more reports stands to the next."""
    first, second, *_ = sorted(reports, key=lambda x: (x.rating.score, not x.rating.promises))
    lead = second.rating.score - first.rating.score
    outcome: Outcome = "clear"
    if lead < CLEAR_LEAD:
        outcome = "close"
    elif first.policy.unread:
        outcome = "partial"
    elif not _speaks_for_itself(first, second):
        outcome = "silence"
    promise = _first_unmatched(first.rating.promises, second.rating.promises)
    return Standing(
        first, second, outcome, promise, _drawback(first, second), _drawback(second, first)
    )


def least_risky_on(topic: str, reports: Sequence[Report]) -> Report | None:
    """Return the report with the lowest risk on one topic, if one has.

    Neither silence nor a policy that was read only in part wins.
    """
    first, second, *_ = sorted(reports, key=lambda x: SEVERITY[x.verdicts[topic].risk])
    best, next_best = first.verdicts[topic], second.verdicts[topic]
    is_settled = best.answer is not Answer.NOT_STATED and not best.partial
    return first if is_settled and best.risk is not next_best.risk else None


def differences(reports: Sequence[Report]) -> dict[str, int]:
    """Return the topics on which the risks differ, each with the levels between best and worst."""
    levels = {
        x: [SEVERITY[report.verdicts[x].risk] for report in reports] for x in shared_topics(reports)
    }
    return {topic: max(each) - min(each) for topic, each in levels.items() if len(set(each)) > 1}


def _speaks_for_itself(first: Report, second: Report) -> bool:
    """Whether it promises something, or describes uses of data that are a whole level milder."""
    rating = first.rating
    return bool(rating.promises or (rating.worries and rating.risk is not second.rating.risk))


def _drawback(report: Report, other: Report) -> Factor | Verdict | None:
    """Return the worst thing that `report` states and `other` doesn't."""
    if worry := _first_unmatched(report.rating.worries, other.rating.worries):
        return worry
    for topic in HIGHLIGHTED:
        own, others = report.verdicts[topic], other.verdicts[topic]
        both_stated = Answer.NOT_STATED not in (own.answer, others.answer)
        if both_stated and SEVERITY[own.risk] > SEVERITY[others.risk]:
            return own
    return None


def _first_unmatched(factors: list[Factor], others: list[Factor]) -> Factor | None:
    names = {factor.name for factor in others}
    return next((factor for factor in factors if factor.name not in names), None)


def shared_topics(reports: Sequence[Report]) -> list[str]:
    """Return the topics that every report has a verdict on. One may have left some unchecked."""
    return [topic for topic in reports[0].verdicts if all(topic in x.verdicts for x in reports)]
