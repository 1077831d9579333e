"""Decides which Telegram messages are meant for us, and hands them to the dispatcher."""

import re
from functools import partial

import telegram
from telegram.constants import ChatMemberStatus, ChatType
from telegram.ext import filters

from adapters.dispatch import Dispatcher, blocking
from adapters.telegram.exchange import TelegramExchange
from bot.commands import COMMANDS
from bot.messages import Alerting, Message, Upload

TEXT_ONLY = (
    "I can only read text. Try: does example.com sell my data? "
    "If that is a list of sites to watch, reply to it with /watch."
)

# Edits, channel posts and notices such as "message pinned" ask nothing.
NEW_MESSAGES = filters.UpdateType.MESSAGE & ~filters.StatusUpdate.ALL

COMMAND = re.compile(r"/(?P<name>\w+)(?:@(?P<bot>\w+))?", re.ASCII)
# Telegram sends /start by itself, so it has no place in the menu.
KNOWN_COMMANDS = frozenset({"start", *(command.name for command in COMMANDS)})


def receive(message: telegram.Message, dispatcher: Dispatcher) -> None:
    chat = f"telegram:{message.chat_id}"
    if message.is_topic_message:
        chat += f":{message.message_thread_id}"
    written = message.caption if message.document else message.text
    if written is None or (message.document and not COMMAND.match(written)):
        if message.chat.type == ChatType.PRIVATE:
            dispatcher.tell(chat, TEXT_ONLY, TelegramExchange(message))
    elif (text := _words_for_us(message, written)) is not None:
        # Anonymous admins and channels all share one stand-in user.
        sender = message.sender_chat or message.from_user or message.chat
        alerting, upload = Alerting(blocking(partial(_is_admin, message))), _upload(message)
        asked = Message(text, chat, f"telegram:{sender.id}", alerting=alerting, upload=upload)
        dispatcher.submit(asked, TelegramExchange(message))


async def _is_admin(message: telegram.Message) -> bool:
    if message.chat.type == ChatType.PRIVATE:
        return True
    if message.sender_chat or not message.from_user:
        return message.sender_chat == message.chat  # only an admin can write as the group
    member = await message.chat.get_member(message.from_user.id)
    return member.status in (ChatMemberStatus.OWNER, ChatMemberStatus.ADMINISTRATOR)


def _upload(message: telegram.Message) -> Upload | None:
    """The message's own file, or else that of the one it replies to, unless that is a page."""
    earlier = message.reply_to_message and message.reply_to_message.document
    if earlier and (earlier.file_name or "").endswith(".html"):
        earlier = None  # "/watch" in reply to a report means the report's site
    if not (document := message.document or earlier):
        return None

    async def download() -> bytes:
        return bytes(await (await document.get_file()).download_as_bytearray())

    return Upload(document.file_size or 0, blocking(download))


def _words_for_us(message: telegram.Message, text: str) -> str | None:
    private = message.chat.type == ChatType.PRIVATE
    command = COMMAND.match(text)
    if not command:
        return text if private or _replies_to_us(message) else None
    if command["bot"] and command["bot"].lower() != message.get_bot().username.lower():
        return None
    name = command["name"].lower()
    return f"/{name}{text[command.end() :]}" if private or name in KNOWN_COMMANDS else None


def _replies_to_us(message: telegram.Message) -> bool:
    earlier = message.reply_to_message
    # Every message in a topic counts as a reply to the notice that opened it.
    if not earlier or earlier.forum_topic_created or not earlier.from_user:
        return False
    return earlier.from_user.id == message.get_bot().id
