"""Is this site OK? The report, on one screen."""

from collections.abc import Sequence

from bot.messages import Line
from bot.replies.draft import Draft
from bot.report import PracticeLine, Report
from bot.report.levels import highlights
from bot.wording import say
from knowledge.taxonomy.practice import Answer
from knowledge.verdicts.coverage import title_of

MOST_LISTED = 3


def answer_report(report: Report) -> Draft:
    """The quotes behind the listed practices are kept for "more"."""
    selling = report.selling
    draft = Draft(
        say("report.says", level=report.risk),
        report.risk,
        report.reason,
        selling.answer,
        report.sell,
        report.share_statement,
        body=[Line(_item(selling))],
        closing=[_coverage(report)],
        links=list(report.links),
        cautious=report.cautious,
    )
    if selling.answer is not Answer.NOT_STATED:
        draft.show(selling.quotes)
        draft.keep(selling.quotes, 1)
    worst, best = highlights(report)
    draft.body += [_list(key, lines) for key, lines in (("worst", worst), ("best", best)) if lines]
    for line in (x for x in worst + best if x.answer is not Answer.NOT_STATED):
        draft.more += [Line(say("report.evidence", says=line.says)), *line.quotes[:1]]
    return draft


def _list(key: str, lines: Sequence[PracticeLine]) -> Line:
    return Line("\n".join([say(f"report.{key}"), *(_item(line) for line in lines)]))


def _item(line: PracticeLine) -> str:
    says = line.says[:1].upper() + line.says[1:].removesuffix(".")
    return say("report.item", mark=say(f"risk.marks.{line.risk}"), says=says, level=line.risk)


def _coverage(report: Report) -> Line:
    text = say("report.grade", grade=report.topics.grade)
    names = [title_of(name) for name in report.topics.missing]
    if len(names) > MOST_LISTED + 1:
        names[MOST_LISTED:] = [say("report.further", number=len(names) - MOST_LISTED)]
    return Line(f"{text} {say('report.missing', topics='; '.join(names))}" if names else text)
