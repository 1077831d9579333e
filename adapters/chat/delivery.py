"""Sends what is in the outbox: in order within a chat, chats side by side, at a polite pace."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from typing import Protocol, TypeVarTuple

from adapters.chat.paging import Part
from adapters.logs import describe
from bot.alerts.compose import digest_title, pack, unpack
from bot.storage import Store
from bot.storage.outbox import QueuedAlert
from bot.storage.watches import room_of
from bot.wording import explain
from knowledge.errors import SetupError

LOOK_SECONDS = 1.0
PER_SECOND = 15  # half of Telegram's limit, the stricter one: answers need the rest
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(hours=1)
MOST_ATTEMPTS = 180  # about a week
STOP_SECONDS = 3

Values = TypeVarTuple("Values")

log = logging.getLogger(__name__)


class Gone(Exception):
    """Nothing will reach `chat` again. It is a topic, or a room with all of its topics."""

    def __init__(self, chat: str) -> None:
        self.chat = chat


class Moved(Exception):
    """The chat is now at the address `chat`."""

    def __init__(self, chat: str) -> None:
        self.chat = chat


class Sender(Protocol):
    """A platform's way to write to a chat unasked. `platform` starts its chats' addresses."""

    platform: str

    def render(self, parts: Sequence[Part]) -> list[str]: ...

    def rest_seconds(self, chat: str) -> float:
        """How long to leave between two messages."""

    async def send(self, chat: str, page: str, key: str) -> None:
        """`key` is the same on each attempt at one page. Raises Gone or Moved, or else anything."""


class AlertDelivery:
    """A page is crossed off after it is sent, so a kill in between repeats it and none is lost."""

    def __init__(self, store: Store, sender: Sender) -> None:
        self._outbox, self._watches, self._chats = store.outbox, store.watches, store.chats
        self._sender = sender
        self._busy: dict[str, asyncio.Task[None]] = {}  # by room: its topics share a rate limit
        self._stopping = asyncio.Event()

    @asynccontextmanager
    async def delivering(self) -> AsyncIterator[None]:
        """Leaving the block lets pages on their way arrive and be crossed off."""
        rounds = asyncio.create_task(self._run())
        try:
            yield
        finally:
            rounds.cancel()
            self._stopping.set()
            _, late = await asyncio.wait([rounds, *self._busy.values()], timeout=STOP_SECONDS)
            for task in late:
                task.cancel()

    async def _run(self) -> None:
        while True:
            try:
                started = await self._round()
            except Exception as error:
                log.error("Could not read the outbox: %s", describe(error))
                started = False
            if not started:
                await asyncio.sleep(LOOK_SECONDS)

    async def _round(self) -> bool:
        # Taken before the query: a room that finishes during it has crossed off what it returns.
        busy = set(self._busy)
        await asyncio.to_thread(self._outbox.release_digests, pack(digest_title()))
        letters = await asyncio.to_thread(self._outbox.due, self._sender.platform, busy, PER_SECOND)
        for letter in letters:
            room = room_of(letter.chat)
            self._busy[room] = asyncio.create_task(self._visit(room, letter))
            await asyncio.sleep(1 / PER_SECOND)
        return bool(letters)

    async def _visit(self, room: str, letter: QueuedAlert) -> None:
        try:
            await self._deliver(letter)
            await self._rest(self._sender.rest_seconds(letter.chat))
        finally:
            del self._busy[room]

    async def _deliver(self, letter: QueuedAlert) -> None:
        """Sends its next page."""
        try:
            pages = self._sender.render(unpack(letter.parts))[letter.pages_sent :]
            for page in pages[:1]:
                await self._sender.send(letter.chat, page, f"{letter.id}-{letter.pages_sent}")
        except Gone as gone:
            log.info("Dropped the watches of a chat that blocked or removed the bot.")
            await self._note(self._chats.forget, gone.chat)
        except Moved as moved:
            await self._note(self._watches.move_chat, letter.chat, moved.chat)
        except Exception as error:
            if letter.attempts + 1 >= MOST_ATTEMPTS:
                log.error("Gave up on an alert after a week: %s", describe(error))
                return await self._note(self._outbox.remove, letter)
            log.warning("Could not send an alert (%s). It stays queued.", type(error).__name__)
            wait = min(FIRST_RETRY * 2 ** min(letter.attempts, 12), LONGEST_RETRY)
            await self._note(self._outbox.postpone, letter, wait)
        else:
            await self._note(self._outbox.page_sent if pages[1:] else self._outbox.remove, letter)

    async def _note(self, write: Callable[[*Values], object], *values: *Values) -> None:
        """The room stays busy until this succeeds, or a full disk would repeat its page forever."""
        while True:
            try:
                await asyncio.to_thread(write, *values)
                return
            except SetupError as error:
                log.error("%s", explain(error.cause))
                await asyncio.sleep(FIRST_RETRY.total_seconds())

    async def _rest(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), seconds)
