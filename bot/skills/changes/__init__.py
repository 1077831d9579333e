"""A site's latest material change as a reply, with its side-by-side page."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote

from bot.conversation.targets import Target, subject_of
from bot.messages import Line, Part, Quote, Reply, joined, remark
from bot.replies.changes import one_change, timeline_parts, update_lines
from bot.replies.failures import failed
from bot.replies.html import as_file
from bot.skills.changes.page import changes_page
from bot.skills.skill import Job, TaskSkill
from bot.storage import Store
from bot.wording import format_date, say
from knowledge.changes import Comparison
from knowledge.changes.timeline import timeline_of
from knowledge.errors import ReadError, Status
from knowledge.library import Library
from knowledge.policy import Policy
from knowledge.store.stored_site import StoredSite

CHANGES = "changes"


class History:
    """`pages_url` is where the web pages are, if others can reach them."""

    def __init__(self, library: Library[Store], pages_url: str = "") -> None:
        self._library, self._home = library, pages_url and f"{pages_url}/"

    def skills(self) -> dict[str, TaskSkill]:
        """Reading first stores a new site, and refreshes a stale one."""
        return {CHANGES: TaskSkill(self._answer_each, slow=True)}

    def _answer_each(self, job: Job) -> Reply:
        return joined([self._answer(job, *x) for x in zip(job.targets, job.found, strict=True)])

    def _answer(self, job: Job, target: Target, found: Policy | ReadError) -> Reply:
        if isinstance(found, ReadError):
            return failed(CHANGES, target, found, job.message)
        store = self._library.store
        if not (held := store.stored_site(found.site or "")):
            return remark("changes.history.not_kept", CHANGES)
        subject = subject_of(target, found)
        timeline = timeline_of(store, held.site, self._library.encoder.encode)
        parts = [*timeline_parts(subject, timeline), _last_read(target, held)]
        quotes = tuple(x for x in parts if isinstance(x, Quote))
        reply = Reply(Status.ANSWERED, tuple(parts), CHANGES, target.site, quotes=quotes)
        if not (update := timeline.update):
            can_watch = job.message.alerting and held.from_the_web
            hint = [Line(say("changes.history.watch", site=held.site))] * bool(can_watch)
            return replace(reply, parts=(*parts, *hint))
        if len(job.targets) == 1:
            job.conversation.more += _unshown(update.comparison, parts)
        if job.message.page == "none":
            return reply
        if job.message.page == "link" and self._home:
            link = f"{self._home}changes/{quote(held.site, safe=':')}"
            return replace(reply, parts=(*parts, Line(say("pages.changes"), url=link)))
        home = job.message.home or self._home
        page = changes_page(subject, update.comparison, update_lines(update), home)
        return replace(reply, files=(as_file(page, subject, CHANGES),))


def _last_read(target: Target, held: StoredSite) -> Line:
    """No change is known of after the last reading, so its date is part of the answer."""
    lines = [say("changes.history.last", day=format_date(held.versions[0].fetched_at.date()))]
    if held.failure:
        lines.append(say("source.not_refreshed", cause=held.failure))
    if held.site != target.site:
        lines.append(say("source.parent", site=target.site, parent=held.site))
    return Line(" ".join(lines))


def _unshown(comparison: Comparison, shown: Sequence[Part]) -> list[Part]:
    """Further changes, for "more"."""
    each = (one_change(x, comparison.url) for x in comparison.changes if x.material)
    return [part for parts in each if parts[-1] not in shown for part in parts]
