"""Copies the database out and back in, while other processes use it. Failures are SetupErrors."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from knowledge.errors import SetupError
from knowledge.store.database import BUSY_SECONDS, Connections, current_format

SIDE_FILES = ("", "-wal", "-shm")


def fault_in(path: Path) -> str | None:
    """Why this release can't use the file as its database, as a clause. Reads all of it."""
    if not path.is_file():
        return "there is no such file"
    steps = "select count(*) from _sqlite_migrations where migration_set = 'fineprint'"
    try:
        with _opened(path) as db:
            if db.execute("pragma integrity_check(1)").fetchone() != ("ok",):
                return "it is damaged"
            if not db.execute("pragma table_info(_sqlite_migrations)").fetchall():
                return "it is not a Fineprint database"
            [format] = db.execute(steps).fetchone()
    except sqlite3.DatabaseError as error:
        return f"it is damaged, or is no database ({error})"
    if format > current_format():
        return "it was written by a later release, so upgrade Fineprint first"
    return None if format else "it is not a Fineprint database"


def back_up(database: Path, target: Path) -> None:
    """The copy is of one moment, and appears only once it is whole and checked."""
    with _explained(f"No backup was made of {database}"):
        if target.exists():
            raise OSError(f"{target} exists already, so name a new file")
        if not database.is_file():
            raise OSError("there is no such file, so check FINEPRINT_HOME")
        with TemporaryDirectory(dir=target.parent) as folder:
            copy = Path(folder, "copy.db")
            with _opened(database) as db:
                db.execute("vacuum into ?", [str(copy)])  # free pages stay behind
            if fault := fault_in(copy):
                raise OSError(fault)
            copy.chmod(0o600)
            copy.rename(target)


def restore(backup: Path, database: Path) -> Path | None:
    """Replaces the contents in one transaction. Returns where any old ones are kept."""
    with _explained(f"Nothing was restored from {backup}"):
        if fault := fault_in(backup):
            raise OSError(fault)
        database.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=database.parent) as folder:
            copy = Path(folder, "copy.db")
            with _opened(backup) as db:
                db.execute("pragma page_size = 4096")  # a database in WAL mode can't change its own
                db.execute("vacuum into ?", [str(copy)])
            Connections(copy)  # a process that runs expects today's tables
            kept = _set_aside(database)
            with _opened(copy) as source, _opened(database) as db:
                source.backup(db)
    return kept


def _set_aside(database: Path) -> Path | None:
    if not database.exists():
        return None
    kept = database.with_name(f"before-restore-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db")
    if not fault_in(database):
        back_up(database, kept)
        return kept
    for ending in SIDE_FILES:
        if (file := Path(f"{database}{ending}")).exists():
            file.rename(f"{kept}{ending}")
    return kept


def _opened(path: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(path, timeout=BUSY_SECONDS))


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        raise SetupError(f"{what}: {error}.") from error
