"""What watchers are told."""

from dataclasses import replace

from bot.conversation.targets import imported_names
from bot.messages import Line, Part
from bot.replies.changes import change_parts, now_says, true_of_the_whole, version_says
from bot.replies.quoting import quotes
from bot.replies.unread import unread_lines
from bot.storage import Store
from bot.wording import format_date, say
from knowledge.api.changes import Comparison, Revision
from knowledge.api.verdicts import SELL, Policy, judge_selling
from knowledge.errors import Cause

MOST_DOCUMENTS = 2  # whose changes are quoted


def alert_parts(store: Store, site: str, revision: Revision) -> tuple[list[Part], list[Part]]:
    """Return the alert, and a shorter form for a digest."""
    stories = _stories(imported_names(store).get(site, site), revision)
    stories[0][1:1] = unread_lines(revision.new)
    parts = [part for story in stories[:MOST_DOCUMENTS] for part in story]
    parts += [Line(say("alert.also"), url=x.url) for x in revision.comparisons[MOST_DOCUMENTS:]]
    old, new = (
        format_date(policy.main.fetched_at.date()) for policy in (revision.old, revision.new)
    )
    parts.append(Line(say("alert.source", old=old, new=new), url=revision.new.main.url))
    brief = list(stories[0])
    if archived_at := revision.new.archived_at:
        archived = Line(say("archive.alert", day=format_date(archived_at.date())))
        parts.append(archived)
        brief.append(archived)
    parts.append(Line(say("alert.stop", site=site)))
    return parts, [*brief, Line(say("alert.brief", day=new, site=site))]


def failure_parts(store: Store, site: str, cause: Cause) -> list[Part]:
    subject = imported_names(store).get(site, site)
    return [
        Line(say("alert.unreadable", subject=subject, cause=cause), strong=True),
        Line(say("alert.still_trying", site=site)),
    ]


def digest_title() -> list[Part]:
    return [Line(say("alert.digest"), strong=True)]


def _stories(subject: str, revision: Revision) -> list[list[Part]]:
    """Return the parts for each changed document, after the whole policy's verdict if need be."""
    comparisons = [true_of_the_whole(x, revision.new) for x in revision.comparisons]
    comparisons = sorted(comparisons, key=lambda x: (not _on_selling(x), not x.shifts))
    stories = [change_parts(_naming(subject, revision.new, x.url), x) for x in comparisons]
    if revision.selling_shift and not any(map(_on_selling, comparisons)):
        stories.insert(0, _verdict_parts(subject, revision))
    return stories


def _on_selling(comparison: Comparison) -> bool:
    return any(shift.topic == SELL for shift in comparison.shifts)


def _naming(subject: str, policy: Policy, url: str) -> str:
    return subject if url in (policy.main.url, "") else say("alert.supplement", subject=subject)


def _verdict_parts(subject: str, revision: Revision) -> list[Part]:
    was, now = judge_selling(revision.old), judge_selling(revision.new)
    headline = now_says(subject, now)
    parts: list[Part] = [Line(headline, strong=True), *quotes(revision.new, now.passages[:1])]
    if now.doubted and now.contrary:
        parts += [Line(say("sell.before.doubt")), *quotes(revision.new, now.contrary[:1])]
    parts.append(Line(version_says("old", was)))
    # The old words are no longer there to link to.
    parts += [replace(quote, url="") for quote in quotes(revision.old, was.passages[:1])]
    return [*parts, Line(say("alert.switch"))] if revision.switch else parts
