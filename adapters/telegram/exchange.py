"""Sends the answer to one Telegram message, or to the press of a button."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from telegram import (
    CallbackQuery,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    LinkPreviewOptions,
    MaybeInaccessibleMessage,
    Message,
    ReplyParameters,
)
from telegram.constants import ChatType, FileSizeLimit
from telegram.error import BadRequest, Forbidden, TelegramError

from adapters.telegram.markup import deliver, render
from bot.messages import Attachment, Button, Line, Reply
from bot.wording import say

NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
BUTTONS_IN_A_ROW = 2  # more would cut their labels short on a phone

log = logging.getLogger(__name__)


class TelegramExchange:
    """Replies to `question`: a person's message, or ours whose button made `press`."""

    needs_reply = False

    def __init__(
        self, question: MaybeInaccessibleMessage, press: CallbackQuery | None = None
    ) -> None:
        self._question, self._press = question, press
        self._shown: Message | None = None

    @property
    def shown_id(self) -> str:
        return str(self._shown.message_id) if self._shown else ""

    async def acknowledge(self) -> None:
        """Stop a pressed button's spinner. A press during an outage is too old for that."""
        if self._press:
            with suppress(BadRequest):
                await self._press.answer()

    async def show(self, reply: Reply) -> None:
        pages = render(reply.parts)
        try:
            for number, page in enumerate(pages, 1):
                keyboard = _keyboard(reply.buttons) if number == len(pages) else None
                if number > 1:
                    await self._send(page, keyboard)
                elif not await self._edit(page, keyboard):
                    self._shown = await self._send(page, keyboard)
        except Forbidden:
            log.info("An answer was dropped: the bot is blocked or no longer in that chat.")

    async def attach(self, file: Attachment) -> None:
        if len(file.content) <= FileSizeLimit.FILESIZE_UPLOAD:
            with suppress(TelegramError):
                chat = self._question.chat
                await chat.send_document(file.content, filename=file.name, **self._reply_options())
                return
        await self._send(render([Line(say("chat.file_not_sent", name=file.name))])[0], None)

    async def _edit(self, page: str, keyboard: InlineKeyboardMarkup | None) -> bool:
        if not self._shown:
            return False
        edit = partial(
            self._shown.edit_text, reply_markup=keyboard, link_preview_options=NO_PREVIEW
        )
        try:
            await deliver(page, edit)
        except TelegramError:
            return False
        return True

    async def _send(self, page: str, keyboard: InlineKeyboardMarkup | None) -> Message:
        send = partial(
            self._question.chat.send_message,
            reply_markup=keyboard,
            link_preview_options=NO_PREVIEW,
            **self._reply_options(),
        )
        return await deliver(page, send)

    def _reply_options(self) -> dict[str, Any]:
        question = self._question
        # In a group, the quoted question shows whose answer this is. It may be deleted by now.
        quoted = ReplyParameters(question.message_id, allow_sending_without_reply=True)
        return {
            "message_thread_id": topic_of(question),
            "reply_parameters": None if question.chat.type == ChatType.PRIVATE else quoted,
        }


def topic_of(message: MaybeInaccessibleMessage) -> int | None:
    """Return the id of the message's forum topic, if it is in one.

    A plain reply has a thread id too, but nothing can be sent to that.
    """
    if isinstance(message, Message) and message.is_topic_message:
        return message.message_thread_id
    return None


def _keyboard(buttons: Sequence[Button]) -> InlineKeyboardMarkup | None:
    keys = [InlineKeyboardButton(button.label, callback_data=button.data) for button in buttons]
    starts = range(0, len(keys), BUTTONS_IN_A_ROW)
    rows = [keys[start : start + BUTTONS_IN_A_ROW] for start in starts]
    return InlineKeyboardMarkup(rows) if rows else None
