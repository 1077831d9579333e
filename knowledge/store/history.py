"""Read-only queries on the past versions of a site's documents."""

from dataclasses import dataclass
from datetime import datetime

from knowledge.policy import Origin
from knowledge.store.database import Connections
from knowledge.store.holdings import Version


@dataclass(frozen=True)
class Entry:
    """`since` is when the version was first read or recorded. If `current`, it answers."""

    version: Version
    since: datetime
    sha256: str
    format: str
    current: bool

    @property
    def form(self) -> tuple[bool, str]:
        """Texts of two forms differ in how they were extracted, which would pass for changes."""
        return self.version.origin is Origin.IMPORTED, self.format


class History:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections

    def entries(self, site: str) -> list[Entry]:
        """Every version of every document, the latest first. None is stamped with an analysis."""
        query = """
            select versions.*, url, documents.version is versions.id as answers
            from documents join versions on document = documents.id
            where site = ? order by first_fetched_at desc, versions.id desc"""
        with self._connections.reading() as db:
            rows = list(db.query(query, [site]))
        return [
            Entry(
                Version(
                    row["id"],
                    site,
                    row["url"],
                    Origin(row["origin"]),
                    datetime.fromisoformat(row["fetched_at"]),
                    bool(row["dated"]),
                    bool(row["technical"]),
                    bool(row["screened"]),
                    None,
                ),
                datetime.fromisoformat(row["first_fetched_at"]),
                row["sha256"],
                row["format"],
                bool(row["answers"]),
            )
            for row in rows
        ]
