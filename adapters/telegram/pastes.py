"""Telegram's apps cut a long paste into several messages. This joins them again."""

import asyncio
from dataclasses import dataclass, replace

from adapters.chat.dispatch import Dispatcher, Exchange
from bot.conversation.commands import command_in
from bot.messages import Message

SHORTEST_PIECE = 2000  # characters: an app cuts at a paragraph, somewhere short of 4,096
LONGEST_PASTE = 1_000_000
GAP_SECONDS = 1.5


@dataclass
class _Paste:
    message: Message
    exchange: Exchange
    timer: asyncio.TimerHandle


class Pastes:
    """Stands in front of the dispatcher. A short message that follows no long one isn't delayed."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._open: dict[str, _Paste] = {}

    def submit(self, message: Message, exchange: Exchange) -> None:
        chat, more_to_come = message.chat, len(message.text) >= SHORTEST_PIECE
        if message.upload or command_in(message.text)[0]:
            self._close(chat)
        if paste := self._open.pop(chat, None):
            paste.timer.cancel()
            message = replace(paste.message, text=f"{paste.message.text}\n{message.text}")
        if more_to_come and len(message.text) < LONGEST_PASTE:
            timer = asyncio.get_running_loop().call_later(GAP_SECONDS, self._close, chat)
            self._open[chat] = _Paste(message, exchange, timer)
        else:
            self._dispatcher.submit(message, exchange)

    def close_all(self) -> None:
        for chat in list(self._open):
            self._close(chat)

    def _close(self, chat: str) -> None:
        if paste := self._open.pop(chat, None):
            paste.timer.cancel()
            self._dispatcher.submit(paste.message, paste.exchange)
