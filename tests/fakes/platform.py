"""What the stand-ins for Telegram and Discord share: a loopback server, and a way to wait."""

import asyncio

from aiohttp import web

PATIENCE_SECONDS = 60


def utf16(text):
    return len(text.encode("utf-16-le")) // 2


async def until(condition):
    """Wait for `condition()` to hold, and return its value. The limit only ends a failing test."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return value


class Platform:
    """`violations` lists every request that broke the platform's rules, even if it was retried."""

    def __init__(self):
        self.violations, self._port = [], 0

    def routes(self):
        raise NotImplementedError

    async def __aenter__(self):
        await self.open()
        return self

    async def open(self):
        """After `close`, at the same address."""
        application = web.Application(client_max_size=64 * 2**20)
        application.add_routes(self.routes())
        self._runner = web.AppRunner(
            application, access_log=None, handler_cancellation=True, shutdown_timeout=0.1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port).start()
        self._port = self._runner.addresses[0][1]
        self.url = f"http://127.0.0.1:{self._port}"

    async def __aexit__(self, *_):
        await self.close()

    async def close(self):
        if self._runner.server:
            await self._runner.cleanup()
