"""How fast single-threaded workers read new sites, and check unchanged ones, through real Redis.

Each worker is held to a core of its own, or one with two jobs in hand would use two.
"""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import psutil

from bot.jobs.client import run_by
from bot.jobs.queue import Queue
from bot.settings import Settings
from bot.startup import open_library
from lab.loopback import as_page, website
from lab.timing import megabytes, usual_policies
from tests.fakes.processes import Redis, fineprint, logged
from tests.fakes.storing import sql

SITES = 16
AT_ONCE = 8
SIZE = "select page_count * page_size from pragma_page_count, pragma_page_size"  # with the log's


def measure() -> dict[str, float]:
    with ExitStack() as stack:
        pages = (as_page(path.read_text("utf-8")) for path in usual_policies()[:SITES])
        sites = [stack.enter_context(website(partial(str, page))) for page in pages]
        one, two = (asyncio.run(_run(sites, workers)) for workers in (1, 2))
    return {**one, "two_workers_over_one": one["worker_read_seconds"] / two["worker_read_seconds"]}


async def _run(sites: list[str], workers: int) -> dict[str, float]:
    """Return what one site costs with this many workers."""
    async with AsyncExitStack() as stack:
        home, redis = stack.enter_context(TemporaryDirectory()), Redis()
        await redis.start()
        stack.push_async_callback(redis.stop)
        environment = {
            "FINEPRINT_REDIS_URL": redis.url,
            "FINEPRINT_ALLOW_HOSTS": "127.0.0.1",
            "FINEPRINT_BROWSER": "false",
            "FINEPRINT_THREADS": "1",
        }
        stack.enter_context(patch.dict(os.environ, environment))
        for core in sorted(os.sched_getaffinity(0))[:workers]:
            worker = await stack.enter_async_context(fineprint("worker"))
            os.sched_setaffinity(worker.pid, {core})  # before it has threads, which inherit this
            await logged(worker, "A worker is ready")
        settings, process = Settings(home=Path(home)), psutil.Process(worker.pid)
        processes = [process, *process.children()]
        library = open_library(settings, run=run_by(Queue(settings).deliver))
        jobs: dict[str, Callable[[str], object]] = {"read": library.warm, "check": library.refresh}
        figures: dict[str, float] = {}
        for name, job in jobs.items():
            before = time.perf_counter(), _cpu_seconds(processes), time.process_time()
            with ThreadPoolExecutor(AT_ONCE) as pool:
                await asyncio.to_thread(list, pool.map(job, sites))
            after = time.perf_counter(), _cpu_seconds(processes), time.process_time()
            names = f"worker_{name}_seconds", f"worker_{name}_cpu", f"serve_{name}_cpu"
            figures |= {
                figure: (end - start) / len(sites)
                for figure, start, end in zip(names, before, after, strict=True)
            }
        [(stored,)] = sql(settings.home, SIZE)
        return figures | {
            "stored_mb_a_site": stored / len(sites) / 1e6,
            "worker_mb": megabytes(process),
        }


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in processes))
