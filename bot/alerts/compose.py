"""What watchers are told, and the form in which it waits in the outbox."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from bot.alerts.news import News, verdict_of
from bot.conversation.targets import subjects
from bot.messages import Line, Part, Quote
from bot.replies.changes import change_parts
from bot.replies.quoting import best_first, quotes
from bot.storage import Store
from bot.wording import format_date, say
from knowledge.changes import Comparison, Effect
from knowledge.changes.shifts import SELL
from knowledge.errors import Cause
from knowledge.policy import Policy
from knowledge.verdicts.selling import read_selling
from knowledge.verdicts.selling_rule import SaleStatus

MOST_DOCUMENTS = 2  # whose changes are quoted


def pack(parts: Sequence[Part]) -> list[dict[str, Any]]:
    """Stored, so a later release must still be able to unpack it."""
    return [{"quote": isinstance(part, Quote), **asdict(part)} for part in parts]


def unpack(packed: Sequence[dict[str, Any]]) -> list[Part]:
    return [(Quote if x.pop("quote") else Line)(**x) for x in map(dict, packed)]


def alert_parts(store: Store, site: str, news: News) -> tuple[list[Part], list[Part]]:
    """The alert, and for a digest the most important document's changes and a way to the rest."""
    stories = _stories(subjects(store).get(site, site), news)
    parts = [part for story in stories[:MOST_DOCUMENTS] for part in story]
    parts += [Line(say("alert.also"), url=x.url) for x in news.comparisons[MOST_DOCUMENTS:]]
    old, new = (format_date(policy.main.fetched_at.date()) for policy in (news.old, news.new))
    parts.append(Line(say("alert.source", old=old, new=new), url=news.new.main.url))
    parts.append(Line(say("alert.stop", site=site)))
    return parts, [*stories[0], Line(say("alert.brief", day=new, site=site))]


def failure_parts(store: Store, site: str, cause: Cause | str) -> list[Part]:
    subject = subjects(store).get(site, site)
    return [
        Line(say("alert.unreadable", subject=subject, cause=cause), strong=True),
        Line(say("alert.still_trying", site=site)),
    ]


def digest_title() -> list[Part]:
    return [Line(say("alert.digest"), strong=True)]


def _stories(subject: str, news: News) -> list[list[Part]]:
    """One for each changed document, after the whole policy's verdict if that needs its own."""
    verdict, comparisons = verdict_of(news.new), news.comparisons
    if several := len(news.new.documents) > 1:
        comparisons = [_true_of_the_whole(x, verdict) for x in comparisons]
    comparisons = sorted(comparisons, key=lambda x: (not _on_selling(x), not x.shifts))
    stories = [change_parts(_naming(subject, news.new, x.url), x) for x in comparisons]
    untold = verdict != verdict_of(news.old) and not any(map(_on_selling, comparisons))
    if untold and (news.rearranged or several):
        stories.insert(0, _verdict_parts(subject, news))
    return stories


def _true_of_the_whole(comparison: Comparison, verdict: SaleStatus) -> Comparison:
    """One document's good news is no headline, since another may still admit what it dropped."""
    shifts = tuple(
        x
        for x in comparison.shifts
        if (x.new.answer == verdict if x.practice == SELL else x.effect is Effect.WORSE)
    )
    # A rewrite that has no shifts is said to change no answer.
    rewritten = comparison.rewritten and bool(shifts or not comparison.shifts)
    return replace(comparison, shifts=shifts, rewritten=rewritten)


def _on_selling(comparison: Comparison) -> bool:
    return any(shift.practice == SELL for shift in comparison.shifts)


def _naming(subject: str, policy: Policy, url: str) -> str:
    return subject if url == policy.main.url else say("alert.supplement", subject=subject)


def _verdict_parts(subject: str, news: News) -> list[Part]:
    was, now = (read_selling(policy).decision for policy in (news.old, news.new))
    doubted = now.verdict in (SaleStatus.DOES_NOT_SELL, SaleStatus.NOT_STATED) and now.doubts
    says = say(f"changes.says.{'doubted' if doubted else SELL}.{now.verdict}")
    parts: list[Part] = [Line(say("changes.shift", subject=subject, says=says), strong=True)]
    parts += _best(news.new, now.grounds)
    if doubted:
        parts += [Line(say("sell.before.doubt")), *_best(news.new, now.doubts)]
    parts.append(Line(say("changes.earlier", says=say(f"changes.says.{SELL}.{was.verdict}"))))
    # The old words are no longer there to link to.
    parts += [replace(quote, url="") for quote in _best(news.old, was.grounds)]
    return [*parts, Line(say("alert.rearranged"))] if news.rearranged else parts


def _best(policy: Policy, chances: dict[int, float]) -> list[Quote]:
    return quotes(policy, best_first(policy, chances)[:1])
