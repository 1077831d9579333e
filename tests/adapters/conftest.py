import asyncio
from contextlib import asynccontextmanager, suppress

import pytest
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from adapters.discord import connection
from adapters.service.serve import run_bots
from bot.settings import Settings
from tests.fakes.core import FakeCore
from tests.fakes.discord import FakeDiscord
from tests.fakes.processes import Redis
from tests.fakes.telegram import FakeTelegram


@pytest.fixture
def core():
    core = FakeCore()
    yield core
    core.finish_reading.set()


@pytest.fixture
async def telegram(home, monkeypatch):
    """A stand-in for Telegram, with the settings that lead to it."""
    async with FakeTelegram() as server:
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("FINEPRINT_TELEGRAM_TOKEN", server.token)
        monkeypatch.setenv("FINEPRINT_TELEGRAM_API_URL", server.url)
        yield server
    assert server.violations == []


@pytest.fixture
async def discord(home, monkeypatch):
    """A stand-in for Discord, for this process and any that it starts."""
    async with FakeDiscord() as server:
        monkeypatch.setenv("FINEPRINT_DISCORD_TOKEN", server.token)
        for name, value in server.for_a_process.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(Route, "BASE", server.url)
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(server.gateway))
        monkeypatch.setattr(connection, "GUILD_SECONDS", 0.05)
        yield server
    assert server.violations == []


@pytest.fixture
def serving():
    """`async with serving(begin, *servers) as task` runs the bots whose stand-ins are in use."""

    @asynccontextmanager
    async def serve(begin, *servers):
        for server in servers:
            server.calls = []  # of an earlier run
        bots = asyncio.create_task(run_bots(Settings(), begin))
        try:
            for server in servers:
                await server.ready()
            yield bots
        finally:
            if bots.cancel():
                with suppress(asyncio.CancelledError):
                    await bots

    return serve


@pytest.fixture
async def redis(home, monkeypatch):
    """A real Redis, with the setting that leads to it."""
    server = Redis()
    await server.start()
    monkeypatch.setenv("FINEPRINT_REDIS_URL", server.url)
    yield server
    await server.stop()
