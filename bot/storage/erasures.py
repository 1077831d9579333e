"""Erases chats and people for good: from the database, from its earlier contents and on restore."""

import hashlib
import mmap
import os
import secrets
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bot.storage.facts import Facts
from bot.storage.watches import IN_ROOM, room_of
from knowledge.api.store import Connections, Tables, backups, fault_in

PERSONAL = ("chats", "watches", "watched", "outbox", "profiles")
SALT_LETTERS = 32


@dataclass(frozen=True)
class Erasure:
    """`chats` are topics, or rooms with their topics. Of `people`, the profiles go."""

    chats: Sequence[str] = ()
    people: Sequence[str] = ()

    def carry_out(self, db: sqlite3.Connection) -> None:
        rooms = [{"room": chat} for chat in self.chats]
        db.executemany(f"delete from chats where {IN_ROOM.format('address')}", rooms)
        if db.execute("pragma table_info(profiles)").fetchall():  # a copy may predate them
            db.executemany("delete from profiles where person = ?", [[x] for x in self.people])


class ErasureLog:
    """A file of a salt, and then one digest for each erasure. It lies beside the database.

    It can say whether a given ID was erased, but can't list them: the digest is too slow for
    trying every ID.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / "erasures"
        if not self._path.exists() or self._path.stat().st_size < SALT_LETTERS:
            self._path.touch(mode=0o600)
            self._path.write_text(secrets.token_hex(SALT_LETTERS // 2))
        with self._path.open("rb") as file:
            self._salt = file.read(SALT_LETTERS)
        # Under this name, a database records how much of the file it has taken account of.
        self.name = f"erasures:{hashlib.sha256(self._salt).hexdigest()[:16]}"

    def digest(self, kind: str, name: str) -> bytes:
        key = f"{kind} {name}".encode()
        return hashlib.scrypt(key, salt=self._salt, n=2**12, r=8, p=1, dklen=12).hex().encode()

    def add(self, erasure: Erasure) -> int:
        """Record an erasure, and return the file's new length."""
        digests = [self.digest("chat", chat) for chat in erasure.chats]
        digests += [self.digest("person", person) for person in erasure.people]
        with self._path.open("ab") as file:
            file.write(b"".join(b"\n" + digest for digest in digests))
            file.flush()
            os.fsync(file.fileno())
            return file.tell()

    def after(self, length: int) -> tuple[set[bytes], int]:
        """Return the digests beyond the first `length` bytes, and the file's length."""
        content = self._path.read_bytes()
        return set(content[max(length, SALT_LETTERS) :].split()), len(content)


class Eraser(Tables):
    def erase(self, erasure: Erasure) -> bool:
        """Erase every trace in the data folder. Return False if a busy file may keep one."""
        with self._db.writing() as db:  # which also keeps other processes out of the log
            log = ErasureLog(self._db.path.parent)
            Facts(self._db).put(log.name, str(log.add(erasure)))
            erasure.carry_out(db.conn)
        clean = [_erase_from(copy, erasure) for copy in backups.set_aside(self._db.path)]
        return self._db.scrub(PERSONAL) and all(clean)

    def repeat(self, folder: Path) -> None:
        """Carry out the erasures that `folder` has recorded since this database was copied."""
        if not (folder / "erasures").exists():
            return
        log, facts = ErasureLog(folder), Facts(self._db)
        digests, length = log.after(int(facts.get(log.name) or 0))
        if not digests:
            return
        chats = {x for (chat,) in self._db.rows("select address from chats") for x in _names(chat)}
        people = [person for (person,) in self._db.rows("select person from profiles")]
        erasure = Erasure(
            [chat for chat in chats if log.digest("chat", chat) in digests],
            [person for person in people if log.digest("person", person) in digests],
        )
        with self._db.writing() as db:
            erasure.carry_out(db.conn)
            facts.put(log.name, str(length))
        self._db.scrub(PERSONAL)


def restore(backup: Path, database: Path) -> Path | None:
    """Restore a backup without those erased since. Return where the old contents are."""

    def repeat_erasures(connections: Connections) -> None:
        Eraser(connections).repeat(database.parent)

    return backups.restore(backup, database, repeat_erasures)


def _names(chat: str) -> tuple[str, str]:
    return chat, room_of(chat)


def _erase_from(copy: Path, erasure: Erasure) -> bool:
    """Erase from contents that a restore set aside. Return False if that must be tried again."""
    try:
        with closing(sqlite3.connect(copy)) as db:
            db.execute("pragma foreign_keys = on")
            db.execute("pragma secure_delete = on")
            with db:
                erasure.carry_out(db)
            if db.total_changes:
                db.execute("vacuum")
    except sqlite3.DatabaseError:
        if not fault_in(copy):
            return False
        for file in copy.parent.glob(f"{copy.name}*"):
            _overwrite(file, [*erasure.chats, *erasure.people])
    return True


def _overwrite(damaged: Path, names: Sequence[str]) -> None:
    """Zero these names wherever they stand in a file that SQLite can't edit."""
    if not damaged.stat().st_size:
        return
    with damaged.open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
        for name in (name.encode() for name in names):
            while (start := content.find(name)) >= 0:
                content[start : start + len(name)] = bytes(len(name))
