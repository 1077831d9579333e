"""Sites, their documents, each document's versions, and what was derived from them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from pydantic import TypeAdapter
from sqlite_utils import Database

from knowledge.acquire.page import Page
from knowledge.analysis.findings import Analysis
from knowledge.document.formats import Format
from knowledge.models.encoder import DIMENSIONS, Vectors
from knowledge.policy import AnalysedDocument, base_of
from knowledge.store.database import Connections

ANALYSIS = TypeAdapter(Analysis)


@dataclass(frozen=True)
class Version:
    """The current version of one document. `models_version` stamps its analysis, if it has one."""

    id: int
    site: str
    url: str
    fetched_at: str
    models_version: str | None


class PolicyStore:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._sites: tuple[int | None, frozenset[str]] = (None, frozenset())

    def sites(self) -> frozenset[str]:
        """The same object until a site is added, by this process or another."""
        with self._connections.reading() as db:
            (newest,) = db.execute("select max(rowid) from sites").fetchone()
            if newest != self._sites[0]:
                self._sites = newest, frozenset(x for (x,) in db.execute("select site from sites"))
        return self._sites[1]

    def current(self, site: str) -> tuple[Version, ...]:
        """The versions that answer for `site`, the main document's first."""
        query = """
            select versions.id, documents.site, url, fetched_at, models_version
            from sites
            join documents on documents.site = coalesce(falls_back_to, sites.site)
            join versions
                on versions.id = (select max(id) from versions where document = documents.id)
            left join analyses on analyses.version = versions.id
            where sites.site = ? and position is not null
            order by position"""
        with self._connections.reading() as db:
            return tuple(Version(*row) for row in db.execute(query, [site]))

    def page(self, version: Version) -> Page:
        with self._connections.reading() as db:
            row = db.table("versions").get(version.id)
        fetched_at = datetime.fromisoformat(row["fetched_at"])
        return Page(version.url, row["content"], Format(row["format"]), row["charset"], fetched_at)

    def document(self, version: Version) -> AnalysedDocument:
        with self._connections.reading() as db:
            row = db.table("analyses").get(version.id)
        vectors = np.frombuffer(row["vectors"], "<f2").astype(np.float32).reshape(-1, DIMENSIONS)
        fetched_at = datetime.fromisoformat(version.fetched_at)
        base, analysis = base_of(version.url, version.site), ANALYSIS.validate_json(row["analysis"])
        return AnalysedDocument(version.url, base, fetched_at, analysis, vectors)

    def save(
        self,
        site: str,
        documents: Sequence[tuple[Page, AnalysedDocument]],
        models_version: str,
        replace: bool,
    ) -> None:
        """With `replace`, the site's other documents stop answering, though they are kept."""
        with self._connections.writing() as db:
            db.table("sites").upsert({"site": site, "falls_back_to": None}, pk="site")
            if replace:
                db.execute("update documents set position = null where site = ?", [site])
            for page, document in documents:
                version = _version_id(db, _document_id(db, site, page.url), page)
                _save_analysis(db, version, document.analysis, document.vectors, models_version)

    def restamp(self, version: Version, document: AnalysedDocument, models_version: str) -> None:
        with self._connections.writing() as db:
            _save_analysis(db, version.id, document.analysis, document.vectors, models_version)

    def fall_back(self, site: str, parent: str) -> None:
        with self._connections.writing() as db:
            db.table("sites").upsert({"site": site, "falls_back_to": parent}, pk="site")


def _document_id(db: Database, site: str, url: str) -> int:
    query = """
        insert into documents (site, url, position)
        select :site, :url, coalesce(max(position) + 1, 0) from documents where site = :site
        on conflict (site, url) do update set position = coalesce(position, excluded.position)"""
    db.execute(query, {"site": site, "url": url})
    found = db.execute("select id from documents where site = ? and url = ?", [site, url])
    return int(found.fetchone()[0])


def _version_id(db: Database, document: int, page: Page) -> int:
    """Bytes that haven't changed make no new version."""
    digest, now = hashlib.sha256(page.content).hexdigest(), page.fetched_at.isoformat()
    query = "select id, sha256 from versions where document = ? order by id desc limit 1"
    latest = db.execute(query, [document]).fetchone()
    read = {"fetched_at": now, "format": page.format.value, "charset": page.charset}
    if latest and latest[1] == digest:
        db.table("versions").update(latest[0], read)
        return int(latest[0])
    new = {"document": document, "sha256": digest, "first_fetched_at": now, "content": page.content}
    return int(db.table("versions").insert(new | read).last_rowid or 0)


def _save_analysis(
    db: Database, version: int, analysis: Analysis, vectors: Vectors, stamp: str
) -> None:
    derived = ANALYSIS.dump_json(analysis, exclude_defaults=True).decode()
    db.execute(
        "insert or replace into analyses values (?, ?, ?, ?)",
        [version, stamp, derived, vectors.astype("<f2").tobytes()],
    )
