"""/changes: a site's latest material change, with its side-by-side page."""

from dataclasses import replace

from bot.conversation.regions import region_names
from bot.conversation.targets import Target, subject_of
from bot.messages import Line, Reply, joined, quotes_in, remark
from bot.replies.changes import one_change, timeline_parts, true_of_the_whole, update_lines
from bot.replies.failures import failed
from bot.replies.html import SitePages, as_file
from bot.replies.sources import archive_caveat
from bot.replies.unread import unread_fields, unread_lines
from bot.skills.changes.page import changes_page, no_change_page
from bot.skills.skill import MOST_SITES, Skill, Turn
from bot.wording import current_language, format_date, language_name, say
from knowledge.api.store import StoredSite
from knowledge.api.verdicts import Policy
from knowledge.errors import Busy, ReadError, Status

INTENT = "changes"


def _answer(turn: Turn) -> Reply:
    return joined([_latest_change(turn, target, policy) for target, policy in turn.loaded])


def _latest_change(turn: Turn, target: Target, policy: Policy | ReadError) -> Reply:
    message = turn.message
    if isinstance(policy, ReadError):
        return failed(INTENT, target, policy, message)
    stored = turn.store.stored_site(policy.key or "")
    if not stored:
        return remark("changes.history.not_kept", INTENT)
    subject = subject_of(target, policy)
    try:
        timeline = turn.services.library.timeline(stored.site)
    except Busy as error:
        return failed(INTENT, target, error, message)
    if update := timeline.update:
        update = replace(update, comparison=true_of_the_whole(update.comparison, policy))
    headline, *parts = timeline_parts(subject, replace(timeline, update=update))
    if quotes_in(parts) and policy.language != current_language():
        parts.append(Line(say("policy_language.quotes", languages=language_name(policy.language))))
    warnings = unread_lines(policy)
    parts = [headline, *warnings, *parts, _last_fetched(target, policy, stored)]
    reply = Reply(
        Status.ANSWERED,
        tuple(parts),
        INTENT,
        target.site,
        quotes=quotes_in(parts),
        unread=unread_fields(policy),
    )
    is_default = policy.key == policy.site
    pages = SitePages(turn.home, policy.site, turn.region) if turn.home and policy.site else None
    if not update and pages and message.page == "file":
        page = no_change_page(subject, parts, pages)
        return replace(reply, files=(as_file(page, subject, INTENT),))
    if not update:
        hint = Line(say("changes.history.watch", site=stored.site))
        can_watch = message.alerting and stored.from_the_web and is_default
        return reply.followed_by(hint) if can_watch else reply
    comparison = update.comparison
    for change in comparison.changes:
        worded = one_change(change, comparison.url) if change.material else []
        if worded and worded[-1] not in parts and len(turn.targets) == 1:
            turn.conversation.more += worded
    if message.page == "none":
        return reply
    if message.page == "link" and pages:
        return reply.followed_by(Line(say("pages.changes"), url=pages.url("changes")))
    source = [*update_lines(update), parts[-1]]
    page = changes_page(subject, comparison, source, pages, policy.language, warnings)
    return replace(reply, files=(as_file(page, subject, INTENT),))


def _last_fetched(target: Target, policy: Policy, stored: StoredSite) -> Line:
    """No change is known of after the last fetch, so its date is part of the answer."""
    lines = [say("changes.history.last", day=format_date(stored.versions[0].as_of.date()))]
    lines += archive_caveat(policy)
    if policy.regions:
        lines.append(say("region.source.edition", regions=region_names(policy.regions)))
    if stored.failure:
        lines.append(say("source.not_refreshed", cause=stored.failure))
    if policy.site != target.site:
        lines.append(say("source.parent", site=target.site, parent=policy.site))
    return Line(" ".join(lines))


# Loading the policy first stores a new site, and refreshes a stale one.
CHANGES = Skill([INTENT], _answer, fewest_sites=1, most_sites=MOST_SITES, slow=lambda *_: True)
