"""Decides which Telegram messages are meant for us, and hands them to the dispatcher."""

import re
from dataclasses import replace
from functools import partial

import telegram
from telegram.constants import ChatMemberStatus, ChatType
from telegram.error import TelegramError
from telegram.ext import filters

from adapters.chat.dispatch import Dispatcher, blocking
from adapters.telegram.exchange import TelegramExchange, topic_of
from adapters.telegram.inline import message_from, site_in_link
from adapters.telegram.pastes import Pastes
from bot.conversation.commands import INTENTS
from bot.messages import Alerting, Message, Upload
from bot.wording import say, speaking
from nlu.splitting import TAKE_A_COPY, split_command

# Edits, channel posts, notices such as "message pinned" and shared verdicts ask nothing.
NEW_MESSAGES = filters.UpdateType.MESSAGE & ~filters.StatusUpdate.ALL & ~filters.VIA_BOT

COMMAND = re.compile(r"/(?P<name>\w+)(?:@(?P<bot>\w+))?", re.ASCII)


class TelegramInbox:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self.pastes = Pastes(dispatcher)

    async def receive(self, update: telegram.Update, _context: object) -> None:
        message = update.message
        assert message
        # Anonymous admins and channels all share one stand-in user.
        asked = _empty_message(message, message.sender_chat or message.from_user or message.chat)
        exchange, private = TelegramExchange(message), message.chat.type == ChatType.PRIVATE
        is_file = message.document and not message.animation
        written = (message.caption or "") if is_file else message.text
        if written is None:
            if private:
                self._dispatcher.tell(asked, "chat.text_only", exchange)
            return
        text = _words_for_us(message, written)
        if text is None:
            return
        asked = replace(asked, text=text, upload=_upload(message, split_command(text)[0]))
        if private:
            self.pastes.submit(asked, exchange)
        else:
            self._dispatcher.submit(asked, exchange)

    async def press(self, update: telegram.Update, _context: object) -> None:
        press = update.callback_query
        assert press
        if not press.message:  # we put no button on a shared verdict
            with speaking(await self._dispatcher.language_of(message_from(press.from_user))):
                await press.answer(say("buttons.expired"))
            return
        asked = replace(
            _empty_message(press.message, press.from_user), text=press.data or "", pressed=True
        )
        self._dispatcher.submit(asked, TelegramExchange(press.message, press))


def _empty_message(
    place: telegram.MaybeInaccessibleMessage, sender: telegram.User | telegram.Chat
) -> Message:
    chat = ":".join(map(str, filter(None, ["telegram", place.chat.id, topic_of(place)])))
    alerting = Alerting(
        blocking(partial(_is_admin, place.chat, sender)),
        private=place.chat.type == ChatType.PRIVATE,
    )
    return replace(message_from(sender), chat=chat, alerting=alerting)


async def _is_admin(chat: telegram.Chat, sender: telegram.User | telegram.Chat) -> bool:
    if chat.type == ChatType.PRIVATE:
        return True
    if isinstance(sender, telegram.Chat):
        return sender == chat  # only an admin can write as the group
    try:
        member = await chat.get_member(sender.id)
    except TelegramError:  # Telegram promises that call only to a bot that is an admin itself
        return any(admin.user.id == sender.id for admin in await chat.get_administrators())
    return member.status in (ChatMemberStatus.OWNER, ChatMemberStatus.ADMINISTRATOR)


def _upload(message: telegram.Message, command: str) -> Upload | None:
    document = message.document or _earlier_file(message, command)
    if not document:
        return None

    async def download() -> bytes:
        return bytes(await (await document.get_file()).download_as_bytearray())

    return Upload(document.file_size or 0, blocking(download), document.file_name or "")


def _earlier_file(message: telegram.Message, command: str) -> telegram.Document | None:
    """Return the file that `message` replies to, unless it is one of our own reports."""
    earlier = message.reply_to_message
    if not (earlier and earlier.document) or earlier.animation:
        return None
    if command == "watch":
        return None if (earlier.document.file_name or "").endswith(".html") else earlier.document
    return earlier.document if command in TAKE_A_COPY and not _replies_to_us(message) else None


def _words_for_us(message: telegram.Message, text: str) -> str | None:
    """Return `text` without the bot's name, or None if it is not addressed to the bot."""
    private, us = message.chat.type == ChatType.PRIVATE, message.get_bot().username
    command = COMMAND.match(text)
    if not command:
        words, mentions = re.subn(rf"(?i)(?<![\w@])@{us}\b[,:]?", "", text)
        return words.strip() if private or mentions or _replies_to_us(message) else None
    if command["bot"] and command["bot"].lower() != us.lower():
        return None
    name, rest = command["name"].lower(), text[command.end() :]
    if name == "start" and (site := site_in_link(rest.strip())):
        return f"/sell {site}"
    return f"/{name}{rest}" if private or name in INTENTS else None


def _replies_to_us(message: telegram.Message) -> bool:
    earlier = message.reply_to_message
    # Every message in a topic counts as a reply to the notice that opened it.
    if not earlier or earlier.forum_topic_created or not earlier.from_user:
        return False
    return earlier.from_user.id == message.get_bot().id
