"""Is this site OK? The report, on one screen."""

from collections.abc import Sequence

from bot.messages import Line
from bot.report import PracticeLine, Report
from bot.report.levels import worst_first
from bot.skills.draft import Draft
from bot.wording import say
from knowledge.taxonomy.practice import Answer, Risk

MOST_LISTED = 3


def answer_report(report: Report) -> Draft:
    selling, others = report.selling, report.practices[1:]
    draft = Draft(
        selling.says,
        report.risk,
        report.reason,
        selling.answer,
        report.sell,
        report.share_statement,
        links=list(report.links),
        cautious=selling.answer is not Answer.YES,
    )
    draft.show(selling.quotes)
    worst = worst_first(x for x in others if x.risk is not Risk.LOW)[:MOST_LISTED]
    best = [x for x in others if x.risk is Risk.LOW][:MOST_LISTED]
    draft.body += [_list(key, x) for key, x in (("worst", worst), ("best", best)) if x]
    return draft


def _list(key: str, lines: Sequence[PracticeLine]) -> Line:
    items = [
        say("report.item", mark=say(f"risk.marks.{x.risk}"), says=x.says, level=x.risk)
        for x in lines
    ]
    return Line("\n".join([say(f"report.{key}"), *items]))
