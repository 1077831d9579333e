"""Bring one site's stored policy up to date: with the web, with a file, or with the models."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from knowledge.clock import now
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.ingest.orders import Fulfil, Order, Read, Stored
from knowledge.ingest.process import analyse_page
from knowledge.models.encoder import Encoder, packed, unpacked
from knowledge.models.version import models_version
from knowledge.policy import AnalysedDocument, Origin, base_of
from knowledge.sites import NO_HOST
from knowledge.store.policies import PolicyStore
from knowledge.store.stored_site import StoredSite


@dataclass(frozen=True)
class FetchedDocument:
    """One fetched document, and the form that it came in."""

    format: Format
    document: AnalysedDocument


# Sees a site's new documents before they are stored, and may be slow. Whatever it returns is
# called with their versions, inside the transaction that stores them.
Observer = Callable[[str, Sequence[FetchedDocument]], Callable[[Sequence[int]], None] | None]


class Updater:
    """Each method does its slow work first and writes once, so a ReadError changes nothing."""

    def __init__(
        self, store: PolicyStore, encoder: Encoder, fulfil: Fulfil, observer: Observer | None
    ) -> None:
        self._store, self._encoder, self._fulfil = store, encoder, fulfil
        self._observer = observer

    def fetch(
        self, site: str, held: StoredSite | None, background: bool, force: bool = False
    ) -> None:
        """`held` is the site's own. With `force`, even a much smaller policy replaces it."""
        kept, home = held.from_the_web if held else [], self._store.home(site)
        analysed = {
            x: document
            for x in kept
            if x.origin is Origin.FETCHED and x.models_version == models_version()
            if (document := self._store.document(x))
        }
        stored = (
            Stored(self._store.page(x), packed(analysed[x].vectors) if x in analysed else None)
            for x in kept
        )
        addresses, unread = (held.addresses, held.unread or ()) if held else ((), ())
        order = Order(site, tuple(stored), home, addresses, unread, True, background, force)
        result, earlier = self._fulfil(order), {x.url: x for x in analysed.values()}
        copies = [
            FetchedDocument(x.page.format, _document(x, site, earlier)) for x in result.documents
        ]
        follow_up = self._observer(site, copies) if self._observer else None
        with self._store.editing(site) as editor:
            self._store.leases.release(site)
            current = self._store.current(site)
            files = [x.id for x in current if x.site == site and x.origin is Origin.ADDED]
            if files and len(files) == len(current):
                return  # the operator added the policy during the visit
            versions = [editor.keep(x.page, Origin.FETCHED) for x in result.documents]
            for version, copy in zip(versions, copies, strict=True):
                if version not in {x.id for x in analysed} & {x.id for x in current}:
                    editor.stamp(version, copy.document, models_version())
            editor.answer_with(versions + files)
            # A home page that failed this once must not cost its footer's links.
            editor.note_visit(result.home or home, result.unread)
            if follow_up:
                follow_up(versions)

    def add(self, page: Page, site: str, alone: bool) -> None:
        """A file takes the place of one with its name. Unless it is `alone`, the others stay."""
        document = analyse_page(PolicyPage.parse_and_screen(page), site, self._encoder)
        with self._store.editing(site) as editor:
            current = [] if alone else self._store.current(site)
            versions = {x.url: x.id for x in current if x.site == site}
            if not versions:
                editor.note_visit(None, None)
            versions[page.url] = editor.keep(page, Origin.ADDED)
            editor.stamp(versions[page.url], document, models_version())
            editor.answer_with(list(versions.values()))

    def analyse(self, site: str, background: bool) -> None:
        due = [x for x in self._store.current(site) if x.models_version != models_version()]
        if not due:
            return
        owner, stored = due[0].site, tuple(Stored(self._store.page(x)) for x in due)
        result = self._fulfil(Order(owner, stored, fetch=False, background=background))
        with self._store.editing(owner) as editor:
            self._store.leases.release(owner)
            for version, read in zip(due, result.documents, strict=True):
                editor.stamp(version.id, _document(read, owner, {}), models_version())


def _document(read: Read, site: str, earlier: Mapping[str, AnalysedDocument]) -> AnalysedDocument:
    url, time = read.page.url, read.page.fetched_at
    if not read.analysis:
        return replace(earlier[url], fetched_at=time)
    return AnalysedDocument(url, base_of(url, site), time, read.analysis, unpacked(read.vectors))


FRESH_FOR = timedelta(days=7)
RETRY_AFTER = timedelta(hours=1)


def is_stale(holding: StoredSite) -> bool:
    """Never for files that an operator added."""
    return any(not x.dated or now() - x.fetched_at > FRESH_FOR for x in holding.from_the_web)


def is_due(holding: StoredSite) -> bool:
    """Whether a question should wait for a refresh."""
    somewhere = bool(holding.addresses) or not holding.site.endswith(NO_HOST)
    resting = holding.failed_at is not None and now() - holding.failed_at < RETRY_AFTER
    return somewhere and not resting and is_stale(holding)


def may_have_its_own(holding: StoredSite) -> bool:
    """Whether it is time to look again at a subdomain that fell back to its parent."""
    return holding.fell_back_at is not None and now() - holding.fell_back_at > FRESH_FOR
