"""Keeps stored policies up to date: has them fetched or analysed again, and commits the result."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace

from knowledge.acquire.site.leads.locales import is_another_edition
from knowledge.analysis.findings import FooterLink
from knowledge.cache import ExpiringCache
from knowledge.changes.revisions import revision_between
from knowledge.document.page import Page
from knowledge.editions import UNMARKED, site_in
from knowledge.errors import Busy, ReadError, Status, Unwritable, cause
from knowledge.ingest.archiving import ArchivePace, fetch_past_blocks, is_outdated
from knowledge.ingest.confirming import Doubt, doubt_about
from knowledge.ingest.editions import edition_fetched, offer_for
from knowledge.ingest.freshness import RecentFailures, is_due, is_stale, may_have_its_own
from knowledge.ingest.orders import (
    AnalysePage,
    Order,
    OrderResult,
    ParsePage,
    ProcessedDocument,
    RunJob,
    StoredDocument,
    analysed,
)
from knowledge.models.encoder import packed
from knowledge.models.version import models_version
from knowledge.policy import AnalysedDocument, Origin, Policy
from knowledge.sites import registered_domain
from knowledge.store.editing import SiteEditor
from knowledge.store.policies import PolicyStore
from knowledge.store.stored_site import StoredSite, Version

UNFINISHED = ":unfinished"  # after a stamp, so that all else takes the analysis for outdated
UNSAVED_IN_MEMORY, UNSAVED_SECONDS = 64, 15 * 60


def is_unfinished(version: Version) -> bool:
    """Return whether today's models have begun its analysis, for a first answer."""
    return version.models_version == models_version() + UNFINISHED


def _stamp_of(document: AnalysedDocument) -> str:
    return models_version() + ("" if document.analysis.only is None else UNFINISHED)


# Sees a site's new policy before it is stored, and may be slow. Whatever it returns is
# called with its versions, inside the transaction that stores them.
Observer = Callable[[str, Policy], Callable[[Sequence[int]], None] | None]


class Updater:
    """Updates one site at a time under `lock_for(site)`. A subdomain locks before its parent.

    Slow work comes first and the write after it, so a ReadError changes no stored document.
    A further edition's key is updated as a site is.
    """

    def __init__(
        self,
        store: PolicyStore,
        run: RunJob,
        observer: Observer | None,
        lock_for: Callable[[str], AbstractContextManager[object]],
        archive: ArchivePace,
    ) -> None:
        self._store, self._run, self._archive = store, run, archive
        self._observer, self._lock_for = observer, lock_for
        self._failures = RecentFailures()
        self._unsaved = ExpiringCache[int, AnalysedDocument](UNSAVED_IN_MEMORY, UNSAVED_SECONDS)

    def analysis_of(self, version: Version) -> AnalysedDocument | None:
        """Return a version as today's models have analysed it, even if the disk had no room."""
        if version.models_version == models_version():
            return self._store.document(version)
        return self._unsaved.get(version.id)

    def prepare(self, site: str, topic: str | None = None) -> None:
        """Fetch and analyse whatever a question about `site` must wait for.

        With a `topic`, a new site is stored with an unfinished analysis that can answer on it.
        Raises ReadError if a new site can't be fetched. A failed refresh is only noted.
        """
        with self._lock_for(site):
            try:
                self._fetch_if_due(site, topic)
            except Unwritable:
                if not self._store.stored_site(site):
                    raise
            if not (topic and any(map(is_unfinished, self._store.current(site)))):
                self._analyse(site, background=False)

    def warm(self, site: str, *, force: bool = False) -> bool:
        """Fetch a new or stale site in a background visit. Return False if it needed none.

        Raises ReadError, also for a failed refresh. With `force`, a fresh site is fetched too, and
        whatever it shows needs no confirming.
        """
        with self._lock_for(site):
            stored = self._store.stored_site(site)
            if stored and stored.site == site:
                visit = bool(stored.from_the_web) if force else is_stale(stored)
                visit = visit or bool(stored.candidate)
                if visit:
                    self._fetch(site, stored, background=True, force=force)
            elif stored and not (force or may_have_its_own(stored)):
                return self.warm(stored.site)
            else:
                visit = True
                self._fetch_or_fall_back(site, background=True)
            self._analyse(site, background=True)
            return visit

    def refresh(self, site: str) -> None:
        """Fetch a site in a background visit, however fresh it is. Raises ReadError."""
        with self._lock_for(site):
            stored = self._store.stored_site(site)
            if not stored or stored.site != site:
                self._fetch_or_fall_back(site, background=True)
            elif stored.from_the_web:
                self._fetch(site, stored, background=True)
            else:
                raise ReadError(Status.REFUSED, cause("ingest.added_file"))

    def analyse(self, site: str, *, background: bool) -> None:
        """Analyse the current documents that today's models haven't. Never fetches."""
        with self._lock_for(site):
            self._analyse(site, background=background)

    def add(self, page: Page, site: str, *, alone: bool) -> None:
        """Store a file in place of one with its name. Unless it is `alone`, the others stay."""
        document = analysed(AnalysePage(self._run(ParsePage(page, screen=True)), site), self._run)
        with self._store.editing(site) as editor:
            versions = {} if alone else {x.url: x.id for x in self._store.own_versions(site)}
            if not versions:
                editor.note_success(unread=None)
                editor.save_home(None)
            versions[page.url] = editor.save_version(page, Origin.ADDED)
            editor.save_analysis(versions[page.url], document, models_version())
            editor.set_current(list(versions.values()))

    def _fetch_if_due(self, site: str, topic: str | None) -> None:
        stored = self._store.stored_site(site)
        if not stored:
            if site != site_in(site):
                return self._fetch_further(site)
            with self._failures.shared(site):
                self._fetch_or_fall_back(site, background=False, topic=topic)
        elif stored.site != site:
            if may_have_its_own(stored):
                with suppress(ReadError):
                    return self._fetch(site, None, background=False)
                self._fall_back(site, stored.site)
            self.prepare(stored.site)
        elif is_due(stored):
            try:
                self._fetch(site, stored, background=False)
            except ReadError as error:
                with self._store.editing(site) as editor:
                    editor.note_failure(error.cause)

    def _fetch_further(self, key: str) -> None:
        """Fetch a further edition for the first time. A failure is noted, and raised."""
        try:
            with self._failures.shared(key):
                self._fetch(key, None, background=False)
        except ReadError as error:
            if not isinstance(error, Busy):
                with self._store.editing(key) as editor:
                    editor.note_failure(error.cause)
            raise

    def _fetch_or_fall_back(self, site: str, *, background: bool, topic: str | None = None) -> None:
        """Fetch a new site. A subdomain with no policy of its own gets its parent's."""
        try:
            self._fetch(site, None, background=background, topic=topic)
        except ReadError as error:
            parent = registered_domain(site)
            if error.status is not Status.NO_POLICY or parent == site or ":" in site:
                raise
            with suppress(ReadError):
                if background:
                    self.warm(parent)
                else:
                    self.prepare(parent)
            if not self._store.stored_site(parent):
                raise
            self._fall_back(site, parent)

    def _fall_back(self, site: str, parent: str) -> None:
        with self._store.editing(site) as editor:
            if not self._store.own_versions(site):
                editor.fall_back(parent)

    def _fetch(
        self,
        site: str,
        stored: StoredSite | None,
        *,
        background: bool,
        force: bool = False,
        topic: str | None = None,
    ) -> None:
        """Fetch the site's own policy, and commit it in place of `stored` unless it must wait."""
        old = stored.from_the_web if stored else []
        reusable = self._reusable_analyses(old)
        order = Order(
            site_in(site),
            tuple(self._for_order(version, reusable.get(version.id)) for version in old),
            home=self._store.home(site),
            addresses=stored.addresses if stored else (),
            unread=(stored.unread or ()) if stored else (),
            edition=old[0].edition if old else UNMARKED,
            offer=offer_for(self._store, site),
            background=background,
            force=force,
        )
        result = fetch_past_blocks(order, old, self._run, self._archive)
        edition = edition_fetched(self._store, site, result)
        unchanged = {document.url: document for document in reusable.values()}
        fetched = [
            replace(self._document(processed, unchanged, topic), edition=edition)
            for processed in result.documents
        ]
        doubt = self._doubt(site, order, result, fetched) if stored and not force else None
        candidate = stored.candidate if stored else None
        if doubt and not (candidate and doubt.digest in candidate.digests):
            with self._store.editing(site) as editor:
                editor.clear_failure()
                self._store.candidates.add(site, doubt.digest, doubt.warning)
            return
        policy = Policy(None, fetched, unread=result.unread)
        follow_up = self._observer(site, policy) if self._observer else None
        with self._store.editing(site) as editor:
            versions = self._save(editor, site, order, result, fetched, set(reusable))
            if versions and follow_up:
                follow_up(versions)

    def _save(
        self,
        editor: SiteEditor,
        site: str,
        order: Order,
        result: OrderResult,
        fetched: Sequence[AnalysedDocument],
        reusable: set[int],
    ) -> list[int]:
        """Make `fetched` the site's policy, and return its versions, or none if it came too late.

        The `reusable` versions had an analysis by today's models before the visit.
        """
        current, edition = self._store.current(site), fetched[0].edition
        files = [x.id for x in current if x.site == site and x.origin is Origin.ADDED]
        if files and len(files) == len(current):
            return []  # the operator added the policy during the visit
        own = [x for x in current if x.site == site and x.origin is not Origin.ADDED]
        if is_outdated(result, own):
            return []  # another process stored a newer copy during the visit
        if own and not order.offer and is_another_edition(own[0].edition, own[0].url, edition):
            editor.set_aside(own)
        still_analysed = reusable & {version.id for version in current}
        versions = []
        for processed, new in zip(result.documents, fetched, strict=True):
            version_id = editor.save_version(processed.page, Origin.FETCHED, edition)
            if version_id not in still_analysed:
                editor.save_analysis(version_id, new, _stamp_of(new))
            versions.append(version_id)
        editor.set_current(versions + files)
        editor.note_success(unread=result.unread)
        if result.home or result.offers:
            self._store.editions.note_offers(site, result.offers)
        # A home page that failed this once must not cost its footer's links.
        editor.save_home(result.home or order.home, result.home_footer)
        return versions

    def _doubt(
        self, site: str, order: Order, result: OrderResult, new: Sequence[AnalysedDocument]
    ) -> Doubt | None:
        """Return why a fetched text can't replace the stored one at first sight, if it can't."""
        if not result.changed:
            return None
        main = self._store.current(site)[0]
        # An archive's recording differs in form from any page, so only its length says anything.
        if main.origin is Origin.IMPORTED and (
            not result.shrunken or is_another_edition(main.edition, main.url, new[0].edition)
        ):
            return None
        self._analyse(site, background=order.background)
        versions = [x for x in self._store.current(site) if x.origin is not Origin.ADDED]
        old = [document for version in versions if (document := self.analysis_of(version))]
        return doubt_about(revision_between(old, new), shrunken=result.shrunken) if old else None

    def _reusable_analyses(self, versions: Sequence[Version]) -> dict[int, AnalysedDocument]:
        return {
            version.id: document
            for version in versions
            if version.origin is Origin.FETCHED and version.models_version == models_version()
            if (document := self._store.document(version))
        }

    def _for_order(self, version: Version, document: AnalysedDocument | None) -> StoredDocument:
        vectors = packed(document.vectors) if document else None
        return StoredDocument(self._store.page(version), vectors)

    def _analyse(self, site: str, *, background: bool) -> None:
        outdated = [x for x in self._store.current(site) if x.models_version != models_version()]
        if not outdated or (not background and all(x.id in self._unsaved for x in outdated)):
            return
        owner = outdated[0].site  # the parent, if `site` falls back
        stored = tuple(StoredDocument(self._store.page(version)) for version in outdated)
        home = self._store.home(owner)
        result = self._run(Order(owner, stored, home=home, fetch=False, background=background))
        documents = [
            analysed(self._resuming(processed.analysing, version), self._run)
            for version, processed in zip(outdated, result.documents, strict=True)
            if processed.analysing
        ]
        try:
            with self._store.editing(owner) as editor:
                for version, document in zip(outdated, documents, strict=True):
                    editor.save_analysis(version.id, document, models_version())
                if self._store.home(owner) == home:  # unless another process has a newer one
                    editor.save_home(home, result.home_footer)
        except Unwritable:
            if background:
                raise
            for version, document in zip(outdated, documents, strict=True):
                self._unsaved[version.id] = _as_stored(document, version, result.home_footer)

    def _resuming(self, job: AnalysePage, version: Version) -> AnalysePage:
        """Return the job with the vectors that the version's unfinished analysis has already."""
        begun = self._store.document(version) if is_unfinished(version) else None
        if not begun:
            return job
        rows = [row for row, vector in enumerate(begun.vectors) if vector.any()]
        known = tuple(begun.analysis.sentences[row].text for row in rows)
        return replace(job, known=known, vectors=packed(begun.vectors[rows]))

    def _document(
        self,
        processed: ProcessedDocument,
        unchanged: Mapping[str, AnalysedDocument],
        topic: str | None,
    ) -> AnalysedDocument:
        if processed.analysing:
            return analysed(replace(processed.analysing, topic=topic), self._run)
        page = processed.page
        return replace(
            unchanged[page.url], fetched_at=page.fetched_at, archived_at=page.archived_at
        )


def _as_stored(
    document: AnalysedDocument, version: Version, home_footer: Sequence[FooterLink]
) -> AnalysedDocument:
    """Return a document with all that storing it would have added."""
    analysis = replace(document.analysis, footer=(*home_footer, *document.analysis.footer))
    return replace(
        document,
        analysis=analysis,
        origin=version.origin,
        dated=version.dated,
        edition=version.edition,
    )
