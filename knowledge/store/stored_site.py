"""What the store holds for a site, without the bytes. Cheap to load, and fit to key a cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from knowledge.errors import Cause
from knowledge.policy import Origin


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


@dataclass(frozen=True)
class HistoryEntry:
    """One version in a history. `since` is when it was first fetched or recorded."""

    version: Version
    since: datetime
    sha256: str
    format: str
    current: bool

    @property
    def form(self) -> tuple[bool, str]:
        """How its text was extracted. Between two forms, that alone would pass for a change."""
        return self.version.origin is Origin.IMPORTED, self.format


def version_from(row: Sequence[Any]) -> Version:
    """Build a Version from a row that has a column for each field, in their order."""
    number, site, url, origin, fetched_at, dated, technical, screened, stamp = row
    flags = bool(dated), bool(technical), bool(screened)
    return Version(
        number, site, url, Origin(origin), datetime.fromisoformat(fetched_at), *flags, stamp
    )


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

    @property
    def from_the_web(self) -> list[Version]:
        """The versions that were fetched or imported, and so can be refreshed."""
        return [version for version in self.versions if version.origin is not Origin.ADDED]
