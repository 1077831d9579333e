"""Sends alerts to Telegram chats."""

from collections.abc import Sequence
from functools import partial

from telegram import Bot
from telegram.constants import ParseMode
from telegram.error import BadRequest, ChatMigrated, Forbidden

from adapters.chat.delivery import ChatGone, ChatMoved
from adapters.telegram.exchange import NO_PREVIEW
from adapters.telegram.markup import deliver, render
from bot.messages import Part
from bot.storage.watches import room_of

PRIVATE_SECONDS = 1.0
GROUP_SECONDS = 3.0  # 20 messages a minute


class TelegramSender:
    platform = "telegram"

    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    def render(self, parts: Sequence[Part]) -> list[str]:
        return render(parts)

    def pause_seconds(self, chat: str) -> float:
        return GROUP_SECONDS if chat.startswith("telegram:-") else PRIVATE_SECONDS

    async def send(self, chat: str, page: str, key: str) -> None:
        """Send one page. `key` is unused, since Telegram can't recognise a repeat."""
        number, *topic = map(int, chat.split(":")[1:])
        send = partial(
            self._bot.send_message,
            number,
            link_preview_options=NO_PREVIEW,
            message_thread_id=topic[0] if topic else None,
        )
        try:
            await deliver(page, send)
        except ChatMigrated as moved:
            raise ChatMoved(f"telegram:{moved.new_chat_id}") from None
        except Forbidden:
            raise ChatGone(room_of(chat)) from None
        except BadRequest as error:
            # Only the description tells these from a closed topic or a lost right, which may pass.
            if "chat not found" in error.message.lower():
                raise ChatGone(room_of(chat)) from None
            if topic and "thread not found" in error.message.lower():
                raise ChatGone(chat) from None
            raise

    async def edit(self, chat: str, message_id: str, page: str) -> bool:
        try:
            await self._bot.edit_message_text(
                page,
                int(chat.split(":")[1]),
                int(message_id),
                parse_mode=ParseMode.HTML,
                link_preview_options=NO_PREVIEW,
            )
        except BadRequest:
            return False
        return True
