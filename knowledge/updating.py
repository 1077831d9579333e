"""Bring one site's stored policy up to date: with the web, with a file, or with the models."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from knowledge.acquire.fetch import Fetcher, Visit
from knowledge.acquire.finder import find_policy, read_policy_at
from knowledge.acquire.footer import footer_choices
from knowledge.acquire.page import Page
from knowledge.acquire.reading import PolicyPage
from knowledge.analysis.pipeline import models_version
from knowledge.analysis.scope import name_of
from knowledge.document.formats import Format
from knowledge.errors import ReadError, Status
from knowledge.freshness import check_replacement
from knowledge.models.encoder import Encoder
from knowledge.policy import NO_HOST, AnalysedDocument, Origin
from knowledge.reading import analyse_page
from knowledge.store.holdings import Holding, Version
from knowledge.store.policies import PolicyStore


@dataclass(frozen=True)
class Copy:
    """One fetched document, and the form that it came in."""

    format: Format
    document: AnalysedDocument


# Sees a site's new documents before they are stored, and may be slow. Whatever it returns is
# called with their versions, inside the transaction that stores them.
Observer = Callable[[str, Sequence[Copy]], Callable[[Sequence[int]], None] | None]


class Updater:
    """Each method does its slow work first and writes once, so a ReadError changes nothing."""

    def __init__(
        self, store: PolicyStore, encoder: Encoder, fetcher: Fetcher, observer: Observer | None
    ) -> None:
        self._store, self._encoder, self._fetcher = store, encoder, fetcher
        self._observer = observer

    def fetch(self, site: str, held: Holding | None, background: bool, force: bool = False) -> None:
        """`held` is the site's own. With `force`, even a much smaller policy replaces it."""
        kept = {x: self._store.page(x) for x in (held.from_the_web if held else ())}
        home = self._store.home(site)
        known = [*kept.values(), *filter(None, [home])]
        visit = self._fetcher.visit(background=background, known=known)
        old = _texts(list(kept.values()), held.unread) if held and not force else []
        pages = _first_sound(site, held.addresses if held else (), old, visit)
        analysed = {
            x.url: x
            for x in kept
            if x.origin is Origin.FETCHED and x.models_version == models_version()
        }
        read = [self._read(found, site, analysed.get(found.page.url)) for found in pages]
        copies = [Copy(page.format, document) for page, document in read]
        follow_up = self._observer(site, copies) if self._observer else None
        with self._store.editing(site) as editor:
            current = self._store.current(site)
            files = [x.id for x in current if x.site == site and x.origin is Origin.ADDED]
            if files and len(files) == len(current):
                return  # the operator added the policy during the visit
            versions = [editor.keep(page, Origin.FETCHED) for page, _ in read]
            for version, copy in zip(versions, copies, strict=True):
                if version not in {x.id for x in analysed.values()} & {x.id for x in current}:
                    editor.stamp(version, copy.document, models_version())
            editor.answer_with(versions + files)
            # A home page that failed this once must not cost its footer's links.
            editor.note_visit(pages[0].home or home, pages[0].unread)
            if follow_up:
                follow_up(versions)

    def add(self, page: Page, site: str, alone: bool) -> None:
        """A file takes the place of one with its name. Unless it is `alone`, the others stay."""
        document = analyse_page(PolicyPage.of(page), site, self._encoder)
        with self._store.editing(site) as editor:
            current = [] if alone else self._store.current(site)
            versions = {x.url: x.id for x in current if x.site == site}
            if not versions:
                editor.note_visit(None, None)
            versions[page.url] = editor.keep(page, Origin.ADDED)
            editor.stamp(versions[page.url], document, models_version())
            editor.answer_with(list(versions.values()))

    def analyse(self, site: str) -> None:
        """Skips screening: only screened versions answer, and they must stay readable."""
        for version in self._store.current(site):
            if version.models_version != models_version():
                found = PolicyPage.stored(self._store.page(version))
                document = analyse_page(found, version.site, self._encoder)
                with self._store.editing(version.site) as editor:
                    editor.stamp(version.id, document, models_version())

    def _read(
        self, found: PolicyPage, site: str, before: Version | None
    ) -> tuple[Page, AnalysedDocument]:
        """Many pages have new bytes on every visit. If they say the same, the stored ones stand."""
        page, text = found.page, (name_of(found.title, found.sentences), found.sentences)
        document = self._store.document(before) if before else None
        if not (before and document) or text != (
            document.analysis.name,
            document.analysis.sentences,
        ):
            return page, analyse_page(found, site, self._encoder)
        old = self._store.page(before)
        if old.format is page.format is Format.HTML and footer_choices(old) == footer_choices(page):
            page = replace(page, content=old.content, charset=old.charset)
        return page, replace(document, fetched_at=page.fetched_at)


def _texts(pages: Sequence[Page], unread: tuple[str, ...] | None) -> list[PolicyPage]:
    with suppress(ReadError):  # a copy that this release can't read is not worth protecting
        return [replace(PolicyPage.stored(page), unread=unread or ()) for page in pages]
    return []


def _first_sound(
    site: str, addresses: Sequence[str], old: Sequence[PolicyPage], visit: Visit
) -> list[PolicyPage]:
    """The site's own link comes first: an archive's address may be that of a past edition."""
    try:
        if site.endswith(NO_HOST):
            raise ReadError(Status.UNREACHABLE, f"{site} is not a name on the internet")
        pages = find_policy(site, visit)
        if addresses:  # the site may link another region's policy, which can be much shorter
            check_replacement(old, pages)
    except ReadError:
        if not (addresses := addresses or [found.page.url for found in old[:1]]):
            raise
        pages = _read_all(addresses, visit)
    check_replacement(old, pages)
    return pages


def _read_all(addresses: Sequence[str], visit: Visit) -> list[PolicyPage]:
    """An archive may combine a policy from several pages."""
    parts = {x.page.url: x for x in read_policy_at(addresses[0], visit)}
    for url in addresses[1:]:
        page = visit.fetch(url)
        if page.url not in parts:
            parts[page.url] = PolicyPage.of(page)
    return list(parts.values())
