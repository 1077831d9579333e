"""Queues an alert when a watched site's policy differs from what its watchers were last told."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bot.alerts.compose import alert_parts
from bot.alerts.packing import in_each_language
from bot.storage import Store
from knowledge.api.changes import Revision, revision_between
from knowledge.api.verdicts import AnalysedDocument, Origin, Policy
from knowledge.api.workers import AnalysePage, ParsePage, RunJob, analysed, models_version
from knowledge.errors import Busy, ReadError


class ChangeDetector:
    """The library's observer, so it sees every text that becomes a policy, whoever fetched it."""

    def __init__(self, store: Store, run: RunJob) -> None:
        self._store, self._run = store, run

    def __call__(self, site: str, new: Policy) -> Callable[[Sequence[int]], None] | None:
        watches = self._store.watches
        if (told := watches.told(site)) is None:
            return None
        revision = self._revision(told or self._held(site), new)
        said = revision and in_each_language(partial(alert_parts, self._store, site, revision))

        def record(versions: Sequence[int]) -> None:
            if watches.told(site) != told:
                return  # another process got here first; what it missed shows at the next check
            watches.note_check(site, versions, alerted=bool(said))
            if said:
                self._store.outbox.queue(site, said)

        return record

    def _revision(self, old: Sequence[int], new: Policy) -> Revision | None:
        try:
            documents = [self._recall(number) for number in old]
        except Busy:
            raise
        except ReadError:  # a copy that this release can't read is nothing to go by
            return None
        return replace(revision_between(documents, new.documents), new=new) if documents else None

    def _held(self, site: str) -> list[int]:
        """Return what a site was when its watch began. A recording is of another form."""
        return [x.id for x in self._store.own_versions(site) if x.origin is Origin.FETCHED]

    def _recall(self, number: int) -> AnalysedDocument:
        """Return a version as today's models read it, so that an upgrade is no change."""
        version = self._store.version(number)
        kept = self._store.document(version) if version.models_version == models_version() else None
        if kept:
            return kept
        parsed = self._run(ParsePage(self._store.page(version)))
        return replace(
            analysed(AnalysePage(parsed, version.site), self._run), edition=version.edition
        )
