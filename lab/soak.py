"""Kills `serve`, its workers and Redis at random moments, and then looks for anything lost.

Run `python -m lab.soak --kills 200 --seed 1`. Half of the kills are made with the pool alone, and
half with Redis and two workers. Questions, new watches and checks are under way at each.
"""

import asyncio
import itertools
import os
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import psutil
import typer
from aiohttp import web

from knowledge.models.version import models_version
from lab import COMMAND
from tests.fakes.processes import Redis
from tests.fakes.storing import DENIES, SELLS, sql
from tests.fakes.telegram import FakeTelegram
from tests.fakes.watching import saying
from tests.fakes.website import HOME

WITH_THE_POOL = ["serve", "serve's pool"]
WITH_REDIS = ["serve", "serve", "redis", "redis", "worker 1", "worker 2", "worker 1's pool"]
LONGEST_PAUSE = 1.0  # seconds before a kill, once a random number of a round's replies have come
SLOWEST_PAGE = 1.0
SETTLE_SECONDS = 300
APOLOGIES = ("ask again", "the trouble is on my side", "stops my reader", "Sorry")
ALERT = "now says it sells"


class Sites:
    """Any number of sites on loopback, each with one statement on selling."""

    def __init__(self, rng: random.Random) -> None:
        self.says: dict[str, str] = {}
        self._rng, self._runner = rng, web.ServerRunner(web.Server(self._page, access_log=None))

    async def add(self, statement: str) -> str:
        if not self.says:
            await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        site = f"127.0.0.1:{self._runner.addresses[-1][1]}"
        self.says[site] = statement
        return site

    async def _page(self, request: web.BaseRequest) -> web.Response:
        if request.path == "/privacy":
            await asyncio.sleep(self._rng.uniform(0, SLOWEST_PAGE))
        page = {"/": HOME, "/privacy": saying(self.says[request.host])}.get(request.path)
        return web.Response(text=page, content_type="text/html", status=200 if page else 404)


class Soak:
    def __init__(self, home: Path, telegram: FakeTelegram, seed: int) -> None:
        self._home, self._telegram, self._rng = home, telegram, random.Random(seed)
        self._sites, self._redis = Sites(random.Random(seed)), Redis()
        self._chats = itertools.count(1)
        self._questions: dict[int, str] = {}  # each chat asks about one site
        self._watches: dict[int, str] = {}
        self._changed: set[int] = set()  # the watches whose site has begun to sell
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self.kills = Counter[str]()
        self._environment = os.environ | {
            "no_proxy": "*",
            "FINEPRINT_HOME": str(home),
            "FINEPRINT_ALLOW_HOSTS": "127.0.0.1",
            "FINEPRINT_BROWSER": "false",
            "FINEPRINT_WAYBACK_URL": "",
            "FINEPRINT_LEASE_SECONDS": "3",
            "FINEPRINT_TELEGRAM_TOKEN": telegram.token,
            "FINEPRINT_TELEGRAM_API_URL": telegram.url,
        }

    async def run(self, kills: int) -> list[str]:
        """Return what was lost."""
        await self._redis.start()
        try:
            await self._start("serve")
            for _ in range(kills // 2):
                await self._round(WITH_THE_POOL)
            self._environment["FINEPRINT_REDIS_URL"] = self._redis.url
            self._environment["FINEPRINT_EMBEDDED_WORKER"] = "false"
            for name in ("worker 1", "worker 2", "serve"):
                await self._start(name)
            for _ in range(kills - kills // 2):
                await self._round(WITH_REDIS)
            await _until(lambda: not self._losses(), SETTLE_SECONDS, pause=2)
            return self._losses()
        finally:
            for process in self._processes.values():
                process.kill()
            await self._redis.stop()

    def summary(self) -> dict[str, int]:
        said = self._said()
        return {
            "questions": len(self._questions),
            "apologies": sum(_is_apology(said[x][-1]) for x in self._questions if x in said),
            "notices left": sum(text.endswith("…") for texts in said.values() for text in texts),
            "watches": len(sql(self._home, "select 1 from watches")),
            "changes": len(self._changed),
            "repeated alerts": sum(sum(ALERT in x for x in texts) > 1 for texts in said.values()),
        }

    async def _round(self, victims: list[str]) -> None:
        new = [await self._sites.add(self._rng.choice([SELLS, DENIES])) for _ in range(2)]
        for site in [*new, self._rng.choice([*self._questions.values(), *new])]:
            self._questions[chat := next(self._chats)] = site
            self._telegram.say_as(chat, f"does {site} sell my data?")
        self._watches[chat := next(self._chats)] = await self._sites.add(DENIES)
        self._telegram.say_as(chat, f"/watch {self._watches[chat]}")
        asking = range(chat - len(new) - 1, chat + 1)
        stored = {x for (x,) in sql(self._home, "select site from watches natural join documents")}
        for chat, site in self._watches.items():
            if site in stored and chat not in self._changed:
                self._sites.says[site] = SELLS
                self._changed.add(chat)
                sql(self._home, "update watched set due_at = '2020-01-01' where site = ?", site)
        replies = self._rng.randint(0, len(asking))
        await _until(lambda: sum(map(self._is_answered, asking)) >= replies, 15)
        await asyncio.sleep(self._rng.uniform(0, LONGEST_PAUSE))
        victim = self._rng.choice(victims)
        self.kills[victim] += 1
        print(f"{self.kills.total()}: killing {victim}", flush=True)
        await self._kill(victim)

    async def _kill(self, victim: str) -> None:
        if victim == "redis":
            await self._redis.stop()
            await asyncio.sleep(self._rng.uniform(0, 1))
            await self._redis.start()
        elif victim in self._processes:
            await self._start(victim)
        else:
            owner = psutil.Process(self._processes[victim.removesuffix("'s pool")].pid)
            await _until(owner.children, 30)
            for child in owner.children():
                with suppress(psutil.NoSuchProcess):
                    child.kill()

    async def _start(self, name: str) -> None:
        """Kill the process, if there is one, and start another."""
        if old := self._processes.get(name):
            old.kill()
            old.wait()
        with (self._home.parent / "log").open("ab") as log:
            command = [str(COMMAND), name.split()[0]]
            self._processes[name] = subprocess.Popen(command, env=self._environment, stderr=log)  # noqa: ASYNC220
        self._telegram.calls.clear()
        if name == "serve":
            await _until(lambda: "getUpdates" in self._telegram.called, 120)

    def _is_answered(self, chat: int) -> bool:
        return any(not text.endswith("…") for text in self._telegram.texts(chat))

    def _said(self) -> dict[int, list[str]]:
        said: dict[int, list[str]] = {}
        for sent in self._telegram.sent:
            said.setdefault(sent.chat, []).append(sent.shown.text)
        return said

    def _losses(self) -> list[str]:
        said, lost = self._said(), []
        query = "select site, count(*) from versions join documents d on document = d.id group by 1"
        versions = dict(sql(self._home, query))
        watches = sql(self._home, "select site from watches")
        for chat, site in self._questions.items():
            texts = said.get(chat, [])
            if any(self._sites.says[site] in text for text in texts):
                lost += [] if versions.get(site) == 1 else [f"the version of {site}"]
            elif not any(map(_is_apology, texts)):
                lost.append(f"the answer on {site}: {texts}")
        for chat, site in self._watches.items():
            texts = said.get(chat, [])
            if not texts or ((site,) not in watches and not any(map(_is_apology, texts))):
                lost.append(f"the watch on {site}: {texts}")
            if chat in self._changed and not (ALERT in " ".join(texts) and versions[site] == 2):
                lost.append(f"the alert or a version of {site}")
        # A kill can come before Telegram has given a notice's ID. The apology then follows it.
        lost += [f"a notice's end: {x}" for x in said.values() if _is_left_waiting(x)]
        query = "select site from documents join analyses using (version) where models_version != ?"
        unfinished = sql(self._home, query, models_version())
        lost += [f"the analysis of {site}" for (site,) in unfinished]
        return lost + [x for (x,) in sql(self._home, "pragma integrity_check") if x != "ok"]


def _is_left_waiting(texts: list[str]) -> bool:
    pairs = itertools.pairwise([*texts, ""])
    return any(text.endswith("…") and not _is_apology(following) for text, following in pairs)


def _is_apology(text: str) -> bool:
    return any(words in text for words in APOLOGIES)


async def _until(condition: Callable[[], object], seconds: float, pause: float = 0.05) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(pause)


async def _soak(folder: Path, kills: int, seed: int) -> list[str]:
    async with FakeTelegram() as telegram:
        soak = Soak(folder / "home", telegram, seed)
        lost = await soak.run(kills)
        print(dict(soak.kills), soak.summary(), sep="\n")
        return lost


def main(
    kills: Annotated[int, typer.Option(min=1)] = 200,
    seed: int = 1,
    keep: Annotated[Path | None, typer.Option(help="A new folder for the data and log.")] = None,
) -> None:
    """Exit 1 if a version, a watch, an alert or an answer was lost."""
    with TemporaryDirectory() as scratch:
        if keep:
            keep.mkdir(parents=True)
        lost = asyncio.run(_soak(keep or Path(scratch), kills, seed))
    print("\n".join(f"Lost {what}" for what in lost) or "Nothing was lost.")
    sys.exit(bool(lost))


if __name__ == "__main__":
    typer.run(main)
