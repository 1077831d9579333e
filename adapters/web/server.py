"""Starts and stops the web server."""

import asyncio
import logging
from collections.abc import Callable, Mapping

from aiohttp import web
from aiohttp.typedefs import Handler

from adapters.chat.dispatch import Dispatcher
from adapters.web.routes import Routes
from bot.settings import Settings
from knowledge.errors import SetupError, cause

STOP_SECONDS = 3

log = logging.getLogger(__name__)


class WebServer:
    name = "web"

    def __init__(
        self, settings: Settings, dispatcher: Dispatcher, hooks: Mapping[str, Handler]
    ) -> None:
        self._host, self._port = settings.web_host, settings.port
        application = Routes(dispatcher, settings.pages_url).application(hooks)
        # An access log would say who asked about which site.
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=STOP_SECONDS)

    async def run(self, on_ready: Callable[[], None]) -> None:
        """Answer requests until cancelled. Raises SetupError if it cannot listen."""
        await self._runner.setup()
        try:
            await self._listen()
            on_ready()
            await asyncio.Event().wait()
        finally:
            await self._runner.cleanup()

    async def _listen(self) -> None:
        site = web.TCPSite(self._runner, self._host, self._port)
        try:
            await site.start()
        except (OSError, UnicodeError) as error:
            raise SetupError(
                cause("serve.web_port", host=self._host, port=str(self._port), why=str(error))
            ) from None
        log.info("The web pages are ready at %s", site.name)
