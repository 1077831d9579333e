"""Copies the database out and back in, while other processes use it. Failures are SetupErrors."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlite_utils import Database

from knowledge.errors import Cause, SetupError, cause
from knowledge.store.database import BUSY_SECONDS, Connections
from knowledge.store.folder import SET_ASIDE, create_private
from knowledge.store.migrations import CURRENT_FORMAT, format_of

SIDE_FILES = ("", "-wal", "-shm")


def fault_in(path: Path) -> Cause | None:
    """Return why this release can't use the file as its database, or None. Reads all of it."""
    if not path.is_file():
        return cause("backup.missing")
    try:
        with _opened(path) as db:
            if db.execute("pragma integrity_check(1)").fetchone() != ("ok",):
                return cause("backup.damaged")
            found = format_of(Database(db, execute_plugins=False))
    except sqlite3.DatabaseError as error:
        return cause("backup.unreadable", why=str(error))
    if found > CURRENT_FORMAT:
        return cause("backup.later_release")
    return None if found else cause("backup.foreign")


def back_up(database: Path, target: Path) -> None:
    """Copy the database as it is at one moment. `target` appears only once it is checked."""
    with _failing_as(lambda why: cause("backup.not_made", path=str(database), why=why)):
        if target.exists():
            raise _Refused(cause("backup.target_exists", path=str(target)))
        if not database.is_file():
            raise _Refused(cause("backup.no_database"))
        with TemporaryDirectory(dir=target.parent) as folder:
            copy = Path(folder, "copy.db")
            with _opened(database) as db:
                db.execute("vacuum into ?", [str(copy)])  # free pages stay behind
            if fault := fault_in(copy):
                raise _Refused(fault)
            copy.chmod(0o600)
            copy.rename(target)


def restore(
    backup: Path, database: Path, amend: Callable[[Connections], None] = lambda _: None
) -> Path | None:
    """Replace the database's contents in one transaction, and return where the old ones are.

    `amend` edits the contents before they are swapped in, and again after, for what came between.
    """
    with _failing_as(lambda why: cause("backup.not_restored", path=str(backup), why=why)):
        if fault := fault_in(backup):
            raise _Refused(fault)
        database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=database.parent) as folder:
            copy = Path(folder, "copy.db")
            with _opened(backup) as db:
                db.execute("pragma page_size = 4096")  # a database in WAL mode can't change its own
                db.execute("vacuum into ?", [str(copy)])
            amend(Connections(copy))  # which gives it the tables that a running process expects
            kept = _keep_contents(database)
            create_private(database)
            with _opened(copy) as source, _opened(database) as db:
                source.backup(db)
        amend(Connections(database))
    return kept


def set_aside(database: Path) -> list[Path]:
    """Return the files that hold what restores have replaced."""
    return sorted(database.parent.glob(f"{SET_ASIDE}*.db"))


def _keep_contents(database: Path) -> Path | None:
    if not database.exists():
        return None
    kept = database.with_name(f"{SET_ASIDE}{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db")
    if not fault_in(database):
        back_up(database, kept)
        return kept
    for ending in SIDE_FILES:
        if (file := Path(f"{database}{ending}")).exists():
            file.rename(f"{kept}{ending}")
    return kept


def _opened(path: Path) -> "closing[sqlite3.Connection]":
    return closing(sqlite3.connect(path, timeout=BUSY_SECONDS))


class _Refused(Exception):
    """Its argument is the Cause for which a copy must not go on."""


@contextmanager
def _failing_as(failure: Callable[[Cause | str], Cause]) -> Iterator[None]:
    try:
        yield
    except _Refused as refusal:
        raise SetupError(failure(refusal.args[0])) from None
    except (sqlite3.DatabaseError, OSError) as error:
        raise SetupError(failure(str(error))) from error
