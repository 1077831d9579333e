"""The SQLite file: opening it, migrating it, and a connection for each thread."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from sqlite_utils import Database

from knowledge.errors import Cause, SetupError, Unwritable, cause
from knowledge.store.folder import create_private
from knowledge.store.migrations import CURRENT_FORMAT, format_of, migrations

BUSY_SECONDS = 30
DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
UNWRITABLE = (
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
)
NO_LOCKS = "win32-none" if os.name == "nt" else "unix-none"
CAUSE: TypeAdapter[Cause] = TypeAdapter(Cause)

Values = Sequence[object] | dict[str, Any]  # for a query's placeholders


class Connections:
    """Opens and migrates the database. Any failure of the file is raised as a SetupError.

    While its disk is full or read-only, it can be read, and only writing fails.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._migrated_copy: Database | None = None
        with self.reading() as db:
            if format_of(db) > CURRENT_FORMAT:
                raise SetupError(cause("store.later_release", path=str(path)))

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """Yield this thread's connection."""
        try:
            yield getattr(self._local, "db", None) or self._open()
        except (sqlite3.DatabaseError, OSError) as error:
            path, why = str(self.path), str(error)
            if _code_of(error) in DAMAGED:
                raise SetupError(cause("store.damaged", path=path, why=why)) from error
            kind = Unwritable if _code_of(error) in UNWRITABLE else SetupError
            raise kind(cause("store.unusable", path=path, why=why)) from error

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """Open a transaction, or join the one that this thread has open."""
        with self.reading() as db:
            if db.conn.in_transaction:
                yield db
                return
            with _transaction(db):
                yield db

    def rows(self, query: str, values: Values = ()) -> list[Any]:
        """Return every row of a query that only reads."""
        with self.reading() as db:
            return db.execute(query, values).fetchall()

    def value(self, query: str, values: Values = ()) -> Any:  # noqa: ANN401
        """Return the first column of the query's first row, or None if it has no row."""
        rows = self.rows(query, values)
        return rows[0][0] if rows else None

    def write(self, statement: str, values: Values = ()) -> list[Any]:
        """Run one statement inside `writing`, and return the rows of its `returning` clause."""
        with self.writing() as db:
            return db.execute(statement, values).fetchall()

    def scrub(self, tables: Sequence[str]) -> bool:
        """Erase every trace of the rows deleted from `tables`.

        Returns False if a trace may stay in the write-ahead log, because it is being read.

        secure_delete zeroes a deleted row, but not the stale copy that a page keeps of a row that
        once moved out of it. Emptying a table zeroes whole pages, if no trigger or key stops it.
        """
        triggers = "select name, sql from sqlite_master where type = 'trigger'"
        with self.reading() as db:
            db.execute("pragma foreign_keys = off")
            try:
                with self.writing():
                    dropped = db.execute(triggers).fetchall()
                    for name, _ in dropped:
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

    def _open(self) -> Database:
        """Return a connection for this thread to keep, or one to read with until that works."""
        create_private(self.path)
        try:
            db = self._local.db = self._connect()
        except sqlite3.OperationalError as error:
            if _code_of(error) not in UNWRITABLE or not self.path.stat().st_size:
                raise
            return self._migrated_copy or self._connect_to_read()
        return db

    def _connect(self) -> Database:
        db = Database(sqlite3.connect(self.path, timeout=BUSY_SECONDS), execute_plugins=False)
        db.enable_wal()
        db.execute("pragma cache_size = -512")  # kB, for each thread; the system caches the rest
        db.execute("pragma foreign_keys = on")
        db.execute("pragma secure_delete = on")
        if format_of(db) < CURRENT_FORMAT:
            with _transaction(db):
                migrations.apply(db)
        return db

    def _connect_to_read(self) -> Database:
        """Return a connection that writes to no file. An earlier format is migrated in memory."""
        log = Path(f"{self.path}-wal")
        # Only "immutable" does without a log, but it would overlook what a kill left in one.
        how = f"mode=ro&vfs={NO_LOCKS}" if log.exists() and log.stat().st_size else "immutable=1"
        file = sqlite3.connect(f"{self.path.absolute().as_uri()}?{how}", uri=True)
        file.execute("pragma locking_mode = exclusive")  # keeps the log's index in memory
        db = Database(file, execute_plugins=False)
        if format_of(db) < CURRENT_FORMAT:
            memory = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
            file.backup(memory)
            db = Database(memory, execute_plugins=False)
            with _transaction(db):
                migrations.apply(db)
            self._migrated_copy = db
        db.execute("pragma query_only = on")
        return db


@contextmanager
def _transaction(db: Database) -> Iterator[None]:
    with db.conn:
        db.execute("begin immediate")  # a reader that upgrades can't wait for the lock
        with db.atomic():
            yield


def _code_of(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


class Tables:
    """The queries on one group of tables. All groups share the connections and transactions."""

    def __init__(self, connections: Connections) -> None:
        self._db = connections


def as_text(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds")


def as_time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def as_json(failure: Cause) -> str:
    return CAUSE.dump_json(failure).decode()


def as_cause(text: str | None) -> Cause | None:
    return CAUSE.validate_json(text) if text else None
