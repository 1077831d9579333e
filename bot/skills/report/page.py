"""The report's page, and the comparison's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from bot.conversation.targets import Target, subject_of
from bot.messages import Line, Quote
from bot.replies.html import render
from bot.replies.sources import source_lines
from bot.report import Comparison, Report
from bot.report.levels import highlights
from bot.skills.report.comparison import comparison_parts
from bot.skills.report.policy_text import (
    blocks_of,
    category_name,
    filters_of,
    format_articles,
    place_of,
)
from knowledge.policy import Policy
from knowledge.taxonomy.topics import topics


@dataclass(frozen=True)
class Column:
    """One of the compared sites. `source` says where its policy came from, or why none did."""

    name: str
    report: Report | None
    source: Sequence[Line | Quote]
    link: str


def report_page(target: Target, policy: Policy, report: Report, home: str = "") -> str:
    blocks, (worst, best) = blocks_of(report), highlights(report)
    return render(
        "report.html",
        home=home,
        subject=subject_of(target, policy),
        report=report,
        worst=worst,
        best=best,
        source=source_lines(target, policy),
        unread=policy.unread_supplements,
        blocks=blocks,
        filters=filters_of(blocks),
        place=cache(partial(place_of, passages=report.passages)),
        category_name=category_name,
        articles=format_articles,
        topics=topics(),
    )


def comparison_page(comparison: Comparison, columns: Sequence[Column], home: str = "") -> str:
    headline = comparison_parts(comparison)[0].text
    return render(
        "comparison.html", home=home, headline=headline, columns=columns, rows=comparison.rows
    )
