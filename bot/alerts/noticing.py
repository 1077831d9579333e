"""Decide whether a new reading of a watched site is news, and queue its alert if it is."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import cache

from bot.alerts.compose import alert_parts, pack
from bot.alerts.news import News, news_between
from bot.storage import Store
from bot.storage.watches import Edition
from knowledge.api.documents import PolicyPage
from knowledge.api.store import FetchedDocument
from knowledge.api.verdicts import Origin
from knowledge.api.workers import Encoder, analyse_page, models_version
from knowledge.clock import now
from knowledge.errors import ReadError

SETTLED = timedelta(days=14)  # a text that has been away this long is no side of a flip
MOST_EDITIONS = 6


class ChangeDetector:
    """The library's observer, so it sees every refresh, whoever caused it.

    A site's editions are the texts that it has served lately. One for each region is what its
    watchers know. The outdated ones are kept so that a return to one raises no second alert.
    """

    def __init__(self, store: Store, encoder: Encoder) -> None:
        self._store, self._encoder = store, encoder

    def __call__(
        self, site: str, new: Sequence[FetchedDocument]
    ) -> Callable[[Sequence[int]], None] | None:
        watches = self._store.watches
        if (stored := watches.editions(site)) is None:
            return None
        known = [x for x in stored if _is_recent(x) or not x.outdated] or self._held(site)
        seen = Edition((), _digest(new), now())
        before, news = self._judge(known, seen.digest, new)
        others = [x for x in known if x is not before and x.digest != seen.digest]
        if before and news:
            others.insert(0, replace(before, seen_at=seen.seen_at, outdated=True))
        elif before:
            seen = replace(seen, outdated=before.outdated)
        said = news and alert_parts(self._store, site, news)

        def record(versions: Sequence[int]) -> None:
            if watches.editions(site) != stored:
                return  # another process got here first; what it missed shows at the next check
            editions = [replace(seen, versions=tuple(versions)), *others][:MOST_EDITIONS]
            watches.note_reading(site, editions, alerted=bool(said))
            if said:
                self._store.outbox.queue(site, *map(pack, said))

        return record

    def _judge(
        self, known: Sequence[Edition], digest: str, new: Sequence[FetchedDocument]
    ) -> tuple[Edition | None, News | None]:
        """The edition that `new` follows, if any, and what there is to tell."""

        @cache
        def since(edition: Edition) -> News | None:
            with suppress(ReadError):  # a copy that this release can't read is nothing to go by
                return news_between([self._recall(x) for x in edition.versions], new)
            return None

        told = [x for x in known if not x.outdated]
        flips = [x for x in known if x.outdated and any(map(_is_recent, told))]
        if same := next((x for x in [*told, *flips] if x.digest == digest), None):
            return same, None
        before = next((x for x in told if since(x) is not None), None)
        if not (before and since(before)):
            return before, None
        flip = next((x for x in flips if since(x) is not None and not since(x)), None)
        return (flip, None) if flip else (before, since(before))

    def _held(self, site: str) -> list[Edition]:
        """What a site was when its watch began. An archive's recording is of another form."""
        versions = tuple(x.id for x in self._store.own_versions(site) if x.origin is Origin.FETCHED)
        with suppress(ReadError):
            if copies := [self._recall(number) for number in versions]:
                return [Edition(versions, _digest(copies), now())]
        return []

    def _recall(self, number: int) -> FetchedDocument:
        """As today's models read it, so that an upgrade of ours is never a change of theirs."""
        version = self._store.version(number)
        page = self._store.page(version)
        kept = self._store.document(version) if version.models_version == models_version() else None
        document = kept or analyse_page(PolicyPage.from_page(page), version.site, self._encoder)
        return FetchedDocument(page.format, replace(document, edition=version.edition))


def _is_recent(edition: Edition) -> bool:
    return now() - edition.seen_at < SETTLED


def _digest(copies: Sequence[FetchedDocument]) -> str:
    words = [[x.in_context for x in copy.document.analysis.sentences] for copy in copies]
    return hashlib.sha256(ascii(words).encode()).hexdigest()
