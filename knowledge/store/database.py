"""The SQLite file: opening it, migrating it, and a connection for each thread."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlite_utils import Database

from knowledge.errors import SetupError
from knowledge.store.migrations import migrations

BUSY_SECONDS = 30
DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
FIRST_SECURE = 3  # a database with fewer migrations may have deleted rows in its free pages


def current_format() -> int:
    return len(migrations.pending(Database(memory=True, execute_plugins=False)))


class Connections:
    """Any failure of the file itself is raised as a SetupError that names it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._local = threading.local()
        with self.reading() as db:
            outdated = migrations.pending(db)
            applied = migrations.applied(db)
        if len(applied) > current_format():
            raise SetupError(
                f"The database {path} was written by a later release. Upgrade Fineprint, "
                "or set FINEPRINT_HOME to another folder."
            )
        if outdated:
            with self.writing() as db:
                migrations.apply(db)
        if 0 < len(applied) < FIRST_SECURE:
            with self.reading() as db, suppress(sqlite3.OperationalError):  # as on a full disk
                db.vacuum()

    @contextmanager
    def reading(self) -> Iterator[Database]:
        try:
            if not hasattr(self._local, "db"):
                self._local.db = self._connect()
            yield self._local.db
        except (sqlite3.DatabaseError, OSError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in DAMAGED:
                raise SetupError(
                    f"The database {self._path} is damaged: {error}. It is left as it is. Bring "
                    "back a backup with `fineprint restore`, or set FINEPRINT_HOME to another "
                    "folder to start afresh."
                ) from error
            raise SetupError(
                f"The database {self._path} can't be used: {error}. Check that its folder is "
                "writable and has space, or set FINEPRINT_HOME to another folder."
            ) from error

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One transaction, or a part of the one that this thread has open."""
        with self.reading() as db:
            if db.conn.in_transaction:
                yield db
                return
            with db.conn:
                db.execute("begin immediate")  # a reader that upgrades can't wait for the lock
                with db.atomic():
                    yield db

    def scrub(self, tables: Sequence[str]) -> bool:
        """Leave no trace of the rows deleted from `tables`. False if a reader holds on to the log.

        secure_delete zeroes a deleted row, but not the stale copy that a page keeps of a row that
        once moved out of it. Emptying a table zeroes whole pages, if no trigger or key stops it.
        """
        triggers = "select name, sql from sqlite_master where type = 'trigger'"
        with self.reading() as db:
            db.execute("pragma foreign_keys = off")
            try:
                with self.writing():
                    for name, _ in (dropped := db.execute(triggers).fetchall()):
                        db.execute(f"drop trigger {name}")
                    for table in tables:
                        rows = db.execute(f"select * from {table} order by rowid").fetchall()
                        db.execute(f"delete from {table}")
                        marks = ", ".join("?" * len(db.table(table).columns))
                        db.conn.executemany(f"insert into {table} values ({marks})", rows)
                    for _, definition in dropped:
                        db.execute(definition)
            finally:
                db.execute("pragma foreign_keys = on")
            return not db.execute("pragma wal_checkpoint(truncate)").fetchone()[0]

    def _connect(self) -> Database:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        db = Database(sqlite3.connect(self._path, timeout=BUSY_SECONDS), execute_plugins=False)
        db.enable_wal()
        db.execute("pragma cache_size = -512")  # kB, for each thread; the system caches the rest
        db.execute("pragma foreign_keys = on")
        db.execute("pragma secure_delete = on")
        return db


def as_text(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds")


def as_time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
