"""A real `serve`, with both bots and its worker, asked through the tests' stand-ins.

Memory is the resident size of `serve` and its worker together, with their libraries counted once.
"""

import asyncio
import itertools
import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from unittest.mock import patch

import psutil

from bot.settings import Settings
from bot.startup import open_library
from bot.storage import Store
from knowledge.models.version import models_version
from lab.benchmarks.stock import QUESTIONS
from lab.loopback import as_page, raw_server, website
from lab.timing import megabytes, usual_policies
from tests.fakes.discord import FakeDiscord
from tests.fakes.platform import until
from tests.fakes.processes import fineprint
from tests.fakes.telegram import FakeTelegram, Sent

SPECIFIC = [
    "does {} say anything about arbitration?",
    "can other users see my profile on {}",
    "does the {} policy cover job applicants?",
]
STORED = 12  # more than the library keeps in memory
NEW = 5
SLOW = 12
QUICK = 3  # sites asked about while all is idle, and again behind the slow ones
LONG_RUN = 3000  # questions
PEOPLE = 500
AT_ONCE = 50
PAUSE_SECONDS = 0.1
POLL_SECONDS = 0.001


def measure() -> dict[str, float]:
    policies = usual_policies()
    with TemporaryDirectory() as home, ExitStack() as stack:
        library = open_library(Settings(home=Path(home)))
        for number, path in enumerate(policies[:STORED]):
            library.add(path, f"shop{number}.example")
        pages = (as_page(path.read_text("utf-8")) for path in policies[STORED : STORED + NEW])
        sites = [stack.enter_context(website(partial(str, page))) for page in pages]
        return asyncio.run(_serve(library.store, home, sites))


async def _serve(store: Store, home: str, new_sites: list[str]) -> dict[str, float]:
    async with FakeTelegram() as telegram, FakeDiscord() as discord:
        settings = discord.for_a_process | {
            "no_proxy": "*",
            "FINEPRINT_HOME": home,
            "FINEPRINT_ALLOW_HOSTS": "127.0.0.1",
            "FINEPRINT_BROWSER": "false",
            "FINEPRINT_TELEGRAM_TOKEN": telegram.token,
            "FINEPRINT_TELEGRAM_API_URL": telegram.url,
            "FINEPRINT_DISCORD_TOKEN": discord.token,
        }
        with patch.dict(os.environ, settings):
            async with fineprint("serve") as serve:
                await telegram.ready()
                await discord.ready()
                crowd, process = _Crowd(telegram), psutil.Process(serve.pid)
                await _long_run(crowd, process, PEOPLE)  # to fill the caches
                figures = await _while_reading(crowd, discord, new_sites, process)
                figures |= await _behind_slow_sites(crowd, store)
                return figures | await _long_run(crowd, process, LONG_RUN)


class _Crowd:
    """Many people, since each has a limit on questions."""

    def __init__(self, telegram: FakeTelegram) -> None:
        self.telegram, self._people = telegram, itertools.cycle(range(1, PEOPLE + 1))

    async def ask(self, *texts: str) -> float:
        """Return the seconds until each of `texts` has its first reply."""
        waiting, started = set(), time.perf_counter()
        for text in texts:
            waiting.add(person := next(self._people))
            self.telegram.say_as(person, text)
        seen = len(self.telegram.sent)
        while waiting:
            await asyncio.sleep(POLL_SECONDS)
            waiting -= {sent.chat for sent in self.telegram.sent[seen:]}
        return time.perf_counter() - started


def _questions(texts: list[str], sites: int) -> Iterator[str]:
    for number, text in enumerate(itertools.cycle(texts)):
        yield text.format(f"shop{number // len(texts) % sites}.example")


async def _while_reading(
    crowd: _Crowd, discord: FakeDiscord, new_sites: list[str], process: psutil.Process
) -> dict[str, float]:
    questions, sizes = _questions(QUESTIONS, 4), []

    async def answer() -> float:
        await asyncio.sleep(PAUSE_SECONDS)
        return await crowd.ask(next(questions))

    async def acknowledgement(site: str) -> float:
        started = time.perf_counter()
        asked = await discord.use("ask", question=f"does {site} sell my data?")
        while not (asked.deferred or asked.versions):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
        return time.perf_counter() - started

    idle = [await answer() for _ in range(50)][10:]
    seen, started = len(crowd.telegram.sent), time.perf_counter()
    acknowledgements = [await crowd.ask(*(f"does {x} sell my data?" for x in new_sites))]
    readings, busy = crowd.telegram.sent[seen:], []
    acknowledgements += [await acknowledgement(site) for site in new_sites]
    while not all(_is_answered(sent) for sent in readings):
        busy.append(await answer())
        sizes.append(megabytes(process))
    return {
        "serve_idle_answer_ms": 1000 * median(idle),
        "serve_five_readings_seconds": time.perf_counter() - started,
        "serve_busy_over_idle": median(busy) / median(idle),
        "serve_busy_over_idle_p95": quantiles(busy, n=20)[-1] / quantiles(idle, n=20)[-1],
        "serve_slowest_acknowledgement_ms": 1000 * max(acknowledgements),
        "serve_reading_mb": max(sizes),
    }


async def _behind_slow_sites(crowd: _Crowd, store: Store) -> dict[str, float]:
    """Time the answer on a new site, with no other under way and then behind SLOW that hang."""
    page, release = as_page(usual_policies()[0].read_text("utf-8")), threading.Event()

    def hanging(_path: str) -> Iterator[bytes]:
        release.wait()
        yield b""

    async def answer(site: str) -> float:
        await until(lambda: not store.unanalysed(models_version()))
        started = time.perf_counter()
        await crowd.ask(f"does {site} sell my data?")
        await until(partial(_is_answered, crowd.telegram.sent[-1]))
        return time.perf_counter() - started

    with ExitStack() as stack:
        quick = [stack.enter_context(website(partial(str, page))) for _ in range(2 * QUICK)]
        slow = [stack.enter_context(raw_server(hanging)) for _ in range(SLOW)]
        stack.callback(release.set)
        idle = median([await answer(site) for site in quick[:QUICK]])
        await until(lambda: not store.unanalysed(models_version()))
        await crowd.ask(*(f"does {site} sell my data?" for site in slow))
        hung = crowd.telegram.sent[-SLOW:]
        busy = median([await answer(site) for site in quick[QUICK:]])
        if any(map(_is_answered, hung)):
            raise RuntimeError("a slow site timed out before the quick ones were done")
    await until(lambda: all(map(_is_answered, hung)))
    return {"serve_new_site_ms": 1000 * idle, "serve_behind_twelve_slow_over_idle": busy / idle}


def _is_answered(sent: Sent) -> bool:
    return not sent.shown.text.endswith("…")


async def _long_run(crowd: _Crowd, process: psutil.Process, length: int) -> dict[str, float]:
    general, specific, sizes = _questions(QUESTIONS, STORED), _questions(SPECIFIC, STORED), []
    started = time.perf_counter()
    for _ in range(length // AT_ONCE):
        crowd.telegram.sent.clear()
        await crowd.ask(next(specific), *itertools.islice(general, AT_ONCE - 1))
        sizes.append(megabytes(process))
    tenth = len(sizes) // 10
    return {
        "serve_answers_a_second": length / (time.perf_counter() - started),
        "serve_answering_mb": max(sizes),
        "serve_growth_over_3000": median(sizes[-tenth:]) / median(sizes[:tenth]),
    }
