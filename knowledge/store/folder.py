"""Keeps the data folder private to its owner."""

from contextlib import suppress
from pathlib import Path

SET_ASIDE = "before-restore-"
# How the names start of what Fineprint writes beside its database, and of what operators add.
WRITTEN = (SET_ASIDE, "erasures", "turns", "queue.db")
ADDED = ("services.csv", "grade.toml", "practices")


def create_private(database: Path) -> None:
    """Create the database's folder and file if need be, and close them to other users.

    A folder that also holds something else, as a home directory does, keeps its own mode.
    SQLite gives its log the mode of the database.
    """
    folder, ours = database.parent, (database.name, *WRITTEN)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not database.exists():
        database.touch(mode=0o600)
    entries = list(folder.iterdir())
    private = [entry for entry in entries if entry.name.startswith(ours)]
    if all(entry.name.startswith(ours + ADDED) for entry in entries):
        private.append(folder)
    for path in private:
        with suppress(OSError):  # it has just gone, is another user's, or is on a read-only disk
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & 0o700)
