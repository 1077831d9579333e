"""Tells the people whom a killed process left waiting to ask again."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from adapters.chat.delivery import PER_SECOND, Sender
from adapters.logs import describe
from bot.messages import Line
from bot.storage.open_turns import OpenTurn, OpenTurns
from bot.wording import say, speaking, spoken_or_english

log = logging.getLogger(__name__)


@asynccontextmanager
async def recovering(open_turns: OpenTurns, sender: Sender) -> AsyncIterator[None]:
    """Apologise while the block runs. Enter it before the platform takes any new message."""
    left = open_turns.of(sender.platform)
    apologising = asyncio.create_task(_apologise(left, open_turns, sender))
    try:
        yield
    finally:
        apologising.cancel()


async def _apologise(left: Sequence[OpenTurn], open_turns: OpenTurns, sender: Sender) -> None:
    """Replace each notice. A chat that was shown none gets one message, for all that it sent."""
    told: set[str] = set()
    for turn in sorted(left, key=lambda turn: not turn.notice):
        if turn.notice or turn.chat not in told:
            told.add(turn.chat)
            with speaking(spoken_or_english(turn.language)):
                [page] = sender.render([Line(say("chat.stopped"))])
            try:
                if not (turn.notice and await sender.edit(turn.chat, turn.notice, page)):
                    await sender.send(turn.chat, page, turn.key)
            except Exception as error:
                log.warning("Could not apologise for a stop: %s", describe(error))
            await asyncio.sleep(1 / PER_SECOND)
        open_turns.remove(turn)
