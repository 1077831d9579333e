"""Sites, their documents, each document's versions, and what was derived from them."""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from typing import Any

from knowledge.analysis.findings import FooterLink
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.editions import site_in
from knowledge.models.encoder import unpacked
from knowledge.policy import AnalysedDocument
from knowledge.sites import base_of
from knowledge.store.candidates import CandidateStore
from knowledge.store.database import Connections, Tables, as_cause, as_time
from knowledge.store.editing import ANALYSIS, FOOTER, SiteEditor
from knowledge.store.editions import EditionStore
from knowledge.store.stored_site import HistoryEntry, StoredSite, Version, version_from
from knowledge.store.verdicts import VerdictStore

VERSION_COLUMNS = """
    versions.id, site, url, origin, fetched_at, dated, technical, screened, models_version, edition,
    archived_at"""
VERSION_TABLES = """
    documents join versions on document = documents.id
    left join analyses on analyses.version = versions.id"""
VERSIONS = f"select {VERSION_COLUMNS} from {VERSION_TABLES}"


class PolicyStore(Tables):
    """Reads the stored policies. Safe to share between threads, and between processes."""

    def __init__(self, connections: Connections) -> None:
        super().__init__(connections)
        self.editions = EditionStore(connections)
        self.candidates = CandidateStore(connections)
        self.verdicts = VerdictStore(connections)
        self._sites: tuple[object, frozenset[str]] = (None, frozenset())

    def sites(self) -> frozenset[str]:
        """Return every site but no key: the same object until any process adds a site or name."""
        [newest] = self._db.rows("select (select max(id) from sites), (select max(id) from names)")
        if newest != self._sites[0]:
            rows = self._db.rows("select site from sites where site not like '%#%'")
            self._sites = newest, frozenset(site for (site,) in rows)
        return self._sites[1]

    def names(self) -> dict[str, str]:
        """Return each imported name with its site, the latest last."""
        return dict(self._db.rows("select name, site from names order by id"))

    def stored_site(self, site: str) -> StoredSite | None:
        """Return what answers for `site`, which may be its parent's, or None if nothing does."""
        query = """
            select own.site, own.addresses, own.unread, own.failed_at, own.failure,
                asked.fell_back_at
            from sites as asked
            join sites as own on own.site = coalesce(asked.falls_back_to, asked.site)
            where asked.site = ?"""
        current = f"{VERSIONS} where site = ? and documents.version = versions.id"
        rows = self._db.rows(query, [site])
        if not rows:
            return None
        owner, addresses, unread, failed_at, failure, fell_back_at = rows[0]
        versions = tuple(map(version_from, self._db.rows(f"{current} order by position", [owner])))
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
            self.candidates.of(owner),
        )

    def current(self, site: str) -> tuple[Version, ...]:
        """Return the versions that answer for `site`, the main document's first."""
        stored = self.stored_site(site)
        return stored.versions if stored else ()

    def own_versions(self, site: str) -> list[Version]:
        """Return the site's current versions, which are none if it answers with its parent's."""
        return [version for version in self.current(site) if version.site == site]

    def history(self, site: str) -> list[HistoryEntry]:
        """Return every version of every document, the latest first."""
        query = f"""
            select {VERSION_COLUMNS}, first_fetched_at, sha256, format,
                documents.version is versions.id
            from {VERSION_TABLES}
            where site = ? order by first_fetched_at desc, versions.id desc"""
        return [
            HistoryEntry(
                version_from(row), datetime.fromisoformat(since), sha256, format, bool(current)
            )
            for *row, since, sha256, format, current in self._db.rows(query, [site])
        ]

    def version(self, number: int) -> Version:
        return version_from(self._db.rows(f"{VERSIONS} where versions.id = ?", [number])[0])

    def unanalysed(self, models_version: str) -> list[str]:
        """Return the sites with a current version that these models haven't analysed."""
        query = """
            select distinct site from documents left join analyses using (version)
            where version is not null and models_version is not ?"""
        return [site for (site,) in self._db.rows(query, [models_version])]

    def page(self, version: Version) -> Page:
        query = "select * from versions join contents using (sha256) where id = ?"
        with self._db.reading() as db:
            return _page(version.url, next(db.query(query, [version.id])))

    def home(self, site: str) -> Page | None:
        with self._db.reading() as db:
            rows = list(db.query("select * from homes where site = ?", [site]))
        return _page(rows[0]["url"], rows[0]) if rows else None

    def home_footer(self, site: str) -> list[FooterLink]:
        """Return the opt-outs in the footer of the site's home page."""
        footer = self._db.value("select footer from homes where site = ?", [site])
        return FOOTER.validate_json(footer) if footer else []

    def document(self, version: Version) -> AnalysedDocument | None:
        """Return the analysed document, or None if its analysis is missing or was replaced."""
        query = "select analysis, vectors from analyses where version = ? and models_version = ?"
        rows = self._db.rows(query, [version.id, version.models_version])
        if not rows:
            return None
        analysis, vectors = rows[0]
        return AnalysedDocument(
            version.url,
            base_of(version.url, site_in(version.site)),
            version.fetched_at,
            ANALYSIS.validate_json(analysis),
            unpacked(vectors),
            version.origin,
            version.dated,
            version.edition,
            version.archived_at,
        )

    def transaction(self) -> AbstractContextManager[object]:
        """Make this thread's writes one transaction, whichever tables they go to."""
        return self._db.writing()

    @contextmanager
    def editing(self, site: str) -> Iterator[SiteEditor]:
        """Edit a site in one transaction, which this thread's queries join. Keep it short."""
        with self._db.writing() as db:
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
        as_time(row.get("archived_at")),
    )
