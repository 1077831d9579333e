import logging
import re
from contextlib import AsyncExitStack

import aiohttp
import pytest

from tests.fakes.platform import until


@pytest.fixture
async def visitor():
    """`visitor()` returns a client with cookies of its own, for the last address given."""
    addresses = []
    async with AsyncExitStack() as stack:

        def new(*address):
            addresses.extend(address)
            client = aiohttp.ClientSession(addresses[-1], cookie_jar=aiohttp.CookieJar(unsafe=True))
            stack.push_async_callback(client.close)
            return client

        yield new


@pytest.fixture
async def visit(serving, visitor, monkeypatch, caplog):
    """`await visit(begin)` serves the pages on a free port, and returns a client for them."""
    monkeypatch.setenv("PORT", "0")
    caplog.set_level(logging.INFO, "adapters")
    async with AsyncExitStack() as stack:

        async def start(begin, *servers):
            await stack.enter_async_context(serving(begin, *servers))
            ready = await until(lambda: re.search(r"ready at (http://127.0.0.1:\d+)", caplog.text))
            return visitor(ready[1])

        yield start
