"""Runs the chat bots and the web pages that the settings turn on, until told to stop."""

import asyncio
import logging
import signal
from collections.abc import Coroutine
from contextlib import AbstractContextManager, ExitStack, closing, suppress

from adapters.chat.dispatch import Begin, Dispatcher, LanguageOf
from adapters.logs import discreet_logging
from adapters.service.heap import small_heap
from adapters.service.platforms import Platform, run_all
from adapters.service.worker import open_pool
from bot import metrics
from bot.alerts.schedule import checking_watches
from bot.conversation.languages import platform_language
from bot.conversation.limits import Limits
from bot.jobs.backlog import finishing_analyses, working_through_backlog
from bot.jobs.client import run_by
from bot.jobs.payloads import Deliver
from bot.jobs.pool import Pool
from bot.settings import Settings
from bot.skills.survey.listing import PublicSites
from bot.startup import open_assistant, open_library, open_store
from bot.storage.open_turns import OpenTurns
from bot.surveyor import keeping_up

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

log = logging.getLogger(__name__)


def serve_everything(settings: Settings) -> None:
    """Build the core, and serve it with its worker, metrics and daily checks."""
    trimming, store = small_heap(), open_store(settings)
    deliver, workers = _workers(settings)
    library = open_library(settings, run=run_by(deliver))
    assistant = open_assistant(settings, library, public=True, limits=Limits())
    serve(
        settings,
        assistant.begin,
        trimming,
        metrics.published(settings, store),
        working_through_backlog(library),
        finishing_analyses(library),
        keeping_up(assistant.services.surveyor),
        checking_watches(library, settings.checks_at_once),
        *workers,  # last, so that they close first and free those who wait on them
        public_sites=PublicSites(assistant.services),
        language_of=assistant.language_of,
    )


def _workers(settings: Settings) -> tuple[Deliver, list[AbstractContextManager[object]]]:
    """Return the way to the workers, and the contexts inside which it works."""
    if not settings.redis_url:
        pool = _counted_pool(settings)
        return pool.deliver, [closing(pool)]
    from bot.jobs.queue import Queue, consuming

    queue = Queue(settings)
    queue.check()
    embedded = [consuming(settings, _counted_pool(settings))] if settings.embedded_worker else []
    return queue.deliver, [*embedded, closing(queue)]


def _counted_pool(settings: Settings) -> Pool:
    pool = open_pool(settings)
    pool.on_crash = metrics.CRASHES.inc
    return pool


def serve(
    settings: Settings,
    begin: Begin,
    *background: AbstractContextManager[object],
    public_sites: PublicSites | None = None,
    language_of: LanguageOf = platform_language,
) -> None:
    """Run the platforms inside the `background` contexts, until SIGINT or SIGTERM.

    Raises SetupError if a bot cannot start or loses its token.
    """
    with (
        discreet_logging(settings.log_format),
        suppress(asyncio.CancelledError, KeyboardInterrupt),
        ExitStack() as stack,
    ):
        for context in background:
            stack.enter_context(context)
        asyncio.run(_run_until_signal(run_bots(settings, begin, public_sites, language_of)))


async def run_bots(
    settings: Settings,
    begin: Begin,
    public_sites: PublicSites | None = None,
    language_of: LanguageOf = platform_language,
) -> None:
    """Run the platforms that the settings turn on, or else the web pages, until cancelled."""
    dispatcher = Dispatcher(begin, OpenTurns(settings.home / "turns"), language_of=language_of)
    with closing(dispatcher):
        await run_all(_platforms(settings, dispatcher, public_sites), dispatcher.stopped_platforms)


def _platforms(
    settings: Settings, dispatcher: Dispatcher, public_sites: PublicSites | None
) -> list[Platform]:
    # Each library costs time and memory to import, so only those in use are loaded.
    platforms: list[Platform] = []
    store, hooks = open_store(settings), {}
    if settings.telegram_token:
        from adapters.telegram.connection import TelegramBot

        telegram = TelegramBot(settings, dispatcher, store)
        platforms.append(telegram)
        hooks = telegram.hooks
    if settings.discord_token:
        from adapters.discord.connection import DiscordBot

        platforms.append(DiscordBot(settings, dispatcher, store))
    if settings.port is not None or not platforms:
        from adapters.web.server import WebServer

        platforms.append(WebServer(settings, dispatcher, hooks, public_sites))
    return platforms


async def _run_until_signal(running: Coroutine[None, None, None]) -> None:
    loop = asyncio.get_running_loop()
    bots = asyncio.create_task(running)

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
