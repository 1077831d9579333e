"""The changes that can be made to one site, inside a transaction."""

import hashlib
import json
import zlib
from collections.abc import Sequence

from pydantic import TypeAdapter
from sqlite_utils import Database

from knowledge.analysis.findings import Analysis, FooterLink
from knowledge.clock import now
from knowledge.document.page import Page
from knowledge.editions import UNMARKED, Edition, edition_key, site_in
from knowledge.errors import Cause
from knowledge.models.encoder import packed
from knowledge.policy import AnalysedDocument, Origin
from knowledge.store.database import as_json, as_text
from knowledge.store.stored_site import Version

ANALYSIS = TypeAdapter(Analysis)
FOOTER = TypeAdapter(list[FooterLink])


class SiteEditor:
    """Changes one site. It names versions by their IDs, and never deletes one."""

    def __init__(self, db: Database, site: str) -> None:
        self._db, self._site = db, site
        query = "insert into sites (site) select ? except select site from sites where site = ?"
        db.execute(query, [site, site])
        db.execute("delete from verdicts where site = ?", [site])

    def save_version(self, page: Page, origin: Origin, edition: Edition = UNMARKED) -> int:
        """Store a page, and return its version. Bytes that haven't changed make no new one."""
        document, digest = self._document_id(page.url), self._save_content(page)
        query = """
            select versions.id from documents join versions on versions.id = version
            where documents.id = ? and sha256 = ? and origin = ? and format = ? and charset is ?"""
        same = [document, digest, origin, page.format, page.charset]
        row = self._db.execute(query, same).fetchone()
        if not row:
            return self._insert(document, digest, page, origin, edition)
        self._db.table("versions").update(row[0], _version_columns(page, edition))
        return int(row[0])

    def save_recording(
        self,
        page: Page,
        edition: Edition = UNMARKED,
        *,
        dated: bool,
        technical: bool,
        screened: bool,
    ) -> int:
        """Store an archive's recording, once however often it is imported. Return its version."""
        document, digest = self._document_id(page.url), self._save_content(page)
        query = """
            select id from versions where document = ? and sha256 = ? and origin = ?
            and (not ? or (dated and first_fetched_at = ?)) order by first_fetched_at desc"""
        same = [document, digest, Origin.IMPORTED, dated, as_text(page.fetched_at)]
        row = self._db.execute(query, same).fetchone()
        if not row:
            flags = {"dated": dated, "technical": technical, "screened": screened}
            return self._insert(document, digest, page, Origin.IMPORTED, edition, **flags)
        self._db.execute("update versions set edition = ? where id = ?", [edition.tag, row[0]])
        if screened:
            self._db.execute("update versions set screened = 1 where id = ?", [row[0]])
        return int(row[0])

    def set_current(self, versions: Sequence[int]) -> None:
        """Make these the whole policy, in this order. The others lose only their analyses."""
        db, site = self._db, self._site
        db.execute("update documents set version = null, position = null where site = ?", [site])
        for position, version in enumerate(versions):
            query = """
                update documents set version = :version, position = :position
                where id = (select document from versions where id = :version)"""
            db.execute(query, {"version": version, "position": position})
        query = """
            delete from analyses where version in (
                select versions.id from documents join versions on document = documents.id
                where site = ? and documents.version is not versions.id)"""
        db.execute(query, [site])
        db.execute("delete from candidates where site = ?", [site])
        self._set(falls_back_to=None, fell_back_at=None)

    def mark_recordings(self, edition: Edition) -> None:
        """Note the edition of the recordings that an earlier release stored without one."""
        query = """
            update versions set edition = ? where edition is null and origin = ?
            and document in (select id from documents where site = ?)"""
        self._db.execute(query, [edition.tag, Origin.IMPORTED, self._site])

    def set_aside(self, current: Sequence[Version]) -> None:
        """Move the `current` versions and their edition's history to that edition's own key."""
        db, edition = self._db, current[0].edition
        other = SiteEditor(db, edition_key(self._site, edition))
        query = """
            select versions.id, url, edition from documents join versions on document = documents.id
            where site = ?"""
        ids = [version.id for version in current if version.origin is not Origin.ADDED]
        db.execute(
            "update documents set version = null, position = null where site = ?", [self._site]
        )
        for number, url, tag in db.execute(query, [self._site]).fetchall():
            if number in ids or tag == edition.tag:
                values = [other._document_id(url), edition.tag, number]
                db.execute("update versions set document = ?, edition = ? where id = ?", values)
        query = """
            select max(coalesce(archived_at, fetched_at)) from documents
            join versions on versions.id = version where site = ?"""
        if (db.execute(query, [other._site]).fetchone()[0] or "") <= as_text(current[0].as_of):
            other.set_current(ids)
            query = "select addresses, unread from sites where site = ?"
            addresses, unread = db.execute(query, [self._site]).fetchone()
            other._set(addresses=addresses, unread=unread)
        self._set(addresses="[]")
        self.save_home(None)

    def note_success(self, *, unread: Sequence[str] | None) -> None:
        """Clear any failure, and note the linked parts not fetched: None if none was tried."""
        listed = None if unread is None else json.dumps(unread)
        self._set(unread=listed, failed_at=None, failure=None)

    def save_home(self, home: Page | None, footer: Sequence[FooterLink] = ()) -> None:
        """Replace the site's home page and the opt-outs in its footer. None deletes them."""
        self._db.execute("delete from homes where site = ?", [self._site])
        if home:
            row = {"site": self._site, "url": home.url, "zlib": zlib.compress(home.content)}
            row["footer"] = FOOTER.dump_json(list(footer)).decode()
            self._db.table("homes").insert(row | _page_columns(home))

    def clear_failure(self) -> None:
        self._set(failed_at=None, failure=None)

    def note_failure(self, cause: Cause) -> None:
        self._set(failed_at=as_text(now()), failure=as_json(cause))

    def save_analysis(self, version: int, document: AnalysedDocument, models_version: str) -> None:
        analysis = ANALYSIS.dump_json(document.analysis, exclude_defaults=True).decode()
        self._db.execute(
            "insert or replace into analyses values (?, ?, ?, ?)",
            [version, models_version, analysis, packed(document.vectors)],
        )

    def declare(self, name: str, addresses: Sequence[str]) -> None:
        """Note what an archive calls this site, and where it says that the policy is."""
        self._set(addresses=json.dumps(addresses))
        query = """
            insert or replace into names (name, site)
            select ?, ? except select name, site from names"""
        self._db.execute(query, [name, site_in(self._site)])

    def fall_back(self, parent: str) -> None:
        """Answer for this subdomain with its parent's policy."""
        self._set(falls_back_to=parent, fell_back_at=as_text(now()))

    def _set(self, **columns: str | None) -> None:
        changes = ", ".join(f"{name} = ?" for name in columns)
        query = f"update sites set {changes} where site = ?"
        self._db.execute(query, [*columns.values(), self._site])

    def _document_id(self, url: str) -> int:
        key = [self._site, url]
        self._db.execute("insert or ignore into documents (site, url) values (?, ?)", key)
        found = self._db.execute("select id from documents where site = ? and url = ?", key)
        return int(found.fetchone()[0])

    def _save_content(self, page: Page) -> str:
        digest = hashlib.sha256(page.content).hexdigest()
        if not self._db.execute("select 1 from contents where sha256 = ?", [digest]).fetchone():
            compressed = zlib.compress(page.content)
            self._db.execute("insert into contents values (?, ?)", [digest, compressed])
        return digest

    def _insert(
        self,
        document: int,
        digest: str,
        page: Page,
        origin: Origin,
        edition: Edition,
        **flags: bool,
    ) -> int:
        row: dict[str, object] = {"document": document, "sha256": digest, "origin": origin.value}
        row["first_fetched_at"] = as_text(page.archived_at or page.fetched_at)
        row |= {**_version_columns(page, edition), **flags}
        query = f"insert into versions ({', '.join(row)}) values ({', '.join('?' * len(row))})"
        return int(self._db.execute(query, list(row.values())).lastrowid or 0)


def _version_columns(page: Page, edition: Edition) -> dict[str, str | None]:
    archived_at = as_text(page.archived_at) if page.archived_at else None
    return {**_page_columns(page), "edition": edition.tag, "archived_at": archived_at}


def _page_columns(page: Page) -> dict[str, str | None]:
    return {
        "format": page.format.value,
        "charset": page.charset,
        "fetched_at": as_text(page.fetched_at),
        "etag": page.etag,
        "last_modified": page.last_modified,
    }
