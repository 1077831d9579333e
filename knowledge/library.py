"""The way in to `knowledge`: read a policy once, and hand it out as often as it is asked for."""

import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from knowledge.acquire.files import read_file
from knowledge.acquire.network.fetch import Fetcher
from knowledge.acquire.site.finder import read_policy_at
from knowledge.cache import ExpiringCache
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.errors import Busy, Cause, ReadError, Status, cause
from knowledge.ingest.orders import Fulfil
from knowledge.ingest.process import Processor, analyse_page
from knowledge.ingest.update import Observer, Updater, is_due, is_stale, may_have_its_own
from knowledge.models.encoder import Encoder
from knowledge.models.version import models_version
from knowledge.policy import Origin, Policy
from knowledge.sites import registered_domain
from knowledge.store.policies import PolicyStore
from knowledge.store.stored_site import StoredSite

POLICIES_IN_MEMORY = 10  # each takes about 1.3 MB
ADDRESS_SECONDS = 15 * 60
FAILURES_IN_MEMORY = 4096
FAILURE_SECONDS = 5 * 60


StoreType = TypeVar("StoreType", bound=PolicyStore)


class Locks:
    """A lock for each key, which lasts as long as someone holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def __getitem__(self, key: str) -> threading.Lock:
        with self._lock:
            return self._locks.setdefault(key, threading.Lock())


class Library(Generic[StoreType]):
    """Safe to share between threads. The `read` methods are slow, and raise ReadError.

    Many askers of one site or address cause one visit, and share its failure for a few minutes.
    Sites are read by `fulfil`, or else here. An address or a file always is: no queue may hold it.
    """

    def __init__(
        self,
        store: StoreType,
        encoder: Encoder,
        fetcher: Fetcher,
        observer: Observer | None = None,
        fulfil: Fulfil | None = None,
    ) -> None:
        self.store = store
        self.encoder = encoder
        self._fetcher = fetcher
        self._updater = Updater(
            store, encoder, fulfil or Processor(encoder, fetcher).fulfil, observer
        )
        self._load = lru_cache(POLICIES_IN_MEMORY)(self._assemble)
        self._addresses = ExpiringCache[str, Policy](POLICIES_IN_MEMORY, ADDRESS_SECONDS)
        self._failures = ExpiringCache[str, tuple[Status, Cause | str]](
            FAILURES_IN_MEMORY, FAILURE_SECONDS
        )
        self._locks = Locks()

    def holds(self, site: str) -> bool:
        return self.store.stored_site(site) is not None

    def cached_site(self, site: str, offline: bool = False) -> Policy | None:
        """The stored policy, if it needs no fetching or encoding."""
        held = self.store.stored_site(site)
        if not held or any(x.models_version != models_version() for x in held.versions):
            return None
        if not offline and (is_due(held) or may_have_its_own(held)):
            return None
        with suppress(_Replaced):
            return self._load(held)
        return None

    def load_site(self, site: str, offline: bool = False) -> Policy:
        """Fetches, refreshes and analyses as needed. A failed refresh leaves the stored copy."""
        with self._locks[site]:
            if not offline:
                self._update(site)
            while self.holds(site):  # more than once only if another process replaces it meanwhile
                self._updater.analyse(site, background=False)
                if policy := self.cached_site(site, offline=True):
                    return policy
        raise ReadError(Status.NOT_CACHED, cause("ingest.not_stored"))

    def warm(self, site: str, force: bool = False) -> bool:
        """Read a new or stale site in a background visit. Returns False if it needed none.

        Raises ReadError, also for a failed refresh. With `force`, a fresh site is read too, and
        even a much smaller policy replaces the stored one.
        """
        with self._locks[site]:
            held = self.store.stored_site(site)
            if held and held.site != site and not (force or may_have_its_own(held)):
                return self.warm(held.site)
            own = held if held and held.site == site else None
            if own and not (own.from_the_web if force else is_stale(own)):
                self._updater.analyse(site, background=True)
                return False
            if own:
                self._updater.fetch(site, own, background=True, force=force)
            else:
                self._fetch(site, background=True)
            self._updater.analyse(site, background=True)
            return True

    def refresh(self, site: str) -> None:
        """Read a site in a background visit, however fresh it is. Raises ReadError."""
        with self._locks[site]:
            held = self.store.stored_site(site)
            if not held or held.site != site:
                return self._fetch(site, background=True)
            if not held.from_the_web:
                raise ReadError(Status.REFUSED, cause("ingest.added_file"))
            self._updater.fetch(site, held, background=True)

    def analyse(self, site: str) -> None:
        """Analyse what is stored for `site`, if these models haven't. Never fetches."""
        with self._locks[site]:
            self._updater.analyse(site, background=True)

    def cached_address(self, url: str) -> Policy | None:
        return self._addresses.get(url)

    def forget_address(self, url: str) -> None:
        self._addresses.pop(url, None)
        self._failures.pop(url, None)

    def load_address(self, url: str) -> Policy:
        """Never stored: anyone can put a page on a big site, and it must not speak for it."""
        with self._locks[url]:
            if policy := self._addresses.get(url):
                return policy
            self._recall_failure(url)
            try:
                pages = read_policy_at(url, self._fetcher.visit())
            except ReadError as error:
                self._failures[url] = (error.status, error.cause)
                raise
            documents = [analyse_page(found, None, self.encoder) for found in pages]
            policy = Policy(None, documents, footers=[pages[0].page], unread=pages[0].unread)
            self._addresses[url] = policy
            return policy

    def load_page(self, page: Page, site: str | None) -> Policy:
        """Not stored: see `add`."""
        return Policy(
            None,
            [analyse_page(PolicyPage.parse_and_screen(page), site, self.encoder)],
            footers=[page],
        )

    def add(self, path: Path, site: str, replace: bool = False) -> None:
        """Store a file as a document of `site`: a new version, if one has the file's name.

        With `replace`, the site's other documents stop answering, though they are kept.
        """
        self._updater.add(read_file(path), site, alone=replace)

    def _update(self, site: str) -> None:
        held = self.store.stored_site(site)
        if not held:
            self._recall_failure(site)
            try:
                self._fetch(site, background=False)
            except ReadError as error:
                if not isinstance(error, Busy):
                    self._failures[site] = (error.status, error.cause)
                raise
        elif held.site != site:
            if may_have_its_own(held):
                try:
                    return self._updater.fetch(site, None, background=False)
                except ReadError:
                    self._fall_back(site, held.site)
            self.load_site(held.site)
        elif is_due(held):
            try:
                self._updater.fetch(site, held, background=False)
            except ReadError as error:
                with self.store.editing(site) as editor:
                    editor.note_failure(error.cause)

    def _fetch(self, site: str, background: bool) -> None:
        try:
            self._updater.fetch(site, None, background)
        except ReadError as error:
            parent = registered_domain(site)
            if error.status is not Status.NO_POLICY or parent == site or ":" in site:
                raise
            with suppress(ReadError):
                self.warm(parent) if background else self.load_site(parent)
            if not self.holds(parent):
                raise
            self._fall_back(site, parent)

    def _fall_back(self, site: str, parent: str) -> None:
        with self.store.editing(site) as editor:
            if not any(version.site == site for version in self.store.current(site)):
                editor.fall_back(parent)

    def _recall_failure(self, key: str) -> None:
        if failure := self._failures.get(key):
            raise ReadError(*failure)

    def _assemble(self, held: StoredSite) -> Policy:
        documents = [x for version in held.versions if (x := self.store.document(version))]
        if len(documents) < len(held.versions):
            raise _Replaced
        main, home = held.versions[0], self.store.home(held.site)
        return Policy(
            held.site,
            documents,
            footers=[*filter(None, [home]), self.store.page(main)],
            unread=held.unread,
            covered=held.addresses if main.origin is Origin.IMPORTED else (),
            failure=held.failure,
        )


class _Replaced(Exception):
    """The site changed between two reads of the store."""
