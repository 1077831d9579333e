"""From the answers' risks to those of the categories and the site."""

from collections.abc import Iterable, Sequence

from bot.report.contents import CategoryRisk, PracticeLine
from bot.wording import say
from knowledge.analysis.risk import SEVERITY, articles_of
from knowledge.taxonomy.categories import Category
from knowledge.taxonomy.practice import Answer, Risk

MANY_HIGH = 1 / 3  # of the answers
MOSTLY_LOW = 1 / 2


def worst_first(lines: Iterable[PracticeLine]) -> list[PracticeLine]:
    """At one level, what a policy states comes before what it leaves unsaid."""
    return sorted(lines, key=lambda x: (-SEVERITY[x.risk], x.answer is Answer.NOT_STATED))


def category_risks(lines: Sequence[PracticeLine]) -> tuple[CategoryRisk, ...]:
    found = {name: worst_first(x for x in lines if x.category == name) for name in Category}
    return tuple(
        CategoryRisk(name, own[0].risk, own[0].reason, articles_of([name]), tuple(own))
        for name, own in found.items()
    )


def site_risk(selling: PracticeLine, lines: Sequence[PracticeLine]) -> tuple[Risk, str]:
    """Never below the risk of `selling`, and never low beside a high answer."""
    high, low = (sum(x.risk is level for x in lines) for level in (Risk.HIGH, Risk.LOW))
    counts = {"high": high, "low": low, "all": len(lines)}
    if selling.risk is Risk.HIGH:
        return Risk.HIGH, selling.reason
    if high >= MANY_HIGH * len(lines):
        return Risk.HIGH, say("report.because.high", **counts)
    if selling.risk is Risk.LOW and not high and low >= MOSTLY_LOW * len(lines):
        return Risk.LOW, say("report.because.low", **counts)
    return Risk.MEDIUM, say("report.because.medium", **counts)
