"""The pages of a report, of a policy's text and of a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from bot.conversation.buttons import letter_buttons
from bot.conversation.targets import Site, Target, subject_of
from bot.messages import Line, Part, Quote
from bot.replies.editions import region_warnings
from bot.replies.html import SitePages, render
from bot.replies.quoting import quote, sentence_id
from bot.replies.sources import other_sources, source_line
from bot.replies.unread import unread_briefly, unread_lines
from bot.skills.question import word
from bot.skills.report.comparison import Column, comparison_parts
from bot.skills.report.policy_text import PolicyText
from bot.skills.report.summary import not_checked, overall_reason, title_of
from bot.skills.skill import Turn
from bot.wording import risk_and_reason, say, table
from knowledge.api.verdicts import (
    ARTICLES,
    HIGH_FROM,
    MEDIUM_FROM,
    SELL,
    Answer,
    Policy,
    Report,
    Risk,
    Verdict,
    differences,
    opt_out_links,
    shared_topics,
    standing_of,
    topics,
)

MOST_QUOTES = 2


@dataclass(frozen=True)
class WordedVerdict:
    """A verdict in whole sentences. `title` names its topic, and takes no side."""

    topic: str
    title: str
    claim: str
    risk: Risk
    why: str
    stated: bool
    grounds: list[Part]


def pages_of(turn: Turn, target: Target) -> SitePages | None:
    """A file or an address is its giver's alone, so only a site's own policy has web pages."""
    if turn.home and isinstance(target, Site):
        return SitePages(turn.home, target.site, turn.region)
    return None


def report_page(turn: Turn, target: Target, report: Report) -> str:
    """Return the report. Unless it is served beside its site's other pages, it holds the text."""
    policy, rating, home, pages = report.policy, report.rating, turn.home, pages_of(turn, target)
    text_url = pages.url("policy") if pages and home.startswith("/") else ""
    highlights = [*report.highlights(Risk.HIGH), *report.highlights(Risk.LOW)]
    return render(
        "report.html",
        home=home,
        pages=pages,
        subject=subject_of(target, policy),
        report=report,
        floor=risk_and_reason(rating.risk, overall_reason(rating)),
        bands=(MEDIUM_FROM, HIGH_FROM),
        verdicts=_worded(report),
        highlights=[verdict.topic for verdict in highlights],
        letters=letter_buttons([target]),
        opt_outs=opt_out_links(policy),
        warnings=_warnings(policy, turn),
        source=_source(target, policy),
        text=None if text_url else PolicyText(policy, report),
        text_url=text_url,
        quote_of=partial(quote, policy),
        sentence_id=sentence_id,
        articles=ARTICLES,
        topics=topics(),
        not_checked=not_checked(report),
    )


def policy_page(turn: Turn, target: Target, report: Report) -> str:
    """Return the policy's text, with the risks marked."""
    policy = report.policy
    return render(
        "policy.html",
        home=turn.home,
        pages=pages_of(turn, target),
        subject=subject_of(target, policy),
        warnings=_warnings(policy, turn),
        source=_source(target, policy),
        text=PolicyText(policy, report),
    )


def own_policy_page(policy: Policy, home: str) -> str:
    """Return the plain text of a policy that one person sent, or gave the address of."""
    return render(
        "policy.html",
        home=home,
        pages=None,
        subject=say("copy.subject"),
        warnings=unread_lines(policy),
        source=[Line(say("pages.text.own"))],
        text=PolicyText(policy, None),
    )


def comparison_page(turn: Turn, columns: Sequence[Column]) -> str:
    """Return the comparison, the least risky first."""
    read = [(column, column.report) for column in columns if column.report]
    reports = [report for _, report in read]
    result, gaps = standing_of(reports), differences(reports)
    read.sort(key=lambda pair: (pair[1] is not result.first, pair[1].rating.score))
    others = [topic for topic in shared_topics(reports) if topic != SELL]
    return render(
        "comparison.html",
        home=turn.home,
        section="compare",
        names=[column.name for column in columns],
        typed=[target.site for target in turn.targets if isinstance(target, Site)],
        warnings_on=partial(region_warnings, region=turn.region, named=False),
        headline=comparison_parts(columns)[0].text,
        unread_briefly=unread_briefly,
        has_pick=result.outcome == "clear",
        ranked=[(column, _worded(report)) for column, report in read],
        unranked=[column for column in columns if not column.report],
        differing=[SELL, *sorted((x for x in others if x in gaps), key=lambda x: -gaps[x])],
        alike=[topic for topic in others if topic not in gaps],
    )


def _worded(report: Report) -> dict[str, WordedVerdict]:
    return {topic: _in_words(report.policy, x) for topic, x in report.verdicts.items()}


def _in_words(policy: Policy, verdict: Verdict) -> WordedVerdict:
    draft = word(policy, verdict)
    return WordedVerdict(
        verdict.topic,
        table("pages.topics").get(verdict.topic) or title_of(verdict),
        draft.headline(say("subject.opening")),
        verdict.risk,
        risk_and_reason(verdict.risk, draft.reason),
        verdict.answer is not Answer.NOT_STATED,
        _first_quotes(draft.body),
    )


def _first_quotes(parts: Sequence[Part]) -> list[Part]:
    """Return the first quotes, with the lines that say what each is quoted for."""
    ends = [number for number, part in enumerate(parts, 1) if isinstance(part, Quote)]
    return list(parts[: ends[MOST_QUOTES - 1]] if len(ends) > MOST_QUOTES else parts)


def _warnings(policy: Policy, turn: Turn) -> list[Line]:
    return [*unread_lines(policy), *region_warnings(policy, turn.region, named=False)]


def _source(target: Target, policy: Policy) -> list[Line]:
    return [source_line(target, policy), *other_sources(policy)]
