"""Checks what `serve` needs, without disturbing one that runs."""

import asyncio
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

import nlu
from adapters.service.worker import answers, open_pool
from bot.jobs.queue import Queue
from bot.settings import Settings
from bot.startup import open_store
from bot.wording import explain, say
from knowledge.api.llm import check_llm
from knowledge.api.store import fault_in
from knowledge.api.workers import WEIGHTS, CrossEncoder, Encoder, arrays_in
from knowledge.errors import SetupError, cause

LEAST_FREE = 200 * 10**6  # bytes
WORKER_SECONDS = 3.0


def run_checks(settings: Settings) -> Iterator[tuple[str, bool, str]]:
    """Yield each check's name, whether it passed, and what it found, even after a failure."""
    checks: dict[str, Callable[[Settings], str]] = {
        "data folder": _folder,
        "database": _database,
        "models": _models,
        "language model": _llm,
        "queue": _queue,
        "telegram": partial(_token, "telegram"),
        "discord": partial(_token, "discord"),
    }
    for name, check in checks.items():
        try:
            yield name, True, check(settings)
        except SetupError as error:
            yield name, False, explain(error.cause)


def _folder(settings: Settings) -> str:
    home = str(settings.home)
    try:
        settings.home.mkdir(parents=True, exist_ok=True)
        with TemporaryFile(dir=settings.home, buffering=0) as file:
            file.write(b"?")
    except OSError as error:
        raise SetupError(cause("doctor.unwritable", home=home, why=str(error.strerror))) from None
    free = shutil.disk_usage(settings.home).free
    if free < LEAST_FREE:
        raise SetupError(cause("doctor.nearly_full", home=home, free=free // 10**6))
    return say("doctor.folder", home=home, free=free // 10**6)


def _database(settings: Settings) -> str:
    store = open_store(settings)
    if fault := fault_in(settings.database):
        raise SetupError(cause("doctor.unusable", path=str(settings.database), fault=fault))
    sites, watched = len(store.sites()), len(store.watches.sites())
    counts = {"overdue": store.watches.overdue(), "alerts": store.outbox.waiting()}
    return say("doctor.database", sites=sites, watched=watched, **counts)


def _models(settings: Settings) -> str:
    Encoder.load(settings.model_dir).multilingual.encode(["Datenschutz"])
    CrossEncoder.load()
    for_messages = Path(nlu.__file__).parent.rglob("*.npz")
    loaded = [path for path in (*WEIGHTS.rglob("*.npz"), *for_messages) if arrays_in(path)]
    return say("doctor.models", number=len(loaded))


def _llm(settings: Settings) -> str:
    if not settings.llm:
        return say("doctor.off", name="FINEPRINT_LLM_URL")
    is_right = check_llm(*settings.llm)
    return say("doctor.llm" if is_right else "doctor.llm_wrong", host=settings.llm_host)


def _queue(settings: Settings) -> str:
    if not settings.redis_url:
        with closing(open_pool(settings)) as pool:
            if not answers(pool.deliver):
                raise SetupError(cause("doctor.no_pool"))
        return say("doctor.pool")
    queue = Queue(settings)
    queue.check()
    if answers(partial(queue.deliver, seconds=WORKER_SECONDS)):
        return say("doctor.worker")
    if not settings.embedded_worker:
        raise SetupError(cause("doctor.no_worker"))
    return say("doctor.not_serving")


def _token(platform: str, settings: Settings) -> str:
    if not getattr(settings, f"{platform}_token"):
        return say("doctor.off", name=f"FINEPRINT_{platform.upper()}_TOKEN")
    from adapters.discord.connection import check_token as check_discord
    from adapters.telegram.api import check_token as check_telegram

    check = check_telegram if platform == "telegram" else check_discord
    return say("doctor.token", name=asyncio.run(check(settings)))
