"""Runs the synchronous core for the platforms: each person's messages to a chat in order."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar

from adapters.logs import describe
from bot import metrics
from bot.messages import Attachment, Line, Message, Pending, Reply, remark
from bot.wording import say
from knowledge.errors import Status

Begin = Callable[[Message], Reply | Pending]
Thread = tuple[str, str]  # a chat, and a person in it

FAREWELL_SECONDS = 3
LOOKUP_SECONDS = 20
MOST_READINGS = 500  # that wait: about ten minutes' work, and Discord waits for fifteen

Value = TypeVar("Value")

log = logging.getLogger(__name__)


class Exchange(Protocol):
    """The way back to the person who sent one message."""

    async def acknowledge(self) -> None:
        """Called at once, even while earlier messages in the chat are being answered."""

    async def show(self, reply: Reply) -> None:
        """Show its words and buttons, in place of whatever this exchange showed before."""

    async def attach(self, file: Attachment) -> None:
        """Send `file` after what was shown, or say that it can't be sent."""


class Dispatcher:
    """Readings have their own threads, so however slow they are, stored answers keep flowing."""

    def __init__(
        self, begin: Begin, *, answerers: int = 4, readers: int = 12, grace_seconds: float = 5
    ) -> None:
        self._begin = begin
        self._answerers = ThreadPoolExecutor(answerers, "answer")
        self._readers = ThreadPoolExecutor(readers, "read")
        self._grace_seconds = grace_seconds
        self._turns: dict[asyncio.Task[None], str] = {}  # each with its chat
        self._readings = 0
        self._last_turn: dict[Thread, asyncio.Task[None]] = {}

    @property
    def unanswered(self) -> int:
        return len(self._turns)

    def submit(self, message: Message, exchange: Exchange) -> None:
        """Answer `message` after its sender's earlier ones in that chat. Returns at once."""
        self._enqueue(message, exchange, partial(self.consult, message, exchange))

    def tell(self, message: Message, text: str, exchange: Exchange) -> None:
        """Like `submit`, for a line that needs nothing from the core."""

        async def line() -> Reply:
            return _saying(text)

        self._enqueue(message, exchange, line)

    async def consult(self, message: Message, exchange: Exchange | None = None) -> Reply:
        """The core's reply, in no chat's order. `exchange` is told if it takes a reading."""
        loop, started = asyncio.get_running_loop(), time.monotonic()
        outcome = await loop.run_in_executor(self._answerers, self._begin, message)
        reply = outcome if isinstance(outcome, Reply) else await self._read(outcome, exchange)
        platform = message.person.partition(":")[0]
        metrics.ANSWERS.labels(platform, reply.status).observe(time.monotonic() - started)
        return reply

    async def drain(self, platform: str = "") -> None:
        """Give its unanswered messages a little time, then tell their senders to ask again."""
        if turns := [turn for turn, chat in self._turns.items() if chat.startswith(platform)]:
            await asyncio.wait(turns, timeout=self._grace_seconds)
            for turn in turns:
                if not turn.cancelling():  # a second cancellation would cut the farewell short
                    turn.cancel()
            await asyncio.wait(turns)

    def close(self) -> None:
        for pool in (self._answerers, self._readers):
            pool.shutdown(wait=False, cancel_futures=True)

    async def _read(self, reading: Pending, exchange: Exchange | None) -> Reply:
        if self._readings >= MOST_READINGS:
            return replace(remark("chat.full", "other", Status.REFUSED), retry_after=120)
        self._readings += 1
        try:
            with metrics.READINGS.track_inprogress():
                if exchange:
                    await _attempt("show a notice", exchange.show(_saying(reading.notice)))
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._readers, reading.finish)
        finally:
            self._readings -= 1

    def _enqueue(
        self, message: Message, exchange: Exchange, answer: Callable[[], Awaitable[Reply]]
    ) -> None:
        # The place in line is taken before any await: acknowledgements return in any order.
        thread = message.chat, message.person
        turn = asyncio.create_task(self._take_turn(self._last_turn.get(thread), exchange, answer))
        self._turns[turn] = message.chat
        self._last_turn[thread] = turn
        turn.add_done_callback(partial(self._forget, thread))

    def _forget(self, thread: Thread, turn: asyncio.Task[None]) -> None:
        del self._turns[turn]
        if self._last_turn.get(thread) is turn:
            del self._last_turn[thread]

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
                await exchange.show(reply)
                for file in reply.files:
                    await _attempt("send a file", exchange.attach(file))
            except Exception as error:
                await _attempt("apologise", exchange.show(_saying(apology(error))))
        except asyncio.CancelledError:
            stopped = exchange.show(_saying(say("chat.stopped")))
            farewell = asyncio.wait_for(stopped, FAREWELL_SECONDS)
            await _attempt("say that the bot is stopping", farewell)
            raise


def apology(error: Exception) -> str:
    """Logs the error, under a reference that the apology gives too."""
    reference = secrets.token_hex(4)
    log.error("Could not answer (reference %s): %s", reference, describe(error))
    metrics.ERRORS.inc()
    return say("chat.apology", reference=reference)


def blocking(call: Callable[[], Coroutine[None, None, Value]]) -> Callable[[], Value]:
    """Lets the core's threads ask the platform something, on this loop. A failure is an OSError."""
    loop = asyncio.get_running_loop()

    def wait() -> Value:
        try:
            return asyncio.run_coroutine_threadsafe(call(), loop).result(LOOKUP_SECONDS)
        except Exception as error:
            raise OSError(type(error).__name__) from None  # its text may hold a token

    return wait


def _saying(text: str) -> Reply:
    return Reply(Status.ANSWERED, (Line(text),))


async def _attempt(purpose: str, step: Awaitable[None]) -> None:
    """Await a step whose failure should not cost the answer or the chat's later turns."""
    try:
        await step
    except Exception as error:
        log.warning("Could not %s: %s", purpose, describe(error))
