"""Runs the chat bots and the web pages that the settings turn on, until told to stop."""

import asyncio
import logging
import signal
from collections.abc import Callable, Coroutine
from contextlib import AbstractContextManager, ExitStack, closing, suppress

from adapters.dispatch import Begin, Dispatcher
from adapters.logs import discreet_logging
from bot.settings import Settings
from bot.startup import open_directory, open_store
from bot.suggestions import Suggestions
from knowledge.errors import SetupError

Run = Callable[[], Coroutine[None, None, None]]

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

log = logging.getLogger(__name__)


def serve(settings: Settings, begin: Begin, *chores: AbstractContextManager[None]) -> None:
    """Block until SIGINT or SIGTERM. Raises SetupError if a bot cannot start or loses its token."""
    with (
        discreet_logging(),
        suppress(asyncio.CancelledError, KeyboardInterrupt),
        ExitStack() as stack,
    ):
        for chore in chores:
            stack.enter_context(chore)
        asyncio.run(_run_until_signal(settings, begin))


def require_platform(settings: Settings) -> None:
    """Raise SetupError if there is nothing to run. Cheap, so it can come before loading models."""
    if not (settings.telegram_token or settings.discord_token or settings.port is not None):
        raise SetupError(
            "No bot token is set. Set FINEPRINT_TELEGRAM_TOKEN (from @BotFather in Telegram), "
            "FINEPRINT_DISCORD_TOKEN (from https://discord.com/developers/applications) or both. "
            "For the web pages, set PORT. To ask without a bot, run `fineprint chat`."
        )


async def run_bots(settings: Settings, begin: Begin) -> None:
    """Run until cancelled. A bot that fails stops the others, so that the operator notices."""
    require_platform(settings)
    with closing(Dispatcher(begin)) as dispatcher:
        bots = _bots(settings, dispatcher)
        try:
            async with asyncio.TaskGroup() as group:
                for run in bots:
                    group.create_task(run())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None


def _bots(settings: Settings, dispatcher: Dispatcher) -> list[Run]:
    # Each library costs time and memory to import, so only those in use are loaded.
    bots: list[Run] = []
    hooks = {}
    store = open_store(settings)
    if settings.telegram_token:
        from adapters.telegram.connection import TelegramBot

        telegram = TelegramBot(settings, dispatcher, store)
        bots.append(telegram.run)
        hooks = telegram.hooks
    if token := settings.discord_token:
        from adapters.discord.connection import DiscordBot

        suggestions = Suggestions(open_directory(settings), store)
        bots.append(
            DiscordBot(token.get_secret_value().strip(), dispatcher, store, suggestions).run
        )
    if settings.port is not None:
        from adapters.web.server import WebServer

        bots.append(WebServer(settings, dispatcher, hooks).run)
    return bots


async def _run_until_signal(settings: Settings, begin: Begin) -> None:
    loop = asyncio.get_running_loop()
    bots = asyncio.create_task(run_bots(settings, begin))

    def stop() -> None:
        log.info("Stopping. A second signal stops at once.")
        for number in STOP_SIGNALS:
            loop.remove_signal_handler(number)
            signal.signal(number, signal.SIG_DFL)
        bots.cancel()

    # Windows has no such handlers; there, asyncio.run cancels this task on Ctrl-C.
    with suppress(NotImplementedError):
        for number in STOP_SIGNALS:
            loop.add_signal_handler(number, stop)
    await bots
