"""The report's page, and the comparison's."""

from collections.abc import Sequence
from functools import cache, partial

from bot.conversation.targets import Target, subject_of
from bot.replies.html import render
from bot.replies.quoting import quote
from bot.replies.sources import other_sources, source_line
from bot.skills.question import word
from bot.skills.report.comparison import Column, comparison_parts
from bot.skills.report.policy_text import blocks_of, filters_of, place_of
from bot.skills.report.summary import does, overall_reason, title_of
from knowledge.api.verdicts import (
    ARTICLES,
    HIGH_FROM,
    MEDIUM_FROM,
    Report,
    Risk,
    differences,
    topics,
)


def report_page(target: Target, report: Report, home: str = "") -> str:
    policy, blocks = report.policy, blocks_of(report)
    return render(
        "report.html",
        home=home,
        subject=subject_of(target, policy),
        report=report,
        reason=overall_reason(report.rating),
        bands=(MEDIUM_FROM, HIGH_FROM),
        highlights=[*report.highlights(Risk.HIGH), *report.highlights(Risk.LOW)],
        does=does,
        answers={topic: word(policy, verdict) for topic, verdict in report.verdicts.items()},
        source=[source_line(target, policy), *other_sources(policy)],
        blocks=blocks,
        filters=filters_of(blocks),
        place=cache(partial(place_of, passages=policy.passages)),
        quote_of=partial(quote, policy),
        title_of=title_of,
        articles=ARTICLES,
        topics=topics(),
    )


def comparison_page(columns: Sequence[Column], home: str = "") -> str:
    reports = [column.report for column in columns if column.report]
    return render(
        "comparison.html",
        home=home,
        headline=comparison_parts(columns)[0].text,
        columns=columns,
        titles={topic: title_of(verdict) for topic, verdict in reports[0].verdicts.items()},
        differing=list(differences(reports)),
        word=word,
    )
