"""Joins the messages into which Telegram's apps cut a long paste."""

import asyncio
from dataclasses import dataclass, replace

from adapters.chat.dispatch import Dispatcher, Exchange
from bot.messages import Message
from nlu.splitting import split_command

SHORTEST_PIECE = 2000  # characters: an app cuts at a paragraph, somewhere short of 4,096
LONGEST_PASTE = 1_000_000
GAP_SECONDS = 1.5


@dataclass
class _Paste:
    message: Message
    exchange: Exchange
    timer: asyncio.TimerHandle


class Pastes:
    """Holds a long message back briefly, in case more follows. Short ones pass at once."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._open: dict[str, _Paste] = {}

    def submit(self, message: Message, exchange: Exchange) -> None:
        chat, more_to_come = message.chat, len(message.text) >= SHORTEST_PIECE
        if message.upload or split_command(message.text)[0]:
            self._flush(chat)
        if paste := self._open.pop(chat, None):
            paste.timer.cancel()
            message = replace(paste.message, text=f"{paste.message.text}\n{message.text}")
        if more_to_come and len(message.text) < LONGEST_PASTE:
            timer = asyncio.get_running_loop().call_later(GAP_SECONDS, self._flush, chat)
            self._open[chat] = _Paste(message, exchange, timer)
        else:
            self._dispatcher.submit(message, exchange)

    def flush_all(self) -> None:
        for chat in list(self._open):
            self._flush(chat)

    def _flush(self, chat: str) -> None:
        if paste := self._open.pop(chat, None):
            paste.timer.cancel()
            self._dispatcher.submit(paste.message, paste.exchange)
