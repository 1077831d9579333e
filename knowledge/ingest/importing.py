"""Store an archive's recordings of one policy. They are screened now, and analysed when needed."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from knowledge.acquire.archives.open_terms import Recording, Service
from knowledge.acquire.checks import COLLAPSED, SMALLEST, has_shrunk
from knowledge.document.formats import Format
from knowledge.document.language import language_in
from knowledge.document.page import Page, check_size
from knowledge.document.text import PolicyPage
from knowledge.editions import ANYONE, Edition, edition_key, suitability
from knowledge.errors import Cause, ReadError, Status, cause
from knowledge.policy import Origin
from knowledge.store.editing import SiteEditor
from knowledge.store.policies import PolicyStore
from knowledge.store.stored_site import Version

MOST_TRIED = 5


class ImportOutcome(StrEnum):
    STORED = "stored"
    UNCHANGED = "unchanged"
    KEPT = "kept"  # the store's own copy is newer or better


@dataclass(frozen=True)
class Imported:
    """What an import did. `broken` is why the last recording was passed over, if it was."""

    outcome: ImportOutcome
    recording: Recording
    broken: Cause | None


def import_service(store: PolicyStore, site: str, service: Service, *, history: bool) -> Imported:
    """Store a service's last sound recording, and with `history` its earlier ones too.

    It is one transaction, so an import can stop anywhere. Raises ReadError if none is sound.
    """
    stored = [site, *(further.key for further in store.editions.of(site))]
    held = {key: versions for key in stored if (versions := store.own_versions(key))}
    pages = {version: store.page(version) for versions in held.values() for version in versions}
    passed = {page.content: version.edition.language for version, page in pages.items()}
    recording, page, language, broken = _last_sound(service, passed)
    edition = Edition.of(service.regions, language)
    key = _key_for(site, held, edition, service)
    current = held.get(key, [])
    displaces = key == site and bool(current) and _gives_way(current[0], edition)
    outcome = _outcome([] if displaces else current, pages, recording, page)
    others = []
    for other in service.recordings if history else ():
        with suppress(ReadError):
            others.append((other, _page(service, other)))
    with store.editing(key) as editor:
        if outcome is ImportOutcome.STORED and current != store.own_versions(key):
            outcome = ImportOutcome.KEPT  # it was fetched or added meanwhile
        elif displaces:
            editor.set_aside(current)
        if current and not displaces:
            editor.mark_recordings(edition)
        editor.declare(service.name, service.addresses)
        for other, old in others:
            _record(editor, other, old, edition, screened=other is recording)
        if outcome is ImportOutcome.STORED:
            editor.set_current([_record(editor, recording, page, edition, screened=True)])
            editor.note_success(unread=None)
    return Imported(outcome, recording, broken)


def _key_for(
    site: str, held: Mapping[str, list[Version]], edition: Edition, service: Service
) -> str:
    """Return where a recording belongs: with the same edition, as the default, or beside it."""
    if site not in held:
        return site
    default = held[site][0]
    if default.origin is Origin.ADDED or _gives_way(default, edition):
        return site
    if not default.edition.differs_from(edition) and (
        default.edition.regions or not edition.regions or _is_of(default, service)
    ):
        return site
    for key, (main, *_) in held.items():
        if main.edition.regions and edition.regions and not main.edition.differs_from(edition):
            return key
    return edition_key(site, edition)


def _is_of(unmarked: Version, service: Service) -> bool:
    """Return whether a copy that names no region is of the policy that this collection records."""
    if unmarked.origin is Origin.IMPORTED and unmarked.dated:
        return any(recording.time == unmarked.fetched_at for recording in service.recordings)
    return unmarked.url == service.addresses[0]


def _gives_way(default: Version, edition: Edition) -> bool:
    """Return whether a recorded default should make room for a US or English edition."""
    is_better = suitability(edition, ANYONE) > suitability(default.edition, ANYONE)
    return default.origin is Origin.IMPORTED and is_better and edition.differs_from(default.edition)


def _record(
    editor: SiteEditor, recording: Recording, page: Page, edition: Edition, *, screened: bool
) -> int:
    return editor.save_recording(
        page, edition, dated=recording.dated, technical=recording.technical, screened=screened
    )


def _page(service: Service, recording: Recording) -> Page:
    content = recording.read()
    check_size(len(content))
    return Page(service.addresses[0], content, Format.MARKDOWN, None, recording.time)


def _last_sound(
    service: Service, passed: Mapping[bytes, str]
) -> tuple[Recording, Page, str, Cause | None]:
    """Return the last sound recording, its page and language, and why any later one isn't.

    `passed` has the language of each text that is stored, and so needs no screening.
    """
    failure = None
    for number in list(reversed(range(len(service.recordings))))[:MOST_TRIED]:
        recording = service.recordings[number]
        try:
            page = _page(service, recording)
            before = service.recordings[number - 1] if number else None
            language = passed.get(page.content) or _screen(page, recording, before)
            return recording, page, language, failure.cause if failure else None
        except ReadError as error:
            failure = failure or error
    raise failure or ReadError(Status.UNREADABLE, cause("ingest.no_recording"))


def _screen(page: Page, recording: Recording, before: Recording | None) -> str:
    """Return the language of a sound recording. Raises ReadError for any other."""
    size = len(page.content)
    if size < SMALLEST:
        raise ReadError(Status.UNREADABLE, cause("ingest.tiny_recording", size=size))
    if before and not recording.technical and size < COLLAPSED * len(before.read()):
        raise ReadError(Status.UNREADABLE, cause("ingest.collapsed_recording"))
    return language_in(PolicyPage.from_page(page).screened().sentences)


def _outcome(
    current: list[Version], pages: Mapping[Version, Page], recording: Recording, page: Page
) -> ImportOutcome:
    if not current:
        return ImportOutcome.STORED
    main, old = current[0], pages[current[0]]
    if len(current) > 1 or main.origin is Origin.ADDED:
        return ImportOutcome.KEPT
    if main.origin is Origin.IMPORTED and (old.url, old.content) == (page.url, page.content):
        redated = recording.dated and (not main.dated or page.fetched_at > main.fetched_at)
        return ImportOutcome.STORED if redated else ImportOutcome.UNCHANGED
    # An undated recording may be of any age, so it can follow only another such.
    if main.dated and not (recording.dated and page.fetched_at >= main.as_of):
        return ImportOutcome.KEPT
    if main.origin is Origin.FETCHED and old.url != page.url:
        return ImportOutcome.KEPT  # what the site itself links to beats an archive's choice
    if main.origin is Origin.FETCHED or not recording.technical:
        try:
            if has_shrunk([PolicyPage.from_page(old)], [PolicyPage.from_page(page)]):
                return ImportOutcome.KEPT
        except ReadError:
            return ImportOutcome.KEPT
    return ImportOutcome.STORED
