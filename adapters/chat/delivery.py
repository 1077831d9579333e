"""Sends the outbox's alerts: in order within a chat, and within the platform's rate limits."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from typing import Protocol, TypeVarTuple

from adapters.logs import describe
from bot.alerts.compose import digest_title
from bot.alerts.packing import pack, unpack
from bot.messages import Part
from bot.storage import Store
from bot.storage.outbox import QueuedAlert
from bot.storage.watches import room_of
from bot.wording import explain
from knowledge.errors import SetupError

POLL_SECONDS = 1.0
PER_SECOND = 15  # half of Telegram's limit, the stricter one: answers need the rest
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(hours=1)
MOST_ATTEMPTS = 180  # about a week
STOP_SECONDS = 3

Values = TypeVarTuple("Values")

log = logging.getLogger(__name__)


class ChatGone(Exception):
    """Nothing will reach `chat` again. It is a topic, or a room with all of its topics."""

    def __init__(self, chat: str) -> None:
        self.chat = chat


class ChatClosed(Exception):
    """The bot may not write to the chat now. If that lasts for a week, the chat is gone."""


class ChatMoved(Exception):
    """The chat is now at the address `chat`."""

    def __init__(self, chat: str) -> None:
        self.chat = chat


class Sender(Protocol):
    """A platform's way to write to a chat unasked. `platform` starts its chats' addresses."""

    platform: str

    def render(self, parts: Sequence[Part]) -> list[str]: ...

    def pause_seconds(self, chat: str) -> float:
        """Return how long to wait between two messages to `chat`."""

    async def send(self, chat: str, page: str, key: str) -> None:
        """Send one page. `key` is the same on each attempt at that page.

        Raises ChatGone or ChatMoved. Any other error means that it is worth trying again.
        """

    async def edit(self, chat: str, message_id: str, page: str) -> bool:
        """Put a page in the place of one of the bot's messages. Return False if that is refused."""


class AlertDelivery:
    """Sends one platform's alerts, a page at a time.

    A page is crossed off after it is sent, so a kill in between repeats it and none is lost.
    """

    def __init__(self, store: Store, sender: Sender) -> None:
        self._outbox, self._watches, self._chats = store.outbox, store.watches, store.chats
        self._sender = sender
        # By room, since its topics share a rate limit.
        self._busy_rooms: dict[str, asyncio.Task[None]] = {}
        self._stopping = asyncio.Event()

    @asynccontextmanager
    async def delivering(self) -> AsyncIterator[None]:
        """Send alerts while the block runs. On leaving, wait briefly for pages on their way."""
        polling = asyncio.create_task(self._run())
        try:
            yield
        finally:
            polling.cancel()
            self._stopping.set()
            _, late = await asyncio.wait(
                [polling, *self._busy_rooms.values()], timeout=STOP_SECONDS
            )
            for task in late:
                task.cancel()

    async def _run(self) -> None:
        while True:
            try:
                started = await self._start_due_alerts()
            except Exception as error:
                log.error("Could not read the outbox: %s", describe(error))
                started = False
            if not started:
                await asyncio.sleep(POLL_SECONDS)

    async def _start_due_alerts(self) -> bool:
        # Taken before the query: a room that finishes during it has crossed off what it returns.
        busy = set(self._busy_rooms)
        await asyncio.to_thread(self._outbox.release_digests, lambda: pack(digest_title()))
        alerts = await asyncio.to_thread(self._outbox.due, self._sender.platform, busy, PER_SECOND)
        for alert in alerts:
            room = room_of(alert.chat)
            self._busy_rooms[room] = asyncio.create_task(self._deliver_and_pause(room, alert))
            await asyncio.sleep(1 / PER_SECOND)
        return bool(alerts)

    async def _deliver_and_pause(self, room: str, alert: QueuedAlert) -> None:
        try:
            await self._send_next_page(alert)
            await self._pause(self._sender.pause_seconds(alert.chat))
        finally:
            del self._busy_rooms[room]

    async def _send_next_page(self, alert: QueuedAlert) -> None:
        try:
            pages = self._sender.render(unpack(alert.parts))[alert.pages_sent :]
            if pages:
                await self._sender.send(alert.chat, pages[0], f"{alert.id}-{alert.pages_sent}")
        except ChatGone as gone:
            log.info("Dropped the watches of a chat that blocked or removed the bot.")
            await self._record(self._chats.forget, gone.chat)
        except ChatMoved as moved:
            await self._record(self._watches.move_chat, alert.chat, moved.chat)
        except Exception as error:
            if alert.attempts + 1 >= MOST_ATTEMPTS:
                log.error("Gave up on an alert after a week: %s", describe(error))
                if isinstance(error, ChatClosed):
                    return await self._record(self._chats.forget, alert.chat)
                return await self._record(self._outbox.remove, alert)
            log.warning("Could not send an alert (%s). It stays queued.", type(error).__name__)
            wait = min(FIRST_RETRY * 2 ** min(alert.attempts, 12), LONGEST_RETRY)
            await self._record(self._outbox.postpone, alert, wait)
        else:
            cross_off = self._outbox.page_sent if len(pages) > 1 else self._outbox.remove
            await self._record(cross_off, alert)

    async def _record(self, write: Callable[[*Values], object], *values: *Values) -> None:
        """Call `write` until it succeeds.

        The room stays busy meanwhile, or a full disk would repeat its page forever.
        """
        while True:
            try:
                await asyncio.to_thread(write, *values)
                return
            except SetupError as error:
                log.error("%s", explain(error.cause))
                await asyncio.sleep(FIRST_RETRY.total_seconds())

    async def _pause(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), seconds)
