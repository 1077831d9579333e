"""Runs the synchronous core for the platforms, answering each person's messages in order."""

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
Speaker = tuple[str, str]  # a chat, and a person in it

FAREWELL_SECONDS = 3
LOOKUP_SECONDS = 20
MOST_PENDING = 500  # replies: about ten minutes' work, and Discord waits for fifteen

Value = TypeVar("Value")

log = logging.getLogger(__name__)


class Exchange(Protocol):
    """The way back to the person who sent one message."""

    async def acknowledge(self) -> None:
        """Tell the platform that the message arrived, even if earlier ones are unanswered."""

    async def show(self, reply: Reply) -> None:
        """Show the reply's words and buttons, in place of whatever was shown before."""

    async def attach(self, file: Attachment) -> None:
        """Send `file` after what was shown, or say that it can't be sent."""


class Dispatcher:
    """Answers messages on threads.

    Pending replies have a pool of their own, so they never hold up answers from the store.
    """

    def __init__(
        self,
        begin: Begin,
        *,
        answer_threads: int = 4,
        slow_threads: int = 12,
        grace_seconds: float = 5,
    ) -> None:
        self._begin = begin
        self._answer_pool = ThreadPoolExecutor(answer_threads, "answer")
        self._slow_pool = ThreadPoolExecutor(slow_threads, "slow")
        self._grace_seconds = grace_seconds
        self._turns: dict[asyncio.Task[None], str] = {}  # each with its chat
        self._pending_count = 0
        self._last_turn: dict[Speaker, asyncio.Task[None]] = {}

    @property
    def unanswered(self) -> int:
        return len(self._turns)

    def submit(self, message: Message, exchange: Exchange) -> None:
        """Answer `message` after its sender's earlier ones in that chat. Returns at once."""
        self._enqueue(message, exchange, partial(self.answer, message, exchange))

    def tell(self, message: Message, text: str, exchange: Exchange) -> None:
        """Reply with `text`, in the same order as `submit`, without asking the core."""

        async def line() -> Reply:
            return _plain_reply(text)

        self._enqueue(message, exchange, line)

    async def answer(self, message: Message, exchange: Exchange | None = None) -> Reply:
        """Return the core's reply, without queueing. `exchange` gets a notice if it is slow."""
        loop, started = asyncio.get_running_loop(), time.monotonic()
        outcome = await loop.run_in_executor(self._answer_pool, self._begin, message)
        reply = outcome if isinstance(outcome, Reply) else await self._finish(outcome, exchange)
        platform = message.person.partition(":")[0]
        metrics.ANSWERS.labels(platform, reply.status).observe(time.monotonic() - started)
        return reply

    async def drain(self, platform: str = "") -> None:
        """Give `platform`'s unanswered messages a little time, then tell people to ask again."""
        turns = [turn for turn, chat in self._turns.items() if chat.startswith(platform)]
        if turns:
            await asyncio.wait(turns, timeout=self._grace_seconds)
            for turn in turns:
                if not turn.cancelling():  # a second cancellation would cut the farewell short
                    turn.cancel()
            await asyncio.wait(turns)

    def close(self) -> None:
        for pool in (self._answer_pool, self._slow_pool):
            pool.shutdown(wait=False, cancel_futures=True)

    async def _finish(self, pending: Pending, exchange: Exchange | None) -> Reply:
        if self._pending_count >= MOST_PENDING:
            return replace(remark("chat.full", "other", Status.REFUSED), retry_after=120)
        self._pending_count += 1
        try:
            with metrics.READINGS.track_inprogress():
                if exchange:
                    await _attempt("show a notice", exchange.show(_plain_reply(pending.notice)))
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._slow_pool, pending.finish)
        finally:
            self._pending_count -= 1

    def _enqueue(
        self, message: Message, exchange: Exchange, answer: Callable[[], Awaitable[Reply]]
    ) -> None:
        # The place in line is taken before any await: acknowledgements return in any order.
        speaker = message.chat, message.person
        turn = asyncio.create_task(self._take_turn(self._last_turn.get(speaker), exchange, answer))
        self._turns[turn] = message.chat
        self._last_turn[speaker] = turn
        turn.add_done_callback(partial(self._forget, speaker))

    def _forget(self, speaker: Speaker, turn: asyncio.Task[None]) -> None:
        del self._turns[turn]
        if self._last_turn.get(speaker) is turn:
            del self._last_turn[speaker]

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
                await _attempt("apologise", exchange.show(_plain_reply(apology(error))))
        except asyncio.CancelledError:
            stopped = exchange.show(_plain_reply(say("chat.stopped")))
            farewell = asyncio.wait_for(stopped, FAREWELL_SECONDS)
            await _attempt("say that the bot is stopping", farewell)
            raise


def apology(error: Exception) -> str:
    """Log the error, and return an apology that gives the same reference as the log."""
    reference = secrets.token_hex(4)
    log.error("Could not answer (reference %s): %s", reference, describe(error))
    metrics.ERRORS.inc()
    return say("chat.apology", reference=reference)


def blocking(call: Callable[[], Coroutine[None, None, Value]]) -> Callable[[], Value]:
    """Return a function with which the core's threads can run `call` on this event loop.

    That function raises OSError for any failure.
    """
    loop = asyncio.get_running_loop()

    def wait() -> Value:
        try:
            return asyncio.run_coroutine_threadsafe(call(), loop).result(LOOKUP_SECONDS)
        except Exception as error:
            raise OSError(type(error).__name__) from None  # its text may hold a token

    return wait


def _plain_reply(text: str) -> Reply:
    return Reply(Status.ANSWERED, (Line(text),))


async def _attempt(purpose: str, step: Awaitable[None]) -> None:
    """Await a step whose failure should not cost the answer or the chat's later turns."""
    try:
        await step
    except Exception as error:
        log.warning("Could not %s: %s", purpose, describe(error))
