"""The way in to `knowledge`: read a policy once, and hand it out as often as it is asked for."""

import threading
import time
from collections import OrderedDict
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from weakref import WeakValueDictionary

from knowledge.acquire.fetch import Visit
from knowledge.acquire.files import read_file
from knowledge.acquire.finder import PolicyPage, find_policy, with_supplements
from knowledge.acquire.sites import registered_domain
from knowledge.analysis.pipeline import analyse, models_version
from knowledge.document.sentences import sentences_of
from knowledge.errors import ReadError, Status
from knowledge.models.encoder import Encoder
from knowledge.policy import AnalysedDocument, Policy, base_of
from knowledge.store.policies import PolicyStore, Version

POLICIES_IN_MEMORY = 16
ADDRESS_SECONDS = 15 * 60


class Library:
    """Safe to share between threads. The `read` methods are slow, and raise ReadError."""

    def __init__(
        self, store: PolicyStore, encoder: Encoder, allowed_hosts: Collection[str]
    ) -> None:
        self.store = store
        self.encoder = encoder
        self._allowed_hosts = allowed_hosts
        self._load = lru_cache(POLICIES_IN_MEMORY)(self._assemble)
        self._addresses: OrderedDict[str, tuple[float, Policy]] = OrderedDict()
        self._site_locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def holds(self, site: str) -> bool:
        return bool(self.store.current(site))

    def ready(self, site: str) -> Policy | None:
        """The stored policy, if it needs no fetching or encoding."""
        versions = self.store.current(site)
        fresh = versions and all(x.models_version == models_version() for x in versions)
        return self._load(versions) if fresh else None

    def read_site(self, site: str) -> Policy:
        """The stored policy, analysed again if the models changed. Fetches if there is none."""
        with self._lock:
            lock = self._site_locks.setdefault(site, threading.Lock())
        with lock:  # many askers of one new site cause one fetch
            if not self.holds(site):
                self._fetch(site)
            for version in self.store.current(site):
                if version.models_version != models_version():
                    self._rebuild(version)
            return self._load(self.store.current(site))

    def ready_address(self, url: str) -> Policy | None:
        with self._lock:
            expires, policy = self._addresses.get(url, (0, None))
        return policy if time.monotonic() < expires else None

    def read_address(self, url: str) -> Policy:
        """Never stored: anyone can put a page on a big site, and it must not speak for it."""
        visit = Visit(self._allowed_hosts)
        pages = with_supplements(PolicyPage.of(visit.fetch(url)), visit)
        policy = Policy(None, [self._analyse(page, None) for page in pages])
        with self._lock:
            self._addresses[url] = (time.monotonic() + ADDRESS_SECONDS, policy)
            if len(self._addresses) > POLICIES_IN_MEMORY:
                self._addresses.popitem(last=False)
        return policy

    def read_file(self, path: Path, site: str | None) -> Policy:
        """Not stored: see `add`."""
        return Policy(None, [self._analyse(PolicyPage.of(read_file(path)), site)])

    def add(self, path: Path, site: str, replace: bool = False) -> None:
        """Store a file as a document of `site`: a new version, if one has the file's name."""
        self._save(site, [PolicyPage.of(read_file(path))], replace)

    def _fetch(self, site: str) -> None:
        try:
            self._save(site, find_policy(site, Visit(self._allowed_hosts)), replace=True)
        except ReadError as error:
            parent = registered_domain(site)
            if error.status is not Status.NO_POLICY or parent == site or ":" in site:
                raise
            try:
                self.read_site(parent)
            except ReadError:
                raise error from None
            self.store.fall_back(site, parent)

    def _save(self, site: str, pages: list[PolicyPage], replace: bool) -> None:
        documents = [(found.page, self._analyse(found, site)) for found in pages]
        self.store.save(site, documents, models_version(), replace)

    def _rebuild(self, version: Version) -> None:
        """Skips screening: a policy that was stored once stays readable in every release."""
        page = self.store.page(version)
        document = page.parse()
        rebuilt = self._analyse(
            PolicyPage(page, document.title, sentences_of(document)), version.site
        )
        self.store.restamp(version, rebuilt, models_version())

    def _analyse(self, found: PolicyPage, site: str | None) -> AnalysedDocument:
        vectors = self.encoder.encode([sentence.text for sentence in found.sentences])
        base = base_of(found.page.url, site)
        analysis = analyse(found.title, found.sentences, vectors, base)
        return AnalysedDocument(found.page.url, base, found.page.fetched_at, analysis, vectors)

    def _assemble(self, versions: tuple[Version, ...]) -> Policy:
        return Policy(versions[0].site, [self.store.document(version) for version in versions])
