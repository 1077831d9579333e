"""Which of these sites is better?"""

from collections import defaultdict

from bot.messages import Line, Part
from bot.report import Comparison, Report, Row
from bot.wording import join_words, say
from knowledge.taxonomy.risk import SEVERITY, Risk

MOST_ROWS = 4  # after selling


def comparison_parts(comparison: Comparison) -> list[Part]:
    """Selling, then the practices on which the risks are furthest apart."""
    read = sum(report is not None for _, report in comparison.sites)
    key = "best" if comparison.best else "tie" if read > 1 else "too_few"
    parts: list[Part] = [
        Line(say(f"compare.{key}", site=comparison.best), strong=True),
        Line("\n".join(_overall(site, report) for site, report in comparison.sites)),
    ]
    if read < 2:
        return parts
    selling, *others = comparison.rows
    differing = sorted((row for row in others if row.differs), key=_gap, reverse=True)
    parts.append(_selling(comparison, selling.title))
    parts += [_row(comparison, row) for row in differing[:MOST_ROWS]]
    differ = sum(row.differs for row in comparison.rows)
    count = say("compare.others", differing=differ, all=len(comparison.rows))
    return [*parts, Line(f"{count} {say('compare.note')}")]


def _overall(site: str, report: Report | None) -> str:
    if not report:
        return say("compare.unread", site=site)
    mark = say(f"risk.marks.{report.risk}")
    return say("compare.site", mark=mark, site=site, level=report.risk, grade=report.topics.grade)


def _selling(comparison: Comparison, title: str) -> Line:
    """In the verdict's own words, as a bare "no" would hide its limits."""
    lines = [say("compare.question", title=title)]
    for site, report in ((site, x) for site, x in comparison.sites if x):
        level, says = report.selling.risk, report.selling.says.removesuffix(".")
        mark = say(f"risk.marks.{level}")
        lines.append(say("compare.selling", mark=mark, site=site, says=says, level=level))
        if report.cautious:
            lines[-1] += f". {say('compare.unread_notice')}"
    return Line("\n".join(lines))


def _gap(row: Row) -> int:
    levels = [SEVERITY[line.risk] for line in row.lines if line]
    return max(levels) - min(levels)


def _row(comparison: Comparison, row: Row) -> Line:
    """The least risky first. Where one answer carries different risks, each gives its reason."""
    cells = [(site, x) for (site, _), x in zip(comparison.sites, row.lines, strict=True) if x]
    alike: dict[tuple[Risk, str, str], list[str]] = defaultdict(list)
    for site, line in sorted(cells, key=lambda cell: SEVERITY[cell[1].risk]):
        puzzling = any(x.answer is line.answer and x.risk is not line.risk for _, x in cells)
        alike[line.risk, line.answer, line.reason if puzzling else ""].append(site)
    lines = [
        say(
            "compare.cell_and_reason" if reason else "compare.cell",
            mark=say(f"risk.marks.{risk}"),
            sites=join_words(sites),
            answer=say(f"compare.answers.{answer}"),
            level=risk,
            reason=reason,
        )
        for (risk, answer, reason), sites in alike.items()
    ]
    return Line("\n".join([say("compare.question", title=row.title), *lines]))
