"""Which of these sites is better?"""

from collections import defaultdict

from bot.messages import Line
from bot.report import Comparison, Row
from bot.skills.draft import Part
from bot.wording import listed, say


def comparison_parts(comparison: Comparison) -> list[Part]:
    read = [site for site, report in comparison.sites if report]
    key = "best" if comparison.best else "tie" if len(read) > 1 else "too_few"
    overall = [
        say("compare.site", mark=say(f"risk.marks.{x.risk}"), site=site, level=x.risk)
        if x
        else say("compare.unread", site=site)
        for site, x in comparison.sites
    ]
    parts: list[Part] = [Line(say(f"compare.{key}", site=comparison.best), strong=True)]
    parts.append(Line("\n".join(overall)))
    return parts + [_row(comparison, row) for row in comparison.rows if row.differs]


def _row(comparison: Comparison, row: Row) -> Line:
    alike = defaultdict(list)
    for (site, _), line in zip(comparison.sites, row.lines, strict=True):
        if line:
            alike[line.risk, line.answer].append(site)
    cells = [
        say(
            "compare.cell",
            mark=say(f"risk.marks.{risk}"),
            sites=listed(sites),
            answer=say(f"compare.answers.{answer}"),
            level=risk,
        )
        for (risk, answer), sites in alike.items()
    ]
    return Line("\n".join([row.title, *cells]))
