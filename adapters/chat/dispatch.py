"""Runs the synchronous core for the platforms, answering each person's messages in order."""

import asyncio
import logging
import secrets
import time
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol, TypeVar

from adapters.logs import describe
from bot import metrics
from bot.conversation.languages import platform_language
from bot.conversation.limits import MINUTE, Allowance
from bot.messages import Attachment, Line, Message, Pending, Reply, remark
from bot.storage.open_turns import OpenTurn, OpenTurns
from bot.wording import say, speaking
from knowledge.errors import SetupError, Status
from nlu.splitting import is_erasure

Begin = Callable[[Message], Reply | Pending]
LanguageOf = Callable[[Message], str]
OnNotice = Callable[[Pending], None]
Speaker = tuple[str, str]  # a chat, and a person in it

FAREWELL_SECONDS = 3
LOOKUP_SECONDS = 20
TURN_SECONDS = 14 * 60  # after fifteen minutes, Discord takes no answer to a command
MOST_PENDING = 500  # replies
MOST_TOLD = 10  # in a minute, to one person, of the replies that the core doesn't count

Value = TypeVar("Value")

log = logging.getLogger(__name__)


class Exchange(Protocol):
    """The way back to the person who sent one message."""

    needs_reply: bool  # whether the platform shows that it is waiting, until it gets one

    @property
    def shown_id(self) -> str | None:
        """The ID of the message that `show` would replace, or "" before it has shown one.

        It is None if only the asker sees the reply, which only this exchange can then reach.
        """

    async def acknowledge(self) -> None:
        """Tell the platform that the message arrived, even if earlier ones are unanswered."""

    async def show(self, reply: Reply) -> None:
        """Show the reply's words and buttons, in place of whatever was shown before."""

    async def attach(self, file: Attachment) -> None:
        """Send `file` after what was shown, or say that it can't be sent."""


@dataclass
class _Turn:
    """One message in line. It is `withdrawn` once its sender has asked to be forgotten."""

    message: Message
    exchange: Exchange
    record: OpenTurn
    withdrawn: asyncio.Future[None] = field(default_factory=asyncio.Future)


class Dispatcher:
    """Answers messages on threads.

    Pending replies have a pool of their own, so they never hold up answers from the store.
    `language_of` gives the language for what is said to a sender without asking the core.
    """

    def __init__(
        self,
        begin: Begin,
        open_turns: OpenTurns,
        *,
        language_of: LanguageOf = platform_language,
        answer_threads: int = 4,
        slow_threads: int = 64,  # most only wait for a site
        grace_seconds: float = 5,
    ) -> None:
        self._begin, self.open_turns, self._language_of = begin, open_turns, language_of
        self._answer_pool = ThreadPoolExecutor(answer_threads, "answer")
        self._slow_pool = ThreadPoolExecutor(slow_threads, "slow")
        self._grace_seconds = grace_seconds
        self._turns: dict[asyncio.Task[None], _Turn] = {}
        self._pending_count = 0
        self._last_turn: dict[Speaker, asyncio.Task[None]] = {}
        self.stopped_platforms: set[str] = set()  # whose messages no longer come
        self._told = Allowance(MOST_TOLD, MINUTE)

    @property
    def unanswered(self) -> int:
        return len(self._turns)

    def submit(self, message: Message, exchange: Exchange) -> None:
        """Answer `message` after its sender's earlier ones in that chat. Returns at once.

        /forget ends the sender's slow work in every chat, so it follows only quick answers.
        """
        earlier = self._withdraw(message.person) if is_erasure(message.text) else []
        self._enqueue(message, exchange, partial(self._answer, message), earlier)

    def tell(self, message: Message, key: str, exchange: Exchange) -> None:
        """Reply with the wording under `key`, in the order of `submit`, without the core."""

        async def line(_turn: _Turn) -> Reply:
            with speaking(await self.language_of(message)):
                return _plain_reply(say(key))

        if exchange.needs_reply or not self._told.spend(message.person):
            self._enqueue(message, exchange, line, [])

    async def answer(self, message: Message, on_notice: OnNotice | None = None) -> Reply:
        """Return the core's reply, without queueing. If it is slow, `on_notice` is told why."""
        return await self._answer(message, None, on_notice)

    async def language_of(self, message: Message) -> str:
        """Return the sender's language, or the platform's setting if the store is at fault."""
        with suppress(SetupError):
            return await asyncio.to_thread(self._language_of, message)
        return platform_language(message)

    async def drain(self, platform: str = "") -> None:
        """Give `platform`'s unanswered messages a little time, then tell people to ask again."""
        tasks = [task for task, x in self._turns.items() if x.message.chat.startswith(platform)]
        if tasks:
            await asyncio.wait(tasks, timeout=self._grace_seconds)
            for task in tasks:
                if not task.cancelling():  # a second cancellation would cut the farewell short
                    task.cancel()
            await asyncio.wait(tasks)

    def close(self) -> None:
        for pool in (self._answer_pool, self._slow_pool):
            pool.shutdown(wait=False, cancel_futures=True)

    async def _answer(
        self, message: Message, turn: _Turn | None, on_notice: OnNotice | None = None
    ) -> Reply:
        loop, started = asyncio.get_running_loop(), time.monotonic()
        outcome = await loop.run_in_executor(self._answer_pool, self._begin, message)
        if on_notice and isinstance(outcome, Pending):
            on_notice(outcome)
        with speaking(outcome.language):
            reply = outcome if isinstance(outcome, Reply) else await self._finish(outcome, turn)
        platform = message.person.partition(":")[0]
        metrics.ANSWERS.labels(platform, reply.status).observe(time.monotonic() - started)
        return reply

    async def _finish(self, pending: Pending, turn: _Turn | None) -> Reply:
        if self._pending_count >= MOST_PENDING:
            return replace(remark("chat.full", "other", Status.REFUSED), retry_after=120)
        self._pending_count += 1
        try:
            with metrics.PENDING.track_inprogress():
                if turn:
                    return await self._finish_unless_withdrawn(pending, turn)
                return await asyncio.wrap_future(self._slow_pool.submit(pending.finish))
        finally:
            self._pending_count -= 1

    async def _finish_unless_withdrawn(self, pending: Pending, turn: _Turn) -> Reply:
        if not turn.withdrawn.done():
            await self._show_notice(turn, pending.notice)
            work = asyncio.wrap_future(self._slow_pool.submit(pending.finish))
            endings: list[asyncio.Future[Any]] = [work, turn.withdrawn]
            try:
                await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
                if work.done():
                    return work.result()
            finally:
                work.cancel()
        return remark("forget.withdrawn", "other", Status.REFUSED)

    async def _show_notice(self, turn: _Turn, text: str) -> None:
        notice = _plain_reply(text)
        if turn.exchange.shown_id is None:
            notice = notice.followed_by(Line(say("chat.may_not_come")))
        await _attempt("show a notice", turn.exchange.show(notice))
        self._record(turn, notice.language, turn.exchange.shown_id or "")

    def _record(self, turn: _Turn, language: str, notice: str = "") -> None:
        """Note how to apologise, should the bot stop before it has answered."""
        earlier, turn.record = turn.record, replace(turn.record, notice=notice, language=language)
        self.open_turns.replace(earlier, turn.record)

    def _withdraw(self, person: str) -> list[asyncio.Task[None]]:
        """End the slow work of a person's turns, and return those turns' tasks."""
        own = {task: turn for task, turn in self._turns.items() if turn.message.person == person}
        new = [task for task, turn in own.items() if not turn.withdrawn.done()]
        for task in new:
            own[task].withdrawn.set_result(None)
        return new

    def _enqueue(
        self,
        message: Message,
        exchange: Exchange,
        answer: Callable[[_Turn], Awaitable[Reply]],
        earlier: list[asyncio.Task[None]],
    ) -> None:
        # The place in line is taken before any await: acknowledgements return in any order.
        speaker = message.chat, message.person
        turn = _Turn(message, exchange, OpenTurn(message.chat, language=platform_language(message)))
        if exchange.shown_id is not None:
            self.open_turns.add(turn.record)
        if previous := self._last_turn.get(speaker):
            earlier = [*earlier, previous]
        task = asyncio.create_task(self._take_turn(turn, earlier, answer))
        self._turns[task], self._last_turn[speaker] = turn, task
        task.add_done_callback(partial(self._forget, speaker))

    def _forget(self, speaker: Speaker, task: asyncio.Task[None]) -> None:
        del self._turns[task]
        if self._last_turn.get(speaker) is task:
            del self._last_turn[speaker]

    async def _take_turn(
        self,
        turn: _Turn,
        earlier: list[asyncio.Task[None]],
        answer: Callable[[_Turn], Awaitable[Reply]],
    ) -> None:
        exchange, deadline = turn.exchange, asyncio.timeout(TURN_SECONDS)
        try:
            try:
                async with deadline:
                    await _attempt("acknowledge a message", exchange.acknowledge())
                    self._record(turn, language=await self.language_of(turn.message))
                    if earlier:
                        await asyncio.wait(earlier)
                    reply = await answer(turn)
                await _deliver(reply, exchange)
            except Exception as error:
                with speaking(await self.language_of(turn.message)):
                    text = say("chat.too_slow") if deadline.expired() else apology(error)
                    await _attempt("apologise", exchange.show(_plain_reply(text)))
        except asyncio.CancelledError:
            with speaking(turn.record.language):
                stopped = exchange.show(_plain_reply(say("chat.stopped")))
            farewell = asyncio.wait_for(stopped, FAREWELL_SECONDS)
            if await _attempt("say that the bot is stopping", farewell):  # or the next start does
                self.open_turns.remove(turn.record)
            raise
        self.open_turns.remove(turn.record)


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


async def _deliver(reply: Reply, exchange: Exchange) -> None:
    if reply.repeated and not exchange.needs_reply:
        return
    with speaking(reply.language):  # an exchange has words of its own
        await exchange.show(reply)
        for file in reply.files:
            await _attempt("send a file", exchange.attach(file))


def _plain_reply(text: str) -> Reply:
    return Reply(Status.ANSWERED, (Line(text),))


async def _attempt(purpose: str, step: Awaitable[None]) -> bool:
    """Await a step whose failure should cost no answer, and return whether it succeeded."""
    try:
        await step
    except Exception as error:
        log.warning("Could not %s: %s", purpose, describe(error))
        return False
    return True
