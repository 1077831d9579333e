"""Decides which Telegram messages are meant for us, and hands them to the dispatcher."""

import re

import telegram
from telegram.constants import ChatType
from telegram.ext import filters

from adapters.dispatch import Dispatcher
from adapters.telegram.exchange import TelegramExchange
from bot.commands import COMMANDS
from bot.messages import Message

TEXT_ONLY = "I can only read text. Try: does example.com sell my data?"

# Edits, channel posts and notices such as "message pinned" ask nothing.
NEW_MESSAGES = filters.UpdateType.MESSAGE & ~filters.StatusUpdate.ALL

COMMAND = re.compile(r"/(?P<name>\w+)(?:@(?P<bot>\w+))?", re.ASCII)
# Telegram sends /start by itself, so it has no place in the menu.
KNOWN_COMMANDS = frozenset({"start", *(command.name for command in COMMANDS)})


def receive(message: telegram.Message, dispatcher: Dispatcher) -> None:
    chat = f"telegram:{message.chat_id}"
    if message.is_topic_message:
        chat += f":{message.message_thread_id}"
    if message.text is None:
        if message.chat.type == ChatType.PRIVATE:
            dispatcher.tell(chat, TEXT_ONLY, TelegramExchange(message))
    elif (text := _words_for_us(message, message.text)) is not None:
        # Anonymous admins and channels all share one stand-in user.
        sender = message.sender_chat or message.from_user or message.chat
        dispatcher.submit(Message(text, chat, f"telegram:{sender.id}"), TelegramExchange(message))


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
