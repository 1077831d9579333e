"""Sends the answer to one Telegram message."""

import logging
from contextlib import suppress
from typing import Any

from telegram import LinkPreviewOptions, Message, ReplyParameters
from telegram.constants import ChatType, FileSizeLimit, ParseMode
from telegram.error import Forbidden, TelegramError

from adapters.dispatch import Parts
from adapters.telegram.markup import render
from bot.messages import Attachment, Line
from bot.wording import say

NO_PREVIEW = LinkPreviewOptions(is_disabled=True)

log = logging.getLogger(__name__)


class TelegramExchange:
    def __init__(self, question: Message) -> None:
        self._question = question
        self._shown: Message | None = None

    async def acknowledge(self) -> None:
        """Telegram sets no deadline, so there is nothing to send."""

    async def show(self, parts: Parts) -> None:
        first, *rest = render(parts)
        try:
            if not await self._edit(first):
                self._shown = await self._send(first)
            for page in rest:
                await self._send(page)
        except Forbidden:
            log.info("An answer was dropped: the bot is blocked or no longer in that chat.")

    async def attach(self, file: Attachment) -> None:
        if len(file.content) <= FileSizeLimit.FILESIZE_UPLOAD:
            with suppress(TelegramError):
                chat = self._question.chat
                await chat.send_document(file.content, filename=file.name, **self._place())
                return
        await self._send(*render([Line(say("chat.file_not_sent", name=file.name))]))

    async def _edit(self, page: str) -> bool:
        if not self._shown:
            return False
        try:
            await self._shown.edit_text(page, ParseMode.HTML, link_preview_options=NO_PREVIEW)
        except TelegramError:
            return False
        return True

    async def _send(self, page: str) -> Message:
        return await self._question.chat.send_message(
            page, ParseMode.HTML, link_preview_options=NO_PREVIEW, **self._place()
        )

    def _place(self) -> dict[str, Any]:
        question = self._question
        # In a group, the quoted question shows whose answer this is. It may be deleted by now.
        quoted = ReplyParameters(question.message_id, allow_sending_without_reply=True)
        return {
            "message_thread_id": question.message_thread_id if question.is_topic_message else None,
            "reply_parameters": None if question.chat.type == ChatType.PRIVATE else quoted,
        }
