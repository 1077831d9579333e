"""The way in to `knowledge`: get a policy, either at once or after ingesting it."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from knowledge.acquire.files import read_file
from knowledge.cache import ExpiringCache
from knowledge.changes.timeline import Timeline, timeline_of
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.editions import Asker, site_in
from knowledge.errors import ReadError, Status, Unwritable, cause
from knowledge.ingest.archiving import ArchivePace
from knowledge.ingest.editions import better_keys, offer_for
from knowledge.ingest.freshness import RecentFailures, is_due, may_have_its_own
from knowledge.ingest.orders import AnalysePage, FetchAddress, ParsePage, RunJob, analysed
from knowledge.ingest.update import Observer, Updater, is_unfinished
from knowledge.models.encoder import Encoder
from knowledge.policy import Origin, Policy
from knowledge.store.policies import PolicyStore
from knowledge.store.stored_site import HistoryEntry, StoredSite

POLICIES_IN_MEMORY = 10  # each takes about 1.3 MB
TIMELINES_IN_MEMORY = 16  # each has at most two versions' text
MOST_EDITIONS_TRIED = 2  # for one question
ADDRESS_SECONDS = 15 * 60

StoreType = TypeVar("StoreType", bound=PolicyStore)


class Library(Generic[StoreType]):
    """Hands out policies. Safe to share between threads.

    The `cached` methods are quick, and may return None. The `load` methods are slow, and raise
    ReadError. Many askers of one site or address cause one visit.

    All fetching, parsing and analysing is done by `run`: on workers, or else in this process.
    `archive` is the address of the Wayback Machine that stands in for a site that blocks us.
    """

    def __init__(
        self,
        store: StoreType,
        encoder: Encoder,
        run: RunJob,
        observer: Observer | None = None,
        *,
        archive: str = "",
    ) -> None:
        self.store = store
        self.encoder = encoder
        self.run = run
        self._locks = Locks()
        self._updater = Updater(
            store, self.run, observer, self._locks.lock_for, ArchivePace(archive)
        )
        self._unfinished: set[str] = set()
        self._policy_of = lru_cache(POLICIES_IN_MEMORY)(self._assemble)
        self._timeline_of = lru_cache(TIMELINES_IN_MEMORY)(self._trace)
        self._addresses = ExpiringCache[str, Policy](POLICIES_IN_MEMORY, ADDRESS_SECONDS)
        self._failed_addresses = RecentFailures()

    def holds(self, site: str) -> bool:
        return self.store.stored_site(site) is not None

    def cached_site(self, site: str, *, offline: bool = False) -> Policy | None:
        """Return the stored policy, if it needs no fetching or analysing."""
        stored = self.store.stored_site(site)
        if not stored:
            return None
        if not offline and (is_due(stored) or may_have_its_own(stored)):
            return None
        with suppress(_Unanalysed):
            return self._policy_of(stored)
        return None

    def load_site(self, site: str, *, offline: bool = False, topic: str | None = None) -> Policy:
        """Return the site's policy, ingesting it as needed. A failed refresh gives the old copy.

        For a general question on a `topic`, a new site's policy may be unfinished. Call `finish`.
        """
        if not offline:
            self._updater.prepare(site, topic)
        stored = self.store.stored_site(site)
        if topic and stored and any(map(is_unfinished, stored.versions)):
            self._unfinished.add(site)
            with suppress(_Unanalysed):
                return self._assemble(stored, unfinished=True)
        while self.holds(site):
            if policy := self.cached_site(site, offline=True):
                return policy
            self._updater.analyse(site, background=False)
        raise ReadError(Status.NOT_CACHED, cause("ingest.not_stored"))

    def finish(self) -> None:
        """Finish the analyses that answers didn't wait for. Any that fails stays outdated."""
        for site in self._unfinished.copy():
            self._unfinished.discard(site)
            with suppress(ReadError, Unwritable):
                self.analyse(site)

    def cached_edition(self, site: str, asker: Asker, *, offline: bool) -> Policy | None:
        """Return the edition that suits `asker` best, if it needs no fetching or analysing."""
        default = self.cached_site(site, offline=offline)
        keys = self._better_keys(site, asker, offline=offline) if default else []
        if not keys:
            return default
        return self.cached_site(keys[0], offline=offline or not offer_for(self.store, keys[0]))

    def load_edition(
        self, site: str, asker: Asker, *, offline: bool, topic: str | None = None
    ) -> Policy:
        """Return the best edition for `asker` that can be had, which may be the default."""
        default = self.load_site(site, offline=offline, topic=topic)
        for key in self._better_keys(site, asker, offline=offline)[:MOST_EDITIONS_TRIED]:
            with suppress(ReadError):
                policy = self.load_site(key, offline=offline or not offer_for(self.store, key))
                if key in self._better_keys(site, asker, offline=True):  # it may prove withdrawn
                    return policy
        return default

    def _better_keys(self, site: str, asker: Asker, *, offline: bool) -> list[str]:
        stored = self.store.stored_site(site)
        return better_keys(self.store, stored, asker, offline=offline) if stored else []

    def cached_address(self, url: str) -> Policy | None:
        return self._addresses.get(url)

    def load_address(self, url: str) -> Policy:
        """Return the policy at `url`.

        It is never stored: anyone can put a page on a big site, and it must not speak for the site.
        """
        with self._locks.lock_for(url):
            if policy := self._addresses.get(url):
                return policy
            with self._failed_addresses.shared(url):
                pages = self.run(FetchAddress(url))
            policy = self._addresses[url] = self._unstored(pages, None, unread=pages[0].unread)
            return policy

    def forget_address(self, url: str) -> None:
        del self._addresses[url]
        self._failed_addresses.forget(url)

    def load_page(self, page: Page, site: str | None, topic: str | None = None) -> Policy:
        """Return the policy in a page or file, without storing it. `topic` is `load_site`'s."""
        return self._unstored([self.run(ParsePage(page, screen=True))], site, topic=topic)

    def add(self, path: Path, site: str, *, replace: bool = False) -> None:
        """Store a file as a document of `site`: a new version, if one has the file's name.

        With `replace`, the site's other documents are no longer current, though they are kept.
        """
        self._updater.add(read_file(path), site, alone=replace)

    def warm(self, site: str, *, force: bool = False) -> bool:
        """Ingest a new or stale site, and return whether it needed a visit. See `Updater.warm`."""
        return self._updater.warm(site, force=force)

    def refresh(self, site: str) -> None:
        """Fetch a site in a background visit, however fresh it is. Raises ReadError."""
        self._updater.refresh(site)

    def analyse(self, site: str) -> None:
        """Analyse what is stored for `site`, if these models haven't. Never fetches."""
        self._updater.analyse(site, background=True)

    def timeline(self, site: str) -> Timeline:
        """Return a stored site's latest change. Slow once for each history, and may raise Busy."""
        return self._timeline_of(site, tuple(self.store.history(site)))

    def _trace(self, site: str, _history: tuple[HistoryEntry, ...]) -> Timeline:
        return timeline_of(
            self.store,
            site,
            lambda language: self.encoder.for_language(language).encode,
            lambda page: self.run(ParsePage(page)),
        )

    def _unstored(
        self,
        pages: Sequence[PolicyPage],
        site: str | None,
        *,
        unread: Sequence[str] | None = None,
        topic: str | None = None,
    ) -> Policy:
        documents = [analysed(AnalysePage(parsed, site, topic=topic), self.run) for parsed in pages]
        return Policy(None, documents, footer=documents[0].analysis.footer, unread=unread)

    def _assemble(self, stored: StoredSite, *, unfinished: bool = False) -> Policy:
        documents = []
        for version in stored.versions:
            begun = unfinished and is_unfinished(version)
            document = self.store.document(version) if begun else self._updater.analysis_of(version)
            if not document:
                raise _Unanalysed
            documents.append(document)
        main = documents[0]
        return Policy(
            site_in(stored.site),
            documents,
            footer=[*self.store.home_footer(stored.site), *main.analysis.footer],
            unread=stored.unread,
            covered=stored.addresses if main.origin is Origin.IMPORTED else (),
            failure=stored.failure,
            warning=stored.candidate.warning if stored.candidate else None,
            key=stored.site,
        )


class Locks:
    """A lock for each key, which lasts as long as someone holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def lock_for(self, key: str) -> threading.Lock:
        with self._lock:
            return self._locks.setdefault(key, threading.Lock())


class _Unanalysed(Exception):
    """An analysis is out of date, or has just been replaced. Raised, so that nothing is cached."""
