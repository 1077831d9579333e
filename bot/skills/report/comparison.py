"""Words a comparison of sites for one screen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bot.messages import Line, Part
from bot.replies.html import SitePages
from bot.replies.unread import unread_briefly
from bot.skills.report.summary import title_of
from bot.wording import because, join_words, rated, risk_mark, say, says, topic_name
from knowledge.api.verdicts import (
    SELL,
    SEVERITY,
    Answer,
    Factor,
    Report,
    Risk,
    Verdict,
    differences,
    least_risky_on,
    shared_topics,
    standing_of,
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
    found = standing_of([report for _, report in read])
    first = next(name for name, report in read if report is found.first)
    second = [name for name, report in read if report is found.second][-1]
    against_first = _ground(first, found.against_first)
    against_second = _ground(second, found.against_second)
    if found.outcome in ("silence", "partial"):
        return say(f"compare.{found.outcome}", site=first, other=second)
    if found.outcome == "clear":
        for_first = _ground(say("subject.after_colon"), found.for_first)
        reasons = f"{for_first} {against_second}".strip() or say("compare.less", site=second)
        text = say("compare.pick", site=first, reasons=reasons)
        return f"{text} {say('compare.but', reason=against_first)}" if against_first else text
    reasons = f"{against_first} {against_second}".strip()
    key = "trade_off" if against_first and against_second else "close" if reasons else "alike"
    return say(f"compare.{key}", site=first, other=second, reasons=reasons)


def _ground(site: str, ground: Factor | Verdict | None) -> str:
    if isinstance(ground, Factor):
        return say(f"report.factors.{ground.name}", site=site)
    return says(ground, site) if ground else ""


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
    risk = say(f"risk.label.{level}")
    line = say("compare.site", mark=risk_mark(level), site=site, risk=risk, score=score)
    return f"{line}\n{unread_briefly(report.policy)}".rstrip()


def _selling(read: list[tuple[str, Report]]) -> Line:
    """Use each verdict's own words, as a bare "no" would hide its limits."""
    lines = [say("compare.question", title=title_of(read[0][1].selling))]
    lines += [rated(says(report.selling, site), report.selling.risk) for site, report in read]
    return Line("\n".join(lines))


def _row(read: list[tuple[str, Report]], topic: str) -> Line:
    """Put the least risky first. Where one answer carries several risks, each gives its reason."""
    cells = [(site, report.verdicts[topic]) for site, report in read]
    alike: dict[tuple[Risk, str, str], list[str]] = defaultdict(list)
    for site, verdict in sorted(cells, key=lambda cell: SEVERITY[cell[1].risk]):
        puzzling = any(x.answer is verdict.answer and x.risk is not verdict.risk for _, x in cells)
        unsettled = verdict.partial and verdict.answer is not Answer.YES
        answer = "partial" if unsettled else verdict.answer
        alike[verdict.risk, answer, because(verdict) if puzzling else ""].append(site)
    lines = [
        say(
            "compare.cell_and_reason" if reason else "compare.cell",
            mark=risk_mark(risk),
            sites=join_words(sites),
            answer=say(f"compare.answers.{answer}"),
            risk=say(f"risk.label.{risk}"),
            reason=reason,
        )
        for (risk, answer, reason), sites in alike.items()
    ]
    return Line("\n".join([say("compare.question", title=title_of(cells[0][1])), *lines]))
