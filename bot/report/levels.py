"""From the answers' risks to those of the categories and the site."""

from collections.abc import Iterable, Sequence

from bot.report.contents import CategoryRisk, PracticeLine, Report
from bot.wording import say
from knowledge.taxonomy.categories import Category
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import SEVERITY, Risk, articles_of

MANY_HIGH = 0.3  # of the answers: about one real policy in five has as many
HIGHLIGHTS = 3
# A partial yes to one of these reads as good news, so it is not listed as a worry.
PROTECTIONS = ("deletion", "retention", "encryption", "security", "access", "opt_out")


def worst_first(lines: Iterable[PracticeLine]) -> list[PracticeLine]:
    """At one level, what a policy states comes before what it leaves unsaid."""
    return sorted(lines, key=lambda x: (-SEVERITY[x.risk], x.answer is Answer.NOT_STATED))


def highlights(report: Report) -> tuple[list[PracticeLine], list[PracticeLine]]:
    """The most worrying practices and the best, apart from selling."""
    others = report.practices[1:]
    worst = worst_first(x for x in others if _worries(x))
    return worst[:HIGHLIGHTS], [x for x in others if x.risk is Risk.LOW][:HIGHLIGHTS]


def _worries(line: PracticeLine) -> bool:
    if line.risk is Risk.MEDIUM:
        return not (line.name in PROTECTIONS and line.answer is Answer.YES)
    return line.risk is Risk.HIGH


def category_risks(lines: Sequence[PracticeLine]) -> tuple[CategoryRisk, ...]:
    risks = []
    for name in Category:
        own = tuple(worst_first(x for x in lines if x.category == name))
        reason = say("report.because.category", says=own[0].says.removesuffix("."))
        risks.append(CategoryRisk(name, own[0].risk, reason, articles_of(name), own))
    return tuple(risks)


def site_risk(selling: PracticeLine, lines: Sequence[PracticeLine]) -> tuple[Risk, str]:
    """Never below the risk of `selling`, and never low beside a high answer."""
    high, low = (sum(x.risk is level for x in lines) for level in (Risk.HIGH, Risk.LOW))
    counts = {"high": high, "low": low, "all": len(lines)}
    if selling.risk is Risk.HIGH:
        return Risk.HIGH, selling.reason
    if high / len(lines) >= MANY_HIGH:
        return Risk.HIGH, say("report.because.high", **counts)
    if selling.risk is Risk.LOW and not high:
        return Risk.LOW, say("report.because.low", **counts)
    if not high:
        return Risk.MEDIUM, selling.reason
    return Risk.MEDIUM, say("report.because.medium", **counts)
