"""The installed command and a real Redis, each in a process of its own."""

import asyncio
import os
import shutil
import socket
import subprocess
import sysconfig
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil
import pytest
import redis

from tests.fakes.platform import PATIENCE_SECONDS, until

COMMAND = Path(sysconfig.get_path("scripts"), "fineprint")


@asynccontextmanager
async def fineprint(*arguments, **settings):
    # The tests have fetched the encoder already, and the loopback guard ends at this process.
    environment = {**os.environ, "HF_HUB_OFFLINE": "1", **settings}
    process = await asyncio.create_subprocess_exec(
        COMMAND, *arguments, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            for child in children_of(process):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            process.kill()
        await process.communicate()


async def output(process):
    streams = await asyncio.wait_for(process.communicate(), PATIENCE_SECONDS)
    return b"".join(streams).decode()


async def logged(process, words):
    """Wait for `words` in its log, and return the log up to them."""
    log = await asyncio.wait_for(process.stderr.readuntil(words.encode()), PATIENCE_SECONDS)
    return log.decode()


def children_of(process):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(process.pid).children()
    return []


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Redis:
    def __init__(self, options=("--save", "")):
        if not (shutil.which("redis-server") or os.environ.get("CI")):
            pytest.skip("redis-server is not installed")
        self._options, self.port = options, free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    async def start(self):
        command = ["redis-server", *self._options, "--bind", "127.0.0.1", "--port", str(self.port)]
        self._process = await asyncio.create_subprocess_exec(*command, stdout=subprocess.DEVNULL)
        await until(self._answers)

    async def stop(self):
        if self._process.returncode is None:
            self._process.kill()
            await self._process.wait()

    def contents(self):
        """Return each key with its text, or with the texts in its hash or list."""
        with redis.from_url(self.url) as client:
            readers = {
                b"string": lambda key: [client.get(key) or b""],
                b"hash": client.hvals,
                b"list": lambda key: client.lrange(key, 0, -1),
            }
            return {
                key.decode(): b"".join(readers.get(client.type(key), lambda _: [])(key))
                for key in client.scan_iter()
            }

    def seconds_left(self, key):
        with redis.from_url(self.url) as client:
            return client.ttl(key)

    def _answers(self):
        with suppress(redis.RedisError), redis.from_url(self.url) as client:
            return client.ping()
