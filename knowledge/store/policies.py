"""Sites, their documents, each document's versions, and what was derived from them."""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.models.encoder import unpacked
from knowledge.policy import AnalysedDocument, base_of
from knowledge.store.database import Connections, as_cause, as_time
from knowledge.store.editing import ANALYSIS, SiteEditor
from knowledge.store.history import History
from knowledge.store.leases import Leases
from knowledge.store.stored_site import StoredSite, Version, version_from

VERSIONS = """
    select versions.id, site, url, origin, fetched_at, dated, technical, screened, models_version
    from documents
    join versions on document = documents.id
    left join analyses on analyses.version = versions.id"""


class PolicyStore:
    """Safe to share between threads, and to open from several processes."""

    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self.past = History(connections)
        self.leases = Leases(connections)
        self._sites: tuple[object, frozenset[str]] = (None, frozenset())

    def sites(self) -> frozenset[str]:
        """The same object until a site or a name is added, by this process or another."""
        query = "select (select max(id) from sites), (select max(id) from names)"
        with self._connections.reading() as db:
            newest = tuple(db.execute(query).fetchone())
            if newest != self._sites[0]:
                self._sites = newest, frozenset(x for (x,) in db.execute("select site from sites"))
        return self._sites[1]

    def names(self) -> dict[str, str]:
        """Each imported name with its site, the latest last."""
        with self._connections.reading() as db:
            return dict(db.execute("select name, site from names order by id").fetchall())

    def stored_site(self, site: str) -> StoredSite | None:
        query = """
            select own.site, own.addresses, own.unread, own.failed_at, own.failure,
                asked.fell_back_at
            from sites as asked
            join sites as own on own.site = coalesce(asked.falls_back_to, asked.site)
            where asked.site = ?"""
        answering = f"{VERSIONS} where site = ? and documents.version = versions.id"
        with self._connections.reading() as db:
            if not (row := db.execute(query, [site]).fetchone()):
                return None
            owner, addresses, unread, failed_at, failure, fell_back_at = row
            versions = tuple(
                map(version_from, db.execute(f"{answering} order by position", [owner]))
            )
        if not versions:
            return None
        return StoredSite(
            owner,
            versions,
            tuple(json.loads(addresses)),
            tuple(json.loads(unread)) if unread else None,
            as_time(failed_at),
            as_cause(failure),
            as_time(fell_back_at),
        )

    def current(self, site: str) -> tuple[Version, ...]:
        """The versions that answer for `site`, the main document's first."""
        holding = self.stored_site(site)
        return holding.versions if holding else ()

    def history(self, site: str, url: str) -> list[Version]:
        """Every version of one document, oldest first."""
        query = f"{VERSIONS} where site = ? and url = ? order by first_fetched_at, versions.id"
        with self._connections.reading() as db:
            return [version_from(row) for row in db.execute(query, [site, url])]

    def version(self, number: int) -> Version:
        with self._connections.reading() as db:
            return version_from(
                db.execute(f"{VERSIONS} where versions.id = ?", [number]).fetchone()
            )

    def unanalysed(self, models_version: str) -> list[str]:
        """The sites with an answering version that these models haven't analysed."""
        query = """
            select distinct site from documents left join analyses using (version)
            where version is not null and models_version is not ?"""
        with self._connections.reading() as db:
            return [site for (site,) in db.execute(query, [models_version])]

    def page(self, version: Version) -> Page:
        query = "select * from versions join contents using (sha256) where id = ?"
        with self._connections.reading() as db:
            return _page(version.url, next(db.query(query, [version.id])))

    def home(self, site: str) -> Page | None:
        with self._connections.reading() as db:
            rows = list(db.query("select * from homes where site = ?", [site]))
        return _page(rows[0]["url"], rows[0]) if rows else None

    def document(self, version: Version) -> AnalysedDocument | None:
        """None if it has no analysis, as when another has replaced it since `version` was read."""
        query = "select analysis, vectors from analyses where version = ? and models_version = ?"
        with self._connections.reading() as db:
            row = db.execute(query, [version.id, version.models_version]).fetchone()
        if not row:
            return None
        return AnalysedDocument(
            version.url,
            base_of(version.url, version.site),
            version.fetched_at,
            ANALYSIS.validate_json(row[0]),
            unpacked(row[1]),
            version.origin,
            version.dated,
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Joins this thread's writes to the watches and the outbox."""
        with self._connections.writing():
            yield

    @contextmanager
    def editing(self, site: str) -> Iterator[SiteEditor]:
        """One transaction, which this thread's reads and writes join. Keep slow work out of it."""
        with self._connections.writing() as db:
            yield SiteEditor(db, site)


def _page(url: str, row: Mapping[str, Any]) -> Page:
    return Page(
        url,
        zlib.decompress(row["zlib"]),
        Format(row["format"]),
        row["charset"],
        datetime.fromisoformat(row["fetched_at"]),
        row["etag"],
        row["last_modified"],
    )
