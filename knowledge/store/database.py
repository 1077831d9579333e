"""The SQLite file: opening it, migrating it, and a connection for each thread."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlite_utils import Database

from knowledge.errors import SetupError
from knowledge.store.migrations import migrations

BUSY_SECONDS = 30


class Connections:
    """Any failure of the file itself is raised as a SetupError that names it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._local = threading.local()
        with self.reading() as db:
            outdated = migrations.pending(db)
            applied = migrations.applied(db)
        if len(applied) > len(migrations.pending(Database(memory=True, execute_plugins=False))):
            raise SetupError(
                f"The database {path} was written by a later release. Upgrade Fineprint, "
                "or set FINEPRINT_HOME to another folder."
            )
        if outdated:
            with self.writing() as db:
                migrations.apply(db)

    @contextmanager
    def reading(self) -> Iterator[Database]:
        try:
            if not hasattr(self._local, "db"):
                self._local.db = self._connect()
            yield self._local.db
        except (sqlite3.DatabaseError, OSError) as error:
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

    def _connect(self) -> Database:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        db = Database(sqlite3.connect(self._path, timeout=BUSY_SECONDS), execute_plugins=False)
        db.enable_wal()
        db.execute("pragma foreign_keys = on")
        return db


def as_text(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds")


def as_time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
