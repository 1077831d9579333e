"""Words a comparison of sites for one screen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bot.messages import Line, Part
from bot.replies.html import SitePages
from bot.skills.report.summary import does, title_of
from bot.wording import because, join_words, risk_mark, say, says, topic_name
from knowledge.api.verdicts import (
    SELL,
    SEVERITY,
    Answer,
    Factor,
    Report,
    Risk,
    Verdict,
    compare,
    differences,
    least_risky_on,
    shared_topics,
)

MOST_CELLS = 4  # in the rows after selling, to keep to one screen


@dataclass(frozen=True)
class Column:
    """One of the compared sites. `source` says where its policy came from, or why none did."""

    name: str
    report: Report | None
    source: Sequence[Part] = ()
    pages: SitePages | None = None


def comparison_parts(columns: Sequence[Column], about: str = "") -> list[Part]:
    """Return the pick, then selling, then the practices on which the risks are furthest apart.

    If the question was `about` one topic, the winner is the one on that topic.
    """
    read = [(column.name, column.report) for column in columns if column.report]
    reports = [report for _, report in read]
    parts: list[Part] = [
        Line(_conclusion(read) if len(read) > 1 else say("compare.too_few"), strong=True),
        Line("\n".join(map(_overall, columns))),
    ]
    if len(read) < 2:
        return parts
    if about in shared_topics(reports):
        overall = Line(f"{say('compare.overall')} {parts[0].text}\n{parts[1].text}")
        return [*_on_one_topic(read, about), overall]
    gaps = differences(reports)
    stated = [
        topic
        for topic in gaps
        if topic != SELL and all(x.verdicts[topic].answer is not Answer.NOT_STATED for x in reports)
    ]
    widest = sorted(stated, key=lambda topic: -gaps[topic])[: MOST_CELLS // len(read)]
    parts += [_selling(read), *(_row(read, topic) for topic in widest)]
    count = say("compare.others", differing=len(gaps), all=len(shared_topics(reports)))
    return [*parts, Line(f"{count} {say('compare.note')}")]


def _conclusion(read: list[tuple[str, Report]]) -> str:
    """Return the pick and the reason for it, or else the trade-off."""
    found = compare([report for _, report in read])
    first = next(name for name, report in read if report is found.first)
    second = [name for name, report in read if report is found.second][-1]
    against_first = _clause(first, found.against_first)
    against_second = _clause(second, found.against_second)
    grounds = [_clause(say("compare.it"), found.for_first), against_second]
    if found.outcome == "close":
        grounds = [against_first, against_second]
    clauses = say("compare.joint").join(filter(None, grounds))
    if found.outcome == "clear":
        text = say("compare.pick", site=first, reason=clauses or say("compare.less", site=second))
        return f"{text} {say('compare.but', reason=against_first)}" if against_first else text
    if found.outcome == "silence":
        return say("compare.silence", site=first, other=second)
    key = "trade_off" if all(grounds) else "close" if clauses else "alike"
    return say(f"compare.{key}", site=first, other=second, reason=clauses)


def _clause(site: str, ground: Factor | Verdict | None) -> str:
    if isinstance(ground, Factor):
        return say("compare.clause", site=site, does=does(ground))
    return f"{site} {says(ground).removesuffix('.')}" if ground else ""


def _on_one_topic(read: list[tuple[str, Report]], topic: str) -> list[Part]:
    best = least_risky_on(topic, [report for _, report in read])
    winner = next((name for name, report in read if report is best), None)
    name = topic_name(topic, read[0][1].verdicts[topic].question.practice)
    headline = say("compare.best_on" if winner else "compare.tie_on", topic=name, site=winner)
    return [Line(headline, strong=True), _selling(read) if topic == SELL else _row(read, topic)]


def _overall(column: Column) -> str:
    site, report = column.name, column.report
    if not report:
        return say("compare.unread", site=site)
    level, score = report.rating.risk, report.rating.score
    line = say("compare.site", mark=risk_mark(level), site=site, level=level, score=score)
    return f"{line}\n{say('unread.brief')}" if report.policy.unread else line


def _selling(read: list[tuple[str, Report]]) -> Line:
    """Use each verdict's own words, as a bare "no" would hide its limits."""
    lines = [say("compare.question", title=title_of(read[0][1].selling))]
    for site, report in read:
        level, words = report.selling.risk, says(report.selling).removesuffix(".")
        mark = risk_mark(level)
        lines.append(say("compare.selling", mark=mark, site=site, says=words, level=level))
    return Line("\n".join(lines))


def _row(read: list[tuple[str, Report]], topic: str) -> Line:
    """Put the least risky first. Where one answer carries several risks, each gives its reason."""
    cells = [(site, report.verdicts[topic]) for site, report in read]
    alike: dict[tuple[Risk, str, str], list[str]] = defaultdict(list)
    for site, verdict in sorted(cells, key=lambda cell: SEVERITY[cell[1].risk]):
        puzzling = any(x.answer is verdict.answer and x.risk is not verdict.risk for _, x in cells)
        alike[verdict.risk, verdict.answer, because(verdict) if puzzling else ""].append(site)
    lines = [
        say(
            "compare.cell_and_reason" if reason else "compare.cell",
            mark=risk_mark(risk),
            sites=join_words(sites),
            answer=say(f"compare.answers.{answer}"),
            level=risk,
            reason=reason,
        )
        for (risk, answer, reason), sites in alike.items()
    ]
    return Line("\n".join([say("compare.question", title=title_of(cells[0][1])), *lines]))
