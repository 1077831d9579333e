"""Starts and stops the web server."""

import asyncio
import logging
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler

from adapters.chat.dispatch import Dispatcher
from adapters.web.routes import Routes
from bot.settings import Settings
from bot.skills.survey.listing import PublicSites
from bot.wording import say
from knowledge.errors import SetupError, cause
from knowledge.sites import is_ip

STOP_SECONDS = 3
LOCAL_HOST, LOCAL_PORT, ANY_PORT = "127.0.0.1", 8000, 0

log = logging.getLogger(__name__)


class WebServer:
    """With no port in the settings, it serves this machine alone, and prints its address."""

    name = "web"

    def __init__(
        self,
        settings: Settings,
        dispatcher: Dispatcher,
        hooks: Mapping[str, Handler],
        public_sites: PublicSites | None,
    ) -> None:
        self._port = settings.port
        self._host = host = LOCAL_HOST if settings.port is None else settings.web_host
        loopback = host == "localhost" or (is_ip(host) and ip_address(host).is_loopback)
        routes = Routes(dispatcher, settings.pages_url, public_sites, loopback=loopback)
        # An access log would say who asked about which site.
        self._runner = web.AppRunner(
            routes.application(hooks), access_log=None, shutdown_timeout=STOP_SECONDS
        )

    async def run(self, on_ready: Callable[[], None]) -> None:
        """Answer requests until cancelled. Raises SetupError if it cannot listen."""
        await self._runner.setup()
        try:
            if self._port is None:
                sys.stdout.write(say("web.local", address=await self._listen_locally()) + "\n")
                sys.stdout.flush()
            else:
                log.info("The web pages are ready at %s", await self._listen(self._port))
            on_ready()
            await asyncio.Event().wait()
        finally:
            await self._runner.cleanup()

    async def _listen_locally(self) -> str:
        with suppress(SetupError):  # many programs like that port
            return await self._listen(LOCAL_PORT)
        return await self._listen(ANY_PORT)

    async def _listen(self, port: int) -> str:
        """Start listening, and return the address."""
        site = web.TCPSite(self._runner, self._host, port)
        try:
            await site.start()
        except (OSError, UnicodeError) as error:
            raise SetupError(
                cause("serve.web_port", host=self._host, port=str(port), why=str(error))
            ) from None
        return site.name
