"""What the store holds for a site, without the bytes. Cheap to load, and fit to key a cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from knowledge.acquire.site.leads.locales import marks_of, regions_at
from knowledge.editions import Edition
from knowledge.errors import Cause
from knowledge.policy import Origin
from knowledge.regions import Region
from knowledge.store.candidates import Candidate
from knowledge.store.database import as_time


@dataclass(frozen=True)
class Version:
    """One version of a document. `models_version` is the stamp on its analysis, if it has one."""

    id: int
    site: str
    url: str
    origin: Origin
    fetched_at: datetime
    dated: bool
    technical: bool
    screened: bool
    models_version: str | None
    edition: Edition
    archived_at: datetime | None

    @property
    def as_of(self) -> datetime:
        """When the site is last known to have said this."""
        return self.archived_at or self.fetched_at


@dataclass(frozen=True)
class HistoryEntry:
    """One version in a history. `since` is when it was first fetched or recorded."""

    version: Version
    since: datetime
    sha256: str
    format: str
    current: bool

    @property
    def form(self) -> tuple[bool, str, tuple[Region, ...]]:
        """How its text was extracted. Between two forms, that alone would pass for a change.

        Each region's collection has its own way of extracting.
        """
        recorded = self.version.origin is Origin.IMPORTED
        return recorded, self.format, self.version.edition.regions if recorded else ()


def version_from(row: Sequence[Any]) -> Version:
    """Build a Version from a row that has a column for each field, in their order."""
    number, site, url, origin, fetched_at, dated, technical, screened, stamp, tag, archived = row
    flags = bool(dated), bool(technical), bool(screened)
    edition = Edition.from_tag(tag) if tag else _edition_at(url, Origin(origin))
    return Version(
        number,
        site,
        url,
        Origin(origin),
        datetime.fromisoformat(fetched_at),
        *flags,
        stamp,
        edition,
        as_time(archived),
    )


def _edition_at(url: str, origin: Origin) -> Edition:
    """Return the edition of a version that an earlier release stored, by its address."""
    if origin is Origin.ADDED:
        return Edition()
    return Edition(marks_of(url).edition.regions if origin is Origin.FETCHED else regions_at(url))


@dataclass(frozen=True)
class StoredSite:
    """A site's current `versions`, the main document's first, and its row in `sites`.

    migrations.py explains each column. For a subdomain that falls back, all but `fell_back_at` is
    its parent's.
    """

    site: str
    versions: tuple[Version, ...]
    addresses: tuple[str, ...]
    unread: tuple[str, ...] | None
    failed_at: datetime | None
    failure: Cause | None
    fell_back_at: datetime | None
    candidate: Candidate | None

    @property
    def from_the_web(self) -> list[Version]:
        """The versions that were fetched or imported, and so can be refreshed."""
        return [version for version in self.versions if version.origin is not Origin.ADDED]
