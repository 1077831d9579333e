"""Store an archive's recordings of one policy. They are screened now, and analysed when needed."""

from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from knowledge.acquire.archives.open_terms import Recording, Service
from knowledge.acquire.checks import COLLAPSED, SMALLEST, check_replacement
from knowledge.document.formats import Format
from knowledge.document.page import Page, check_size
from knowledge.document.text import PolicyPage
from knowledge.errors import Cause, ReadError, Status, cause
from knowledge.policy import Origin
from knowledge.store.editing import SiteEditor
from knowledge.store.policies import PolicyStore
from knowledge.store.stored_site import Version

MOST_TRIED = 5


class Outcome(StrEnum):
    STORED = "stored"
    UNCHANGED = "unchanged"
    KEPT = "kept"  # the store's own copy is newer or better


@dataclass(frozen=True)
class Imported:
    """What an import did. `broken` is why the last recording was passed over, if it was."""

    outcome: Outcome
    recording: Recording
    broken: Cause | None


def import_service(store: PolicyStore, site: str, service: Service, *, history: bool) -> Imported:
    """Store a service's last sound recording, and with `history` its earlier ones too.

    It is one transaction, so an import can stop anywhere. Raises ReadError if none is sound.
    """
    current = store.own_versions(site)
    stored_pages = [store.page(version) for version in current]
    recording, page, broken = _last_sound(service, stored_pages)
    outcome = _outcome(current, stored_pages, recording, page)
    others = []
    for other in service.recordings if history else ():
        with suppress(ReadError):
            others.append((other, _page(service, other)))
    with store.editing(site) as editor:
        if outcome is Outcome.STORED and current != store.own_versions(site):
            outcome = Outcome.KEPT  # it was fetched or added meanwhile
        editor.declare(service.name, service.addresses)
        for other, old in others:
            _record(editor, other, old, screened=other is recording)
        if outcome is Outcome.STORED:
            editor.set_current([_record(editor, recording, page, screened=True)])
            editor.note_success(unread=None)
    return Imported(outcome, recording, broken)


def _record(editor: SiteEditor, recording: Recording, page: Page, *, screened: bool) -> int:
    return editor.save_recording(
        page, dated=recording.dated, technical=recording.technical, screened=screened
    )


def _page(service: Service, recording: Recording) -> Page:
    content = recording.read()
    check_size(len(content))
    return Page(service.addresses[0], content, Format.MARKDOWN, None, recording.time)


def _last_sound(service: Service, stored_pages: list[Page]) -> tuple[Recording, Page, Cause | None]:
    failure = None
    for number in list(reversed(range(len(service.recordings))))[:MOST_TRIED]:
        recording = service.recordings[number]
        try:
            page = _page(service, recording)
            if not any(page.content == x.content for x in stored_pages):  # which passed already
                _screen(page, recording, service.recordings[number - 1] if number else None)
            return recording, page, failure.cause if failure else None
        except ReadError as error:
            failure = failure or error
    raise failure or ReadError(Status.UNREADABLE, cause("ingest.no_recording"))


def _screen(page: Page, recording: Recording, before: Recording | None) -> None:
    size = len(page.content)
    if size < SMALLEST:
        raise ReadError(Status.UNREADABLE, cause("ingest.tiny_recording", size=size))
    if before and not recording.technical and size < COLLAPSED * len(before.read()):
        raise ReadError(Status.UNREADABLE, cause("ingest.collapsed_recording"))
    PolicyPage.from_page(page).screened()


def _outcome(
    current: list[Version], stored_pages: list[Page], recording: Recording, page: Page
) -> Outcome:
    if not current:
        return Outcome.STORED
    main, old = current[0], stored_pages[0]
    if len(current) > 1 or main.origin is Origin.ADDED:
        return Outcome.KEPT
    if main.origin is Origin.IMPORTED and (old.url, old.content) == (page.url, page.content):
        redated = recording.dated and (not main.dated or page.fetched_at > main.fetched_at)
        return Outcome.STORED if redated else Outcome.UNCHANGED
    # An undated recording may be of any age, so it can follow only another such.
    if main.dated and not (recording.dated and page.fetched_at >= main.fetched_at):
        return Outcome.KEPT
    if main.origin is Origin.FETCHED and old.url != page.url:
        return Outcome.KEPT  # what the site itself links to beats an archive's choice
    if main.origin is Origin.FETCHED or not recording.technical:
        try:
            check_replacement([PolicyPage.from_page(old)], [PolicyPage.from_page(page)])
        except ReadError:
            return Outcome.KEPT
    return Outcome.STORED
