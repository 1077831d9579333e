"""Sites, their documents, each document's versions, and what was derived from them."""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from knowledge.analysis.findings import FooterLink
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.models.encoder import unpacked
from knowledge.policy import AnalysedDocument
from knowledge.sites import base_of
from knowledge.store.database import Connections, as_cause, as_time
from knowledge.store.editing import ANALYSIS, FOOTER, SiteEditor
from knowledge.store.history import History
from knowledge.store.leases import Leases
from knowledge.store.stored_site import StoredSite, Version, version_from

VERSIONS = """
    select versions.id, site, url, origin, fetched_at, dated, technical, screened, models_version
    from documents
    join versions on document = documents.id
    left join analyses on analyses.version = versions.id"""


class PolicyStore:
    """Reads the stored policies. Safe to share between threads, and between processes."""

    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self.history = History(connections)
        self.leases = Leases(connections)
        self._sites: tuple[object, frozenset[str]] = (None, frozenset())

    def sites(self) -> frozenset[str]:
        """Return every site: the same object until any process adds a site or a name."""
        query = "select (select max(id) from sites), (select max(id) from names)"
        with self._connections.reading() as db:
            newest = tuple(db.execute(query).fetchone())
            if newest != self._sites[0]:
                self._sites = newest, frozenset(x for (x,) in db.execute("select site from sites"))
        return self._sites[1]

    def names(self) -> dict[str, str]:
        """Return each imported name with its site, the latest last."""
        with self._connections.reading() as db:
            return dict(db.execute("select name, site from names order by id").fetchall())

    def stored_site(self, site: str) -> StoredSite | None:
        """Return what answers for `site`, which may be its parent's, or None if nothing does."""
        query = """
            select own.site, own.addresses, own.unread, own.failed_at, own.failure,
                asked.fell_back_at
            from sites as asked
            join sites as own on own.site = coalesce(asked.falls_back_to, asked.site)
            where asked.site = ?"""
        current = f"{VERSIONS} where site = ? and documents.version = versions.id"
        with self._connections.reading() as db:
            row = db.execute(query, [site]).fetchone()
            if not row:
                return None
            owner, addresses, unread, failed_at, failure, fell_back_at = row
            versions = tuple(map(version_from, db.execute(f"{current} order by position", [owner])))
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
        """Return the versions that answer for `site`, the main document's first."""
        stored = self.stored_site(site)
        return stored.versions if stored else ()

    def versions_of(self, site: str, url: str) -> list[Version]:
        """Return every version of one document, oldest first."""
        query = f"{VERSIONS} where site = ? and url = ? order by first_fetched_at, versions.id"
        with self._connections.reading() as db:
            return [version_from(row) for row in db.execute(query, [site, url])]

    def version(self, number: int) -> Version:
        with self._connections.reading() as db:
            return version_from(
                db.execute(f"{VERSIONS} where versions.id = ?", [number]).fetchone()
            )

    def unanalysed(self, models_version: str) -> list[str]:
        """Return the sites with a current version that these models haven't analysed."""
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

    def home_footer(self, site: str) -> list[FooterLink]:
        """Return the opt-outs in the footer of the site's home page."""
        with self._connections.reading() as db:
            row = db.execute("select footer from homes where site = ?", [site]).fetchone()
        return FOOTER.validate_json(row[0]) if row else []

    def document(self, version: Version) -> AnalysedDocument | None:
        """Return the analysed document, or None if its analysis is missing or was replaced."""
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
        """Make this thread's writes one transaction, whichever tables they go to."""
        with self._connections.writing():
            yield

    @contextmanager
    def editing(self, site: str) -> Iterator[SiteEditor]:
        """Edit a site in one transaction, which this thread's queries join. Keep it short."""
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
