"""The installed command, in a process of its own."""

import asyncio
import os
import sysconfig
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager
from pathlib import Path

from tests.fakes.platform import PATIENCE_SECONDS


@asynccontextmanager
async def fineprint(*arguments):
    # The tests have fetched the encoder already, and the loopback guard ends at this process.
    environment = {**os.environ, "HF_HUB_OFFLINE": "1"}
    command = Path(sysconfig.get_path("scripts"), "fineprint")
    process = await asyncio.create_subprocess_exec(
        command, *arguments, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def output(process):
    streams = await asyncio.wait_for(process.communicate(), PATIENCE_SECONDS)
    return b"".join(streams).decode()
