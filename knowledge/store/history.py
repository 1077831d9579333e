"""Read-only queries on the past versions of a site's documents."""

from dataclasses import dataclass
from datetime import datetime

from knowledge.policy import Origin
from knowledge.store.database import Connections
from knowledge.store.stored_site import Version, version_from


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


class History:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections

    def entries(self, site: str) -> list[HistoryEntry]:
        """Return every version of every document, the latest first, with no `models_version`."""
        query = """
            select versions.id, site, url, origin, fetched_at, dated, technical, screened, null,
                first_fetched_at, sha256, format, documents.version is versions.id
            from documents join versions on document = documents.id
            where site = ? order by first_fetched_at desc, versions.id desc"""
        with self._connections.reading() as db:
            rows = db.execute(query, [site]).fetchall()
        return [
            HistoryEntry(
                version_from(row), datetime.fromisoformat(since), sha256, format, bool(current)
            )
            for *row, since, sha256, format, current in rows
        ]
