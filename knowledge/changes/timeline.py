"""The latest material change in a site's stored history."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from knowledge.acquire.checks import COLLAPSED, SMALLEST
from knowledge.changes.comparing import EncodeIn, compare_pages, remembering
from knowledge.changes.results import Comparison
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.editions import UNMARKED
from knowledge.errors import Busy, ReadError
from knowledge.models.encoder import Vectors
from knowledge.models.version import models_version
from knowledge.policy import Origin
from knowledge.store.policies import PolicyStore
from knowledge.store.stored_site import HistoryEntry

MOST_VERSIONS = 30  # of one document; each costs a parse
NEARLY = 0.7  # of the best share of words in common

Parse = Callable[[Page], PolicyPage]
Parsed = Callable[[HistoryEntry], PolicyPage | None]  # None if it can't be read


@dataclass(frozen=True)
class Text:
    entry: HistoryEntry
    found: PolicyPage


@dataclass(frozen=True)
class Update:
    old: Text
    new: Text
    comparison: Comparison


@dataclass(frozen=True)
class Timeline:
    """`update` is the latest that is material, if any is. `since` is how far back the search went,
    or None if no two versions could be compared.

    If it is `broken`, the history passes to another address or form, where a change wouldn't show.
    """

    update: Update | None
    since: datetime | None
    broken: bool


def timeline_of(
    store: PolicyStore, site: str, encode_in: EncodeIn, parse: Parse = PolicyPage.from_page
) -> Timeline:
    """Return the site's latest material change. Raises Busy if `parse` does."""

    @cache
    def parsed(entry: HistoryEntry) -> PolicyPage | None:
        try:
            return parse(store.page(entry.version))
        except Busy:  # which must not pass for a broken recording
            raise
        except ReadError:
            return None

    lines: dict[object, list[HistoryEntry]] = defaultdict(list)
    edition = next((version.edition for version in store.current(site)), UNMARKED)
    history = [x for x in store.history(site) if not x.version.edition.differs_from(edition)]
    main = _main_documents(store, site, history, parsed)
    for entry in history:
        line_key = "main" if entry in main else (entry.version.url, entry.form)
        lines[line_key].append(entry)
    remembered = cache(lambda code: remembering(encode_in(code), _vectors(store, site, code)))
    latest: Update | None = None
    compared = []
    for line in lines.values():
        for update in _updates(store, line, remembered, parsed):
            if latest and update.new.entry.since <= latest.new.entry.since:
                break
            compared.append(update.old.entry.since)
            if update.comparison.material:
                latest = update
                break
    ended = [line[0].since for line in lines.values() if not any(x.current for x in line)]
    broken = any(not latest or end >= latest.new.entry.since for end in ended)
    return Timeline(latest, min(compared, default=None), broken)


def _vectors(store: PolicyStore, site: str, language: str) -> dict[str, Vectors]:
    """Return the stored vectors of the site's current sentences, which its history mostly has."""
    analysed = (x for x in store.own_versions(site) if x.models_version == models_version())
    return {
        sentence.text: vector
        for document in map(store.document, analysed)
        if document and document.analysis.language == language
        for sentence, vector in zip(document.analysis.sentences, document.vectors, strict=True)
    }


def _main_documents(
    store: PolicyStore, site: str, history: Sequence[HistoryEntry], parsed: Parsed
) -> list[HistoryEntry]:
    """Return the pages or files that were the site's main document in turn, wherever they were.

    One may have replaced several at once. It then follows the latest of those most like it.
    """
    current = store.own_versions(site)
    others = {version.url for version in current[1:]}
    origins = {version.origin for version in current[:1]} - {Origin.IMPORTED}
    alike = [x for x in history if x.version.origin in origins and x.version.url not in others]
    line = [x for x in alike if x.current]

    @cache
    def words(entry: HistoryEntry) -> set[str]:
        sentences = found.sentences if (found := parsed(entry)) else []
        return {word for sentence in sentences for word in sentence.text.lower().split()}

    while 0 < len(line) < MOST_VERSIONS and (earlier := alike[alike.index(line[-1]) + 1 :]):
        if earlier[0].version.url != line[-1].version.url:
            own = words(line[-1])
            shared = {x: len(own & words(x)) / max(len(own | words(x)), 1) for x in earlier}
            earlier = [x for x in earlier if shared[x] >= NEARLY * max(shared.values())]
        line.append(earlier[0])
    return line


def _updates(
    store: PolicyStore, line: Sequence[HistoryEntry], encode_in: EncodeIn, parsed: Parsed
) -> Iterator[Update]:
    """Each sound version beside the one before it, the latest first.

    A version in which only the extraction changed is no update, but the next one starts from it.
    """
    new: Text | None = None
    for number, entry in enumerate(line[:MOST_VERSIONS] if len(line) > 1 else ()):
        found = parsed(entry)
        old = found and _sound(store, Text(entry, found), line[number + 1 : number + 2], new)
        if old and new:
            comparison = compare_pages(old.found, new.found, encode_in)
            if comparison.switch:
                old = None
            else:
                yield Update(old, new, comparison)
        new = None if entry.version.technical else old or new


def _sound(
    store: PolicyStore, text: Text, earlier: Sequence[HistoryEntry], later: Text | None
) -> Text | None:
    """Imported history was stored unscreened, so it is screened here."""
    version = text.entry.version
    if version.screened:
        return text
    beside = [store.page(x.version) for x in earlier if not version.technical]
    beside += [later.found.page] if later else []
    smallest = max([SMALLEST, *(COLLAPSED * len(x.content) for x in beside)])
    return text if len(text.found.page.content) >= smallest and not text.found.refusal() else None
