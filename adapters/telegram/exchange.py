"""Sends the answer to one Telegram message."""

import logging

from telegram import LinkPreviewOptions, Message, ReplyParameters
from telegram.constants import ChatType, ParseMode
from telegram.error import Forbidden, TelegramError

from adapters.dispatch import Parts
from adapters.telegram.markup import render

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

    async def _edit(self, page: str) -> bool:
        if not self._shown:
            return False
        try:
            await self._shown.edit_text(page, ParseMode.HTML, link_preview_options=NO_PREVIEW)
        except TelegramError:
            return False
        return True

    async def _send(self, page: str) -> Message:
        question = self._question
        # In a group, the quoted question shows whose answer this is. It may be deleted by now.
        quoted = ReplyParameters(question.message_id, allow_sending_without_reply=True)
        return await question.chat.send_message(
            page,
            ParseMode.HTML,
            link_preview_options=NO_PREVIEW,
            message_thread_id=question.message_thread_id if question.is_topic_message else None,
            reply_parameters=None if question.chat.type == ChatType.PRIVATE else quoted,
        )
