"""Each visitor's conversation as the page shows it. It is only ever in memory, and bounded."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import TTLCache

from bot.conversation.copies import COPY_SECONDS
from bot.conversation.memory import LIFETIME_SECONDS
from bot.messages import Message, Pending, Reply, Upload
from knowledge.cache import ExpiringCache
from knowledge.regions import Region

MOST_VISITORS = 1000
MOST_ENTRIES = 20  # of one visitor
ENTRY_SECONDS = COPY_SECONDS  # an answer may quote a copy, so it lasts no longer than one
FILE_BYTES = 48 * 10**6  # of all visitors together
MOST_UPLOADS, UNREAD_SECONDS = 8, 15 * 60  # that wait to be read


@dataclass
class Progress:
    """What the core says that it is doing, once it has found that a reply will take time."""

    notice: str = ""
    language: str = ""
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds(self) -> int:
        return int(time.monotonic() - self.started)

    def note(self, pending: Pending) -> None:
        self.notice, self.language = pending.notice, pending.language


@dataclass(eq=False)
class Entry:
    """One message, and its reply once that has come. `copy` names a policy sent with it.

    The reply's files are here only by name: `Visitors.file` has their content.
    """

    question: str
    copy: str = ""
    message: Message | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    progress: Progress = field(default_factory=Progress)
    reply: Reply | None = None
    task: asyncio.Task[None] | None = None


@dataclass(eq=False)
class Visitor:
    """`name` is the visitor's chat and person in the core, which never sees the `cookie`.

    `language` is that of the latest reply, and `chosen_language` one that the visitor has fixed.
    """

    cookie: str = field(default_factory=secrets.token_urlsafe, repr=False)
    name: str = field(default_factory=lambda: f"web:{secrets.token_hex(16)}")
    entries: list[Entry] = field(default_factory=list)
    language: str = ""
    chosen_language: str | None = None
    region: Region | None = None
    in_order: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def unanswered(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.reply]

    def entry(self, id: str) -> Entry | None:
        return next((entry for entry in self.entries if entry.id == id), None)


class Visitors:
    """For the event loop's thread alone, though any thread may read an upload."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._visitors = TTLCache[str, Visitor](MOST_VISITORS, LIFETIME_SECONDS, clock)
        self._files = TTLCache[tuple[str, str], bytes](FILE_BYTES, ENTRY_SECONDS, clock, len)
        self._uploads = ExpiringCache[tuple[str, str], bytes](MOST_UPLOADS, UNREAD_SECONDS, clock)

    def find(self, cookie: str) -> Visitor | None:
        """Return the visitor who holds `cookie`. One that we didn't give out finds nobody."""
        self.expire()
        visitor = self._visitors.get(cookie)
        if visitor:
            visitor.entries = [x for x in visitor.entries if x.progress.seconds < ENTRY_SECONDS]
        return visitor

    def expire(self) -> None:
        """Drop from memory whatever has outlived its time."""
        self._files.expire()
        for _, gone in self._visitors.expire():
            self.forget(gone)

    def renew(self, visitor: Visitor) -> None:
        self._visitors[visitor.cookie] = visitor
        del visitor.entries[:-MOST_ENTRIES]

    def forget(self, visitor: Visitor) -> None:
        """Drop a visitor with their files, and stop waiting for their answers."""
        self._visitors.pop(visitor.cookie, None)
        for entry in visitor.unanswered:
            if entry.task:
                entry.task.cancel()
        visitor.entries = []
        for held in (self._files, self._uploads):
            for key in [key for key in held if key[0] == visitor.name]:
                held.pop(key, None)

    def keep_file(self, visitor: Visitor, name: str, content: bytes) -> None:
        with suppress(ValueError):  # it is larger than the whole cache
            self._files[visitor.name, name] = content

    def file(self, visitor: Visitor, name: str) -> bytes | None:
        return self._files.get((visitor.name, name))

    def upload(self, visitor: Visitor, name: str, content: bytes, *, pasted: bool) -> Upload:
        """Return an upload that can be read once. The core may hold it without ever reading it."""
        key = visitor.name, secrets.token_hex(4)
        self._uploads[key] = content

        def read() -> bytes:
            waiting = self._uploads.pop(key, None)
            if waiting is None:
                raise FileNotFoundError
            return waiting

        return Upload(len(content), read, name, pasted)
