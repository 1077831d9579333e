"""Starts, connects and stops the Telegram bot."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Any

from telegram import ChatMember, Update
from telegram.error import BadRequest, Conflict, InvalidToken, TelegramError
from telegram.ext import (
    ApplicationHandlerStop,
    CallbackQueryHandler,
    ChatMemberHandler,
    InlineQueryHandler,
    MessageHandler,
    TypeHandler,
    Updater,
    filters,
)

from adapters.chat.delivery import AlertDelivery
from adapters.chat.dispatch import Dispatcher
from adapters.chat.recovery import recovering
from adapters.telegram.api import Api
from adapters.telegram.incoming import NEW_MESSAGES, TelegramInbox
from adapters.telegram.inline import answer_inline
from adapters.telegram.sender import TelegramSender
from adapters.telegram.webhook import PATH, Webhook
from bot.conversation.commands import COMMANDS
from bot.settings import Settings
from bot.storage import Store
from bot.wording import LANGUAGES, speaking
from knowledge.api.languages import ENGLISH
from knowledge.cache import ExpiringCache
from knowledge.errors import SetupError, cause

STOP_SECONDS = 3
UPDATES = (Update.MESSAGE, Update.CALLBACK_QUERY, Update.INLINE_QUERY, Update.MY_CHAT_MEMBER)
MOST_UPDATES_KNOWN, UPDATE_SECONDS = 2000, 24 * 3600  # Telegram keeps an update for a day

log = logging.getLogger(__name__)


class TelegramBot:
    """The Telegram platform. `hooks` are the routes that it needs on the web server."""

    name = "telegram"

    def __init__(self, settings: Settings, dispatcher: Dispatcher, store: Store) -> None:
        self._dispatcher, self._store = dispatcher, store
        self._inbox = TelegramInbox(dispatcher)
        self._seen = ExpiringCache[int, bool](MOST_UPDATES_KNOWN, UPDATE_SECONDS)
        self._webhook = Webhook(settings) if settings.telegram_webhook_url else None
        self.hooks = {PATH: self._webhook.receive} if self._webhook else {}
        self._api = Api(settings)
        self._application = self._api.application
        self._application.add_handler(TypeHandler(Update, self._drop_repeat), group=-1)
        self._application.add_handlers(
            [
                MessageHandler(NEW_MESSAGES, self._inbox.receive),
                CallbackQueryHandler(self._inbox.press),
                InlineQueryHandler(partial(answer_inline, dispatcher), block=False),
                MessageHandler(filters.StatusUpdate.MIGRATE, self._migrate),
                ChatMemberHandler(self._forget_if_removed, block=False),
            ]
        )

    async def run(self, on_ready: Callable[[], None]) -> None:
        async with AsyncExitStack() as stack:
            with self._api.explaining_errors():
                await self._start(stack)
            log.info("Telegram is ready. Talk to the bot at %s", self._application.bot.link)
            on_ready()
            raise await self._api.refusal()

    async def _start(self, stack: AsyncExitStack) -> None:
        """Start the bot. Unwinding `stack` stops polling, lets answers finish, then disconnects."""
        application, updater = self._application, self._application.updater
        assert updater
        # The application closes its bot only after a start that succeeded.
        stack.push_async_callback(application.bot.shutdown)
        await stack.enter_async_context(application)
        for language in dict.fromkeys([ENGLISH, *LANGUAGES]):
            await self._set_menu(language)
        sender = TelegramSender(application.bot)
        await stack.enter_async_context(recovering(self._dispatcher.open_turns, sender))
        await stack.enter_async_context(AlertDelivery(self._store, sender).delivering())
        stack.push_async_callback(self._dispatcher.drain, self.name)
        stack.callback(self._inbox.pastes.flush_all)
        await application.start()
        stack.push_async_callback(application.stop)
        if self._webhook:
            return await self._listen(self._webhook, stack)
        stack.push_async_callback(_stop_polling, updater)
        await updater.start_polling(allowed_updates=UPDATES, error_callback=_log_outage)

    async def _set_menu(self, language: str) -> None:
        """Declare the commands in a language. The English ones are for everyone else too."""
        with speaking(language):
            menu = [(command.name, command.description) for command in COMMANDS]
        code = None if language == ENGLISH else language
        await self._application.bot.set_my_commands(menu, language_code=code)

    async def _listen(self, webhook: Webhook, stack: AsyncExitStack) -> None:
        """Set the webhook. It stays set after a stop, so Telegram keeps what comes meanwhile."""
        bot = self._application.bot

        def deliver(update: dict[str, Any]) -> None:
            self._application.update_queue.put_nowait(Update.de_json(update, bot))

        webhook.deliver = deliver
        stack.callback(setattr, webhook, "deliver", None)
        try:
            await bot.set_webhook(webhook.url, allowed_updates=UPDATES, secret_token=webhook.secret)
        except BadRequest as error:
            raise SetupError(cause("telegram.webhook_refused", why=error.message)) from None

    async def _drop_repeat(self, update: Update, _context: object) -> None:
        if update.update_id in self._seen:
            raise ApplicationHandlerStop
        self._seen[update.update_id] = True

    async def _forget_if_removed(self, update: Update, _context: object) -> None:
        """Erase a chat that removed the bot. A block in a private chat is reported so too."""
        change = update.my_chat_member
        if change and change.new_chat_member.status in (ChatMember.LEFT, ChatMember.BANNED):
            await asyncio.to_thread(self._store.chats.forget, f"telegram:{change.chat.id}")

    async def _migrate(self, update: Update, _context: object) -> None:
        """Follow a group that became a supergroup. Both chats are told, in either order."""
        if message := update.message:
            ids = message.migrate_from_chat_id, message.migrate_to_chat_id
            old, new = (f"telegram:{number or message.chat_id}" for number in ids)
            await asyncio.to_thread(self._store.watches.move_chat, old, new)


async def _stop_polling(updater: Updater) -> None:
    if updater.running:
        # During an outage the library would first sleep out its back-off, for up to 30 seconds.
        with suppress(InvalidToken, TimeoutError):
            async with asyncio.timeout(STOP_SECONDS):
                await updater.stop()


def _log_outage(error: TelegramError) -> None:
    if isinstance(error, Conflict):
        log.warning("Another program is using FINEPRINT_TELEGRAM_TOKEN. Stop one of the two.")
    else:
        log.warning("Telegram is not answering (%s). Trying again.", type(error).__name__)
