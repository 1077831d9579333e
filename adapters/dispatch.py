"""Runs the synchronous core for the platforms: in order within a chat, chats side by side."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Protocol, TypeVar

from adapters.logs import describe
from bot.messages import Attachment, Line, Message, Quote, Reading, Reply
from knowledge.errors import Status

Begin = Callable[[Message], Reply | Reading]
Parts = Sequence[Line | Quote]

APOLOGY = "Sorry, something went wrong on my side. Please try again in a moment."
STOPPED = "I was stopped before I could answer. Please ask again in a minute."
FAREWELL_SECONDS = 3
LOOKUP_SECONDS = 20

Value = TypeVar("Value")

log = logging.getLogger(__name__)


class Exchange(Protocol):
    """The way back to the person who sent one message."""

    async def acknowledge(self) -> None:
        """Called at once, even while earlier messages in the chat are being answered."""

    async def show(self, parts: Parts) -> None:
        """Show `parts`, in place of whatever this exchange showed before."""

    async def attach(self, file: Attachment) -> None:
        """Send `file` after what was shown, or say that it can't be sent."""


class Dispatcher:
    """Readings have their own threads, so however slow they are, stored answers keep flowing."""

    def __init__(
        self, begin: Begin, *, answerers: int = 4, readers: int = 3, grace_seconds: float = 5
    ) -> None:
        self._begin = begin
        self._answerers = ThreadPoolExecutor(answerers, "answer")
        self._readers = ThreadPoolExecutor(readers, "read")
        self._grace_seconds = grace_seconds
        self._turns: set[asyncio.Task[None]] = set()
        self._last_turn: dict[str, asyncio.Task[None]] = {}

    @property
    def busy_chats(self) -> int:
        return len(self._last_turn)

    def submit(self, message: Message, exchange: Exchange) -> None:
        """Answer `message` after those already submitted for its chat. Returns at once."""
        self._enqueue(message.chat, exchange, partial(self.consult, message, exchange))

    def tell(self, chat: str, text: str, exchange: Exchange) -> None:
        """Like `submit`, for a line that needs nothing from the core."""

        async def line() -> Reply:
            return Reply(Status.ANSWERED, (Line(text),))

        self._enqueue(chat, exchange, line)

    async def consult(self, message: Message, exchange: Exchange | None = None) -> Reply:
        """The core's reply, in no chat's order. `exchange` is told if it takes a reading."""
        loop = asyncio.get_running_loop()
        outcome = await loop.run_in_executor(self._answerers, self._begin, message)
        if isinstance(outcome, Reply):
            return outcome
        if exchange:
            await _attempt("show a notice", exchange.show([Line(outcome.notice)]))
        return await loop.run_in_executor(self._readers, outcome.finish)

    async def drain(self) -> None:
        """Give unanswered messages a little time, then tell their senders to ask again."""
        if self._turns:
            await asyncio.wait(self._turns, timeout=self._grace_seconds)
        for turn in self._turns:
            # Each platform drains, and a second cancellation would cut the farewell short.
            if not turn.cancelling():
                turn.cancel()
        if self._turns:
            await asyncio.wait(self._turns)

    def close(self) -> None:
        for pool in (self._answerers, self._readers):
            pool.shutdown(wait=False, cancel_futures=True)

    def _enqueue(
        self, chat: str, exchange: Exchange, answer: Callable[[], Awaitable[Reply]]
    ) -> None:
        # The place in line is taken before any await: acknowledgements return in any order.
        turn = asyncio.create_task(self._take_turn(self._last_turn.get(chat), exchange, answer))
        self._turns.add(turn)
        self._last_turn[chat] = turn
        turn.add_done_callback(partial(self._forget, chat))

    def _forget(self, chat: str, turn: asyncio.Task[None]) -> None:
        self._turns.discard(turn)
        if self._last_turn.get(chat) is turn:
            del self._last_turn[chat]

    async def _take_turn(
        self,
        previous: asyncio.Task[None] | None,
        exchange: Exchange,
        answer: Callable[[], Awaitable[Reply]],
    ) -> None:
        try:
            await _attempt("acknowledge a message", exchange.acknowledge())
            if previous:
                await asyncio.wait([previous])
            try:
                reply = await answer()
                await exchange.show(reply.parts)
                for file in reply.files:
                    await _attempt("send a file", exchange.attach(file))
            except Exception as error:
                log.error("Could not answer a message: %s", describe(error))
                await _attempt("apologise", exchange.show([Line(APOLOGY)]))
        except asyncio.CancelledError:
            farewell = asyncio.wait_for(exchange.show([Line(STOPPED)]), FAREWELL_SECONDS)
            await _attempt("say that the bot is stopping", farewell)
            raise


def blocking(call: Callable[[], Coroutine[None, None, Value]]) -> Callable[[], Value]:
    """Lets the core's threads ask the platform something, on this loop. A failure is an OSError."""
    loop = asyncio.get_running_loop()

    def wait() -> Value:
        try:
            return asyncio.run_coroutine_threadsafe(call(), loop).result(LOOKUP_SECONDS)
        except Exception as error:
            raise OSError(type(error).__name__) from None  # its text may hold a token

    return wait


async def _attempt(purpose: str, step: Awaitable[None]) -> None:
    """Await a step whose failure should not cost the answer or the chat's later turns."""
    try:
        await step
    except Exception as error:
        log.warning("Could not %s: %s", purpose, describe(error))
