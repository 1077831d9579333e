"""The pool and the queue, with real worker processes and a real Redis."""

import asyncio
import pickle
import sys
import time
from contextlib import ExitStack, closing
from functools import partial

import pytest
from dramatiq.brokers.redis import RedisBroker

from adapters.chat import dispatch
from adapters.service.worker import open_pool
from bot.alerts.schedule import check_site
from bot.jobs import pool as pool_module
from bot.jobs import queue as queue_module
from bot.jobs.client import run_by
from bot.jobs.payloads import Lane, carry_out, result_in
from bot.jobs.pool import Pool
from bot.jobs.queue import Queue, consuming
from bot.messages import Message
from bot.settings import load_settings
from bot.startup import open_assistant, open_library
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.errors import Busy, ReadError
from knowledge.ingest.orders import Order
from tests.fakes.errors import raises_saying
from tests.fakes.platform import until
from tests.fakes.storing import DENIES, SELLS, sql
from tests.fakes.watching import queued, saying, watch
from tests.fakes.website import HOME, Held, Response

# A worker that starts at once. A job is a folder and a name, and ends when NAME.go is there.
WORKER = """
import os, pathlib, sys, time
def carry_out(payload):
    path = pathlib.Path(payload.decode())
    with path.with_name("started").open("a") as started:
        print(path.name, file=started)
    while not path.with_suffix(".go").exists():
        time.sleep(0.01)
    if path.name == "crash":
        os.abort()
    return f"{os.getpid()} {list(os.environ)}".encode()
from bot.jobs.pool import answer_pool
answer_pool(sys.stdin.buffer, sys.stdout.buffer, carry_out)
os._exit(0)
"""


def soon(call, *values):
    return asyncio.ensure_future(asyncio.to_thread(call, *values))


@pytest.fixture(params=["pool", "redis"])
def engine(request):
    """Call with a pool, for the way to deliver jobs to it: directly, or through Redis."""
    if request.param == "redis":
        request.getfixturevalue("redis")
    with ExitStack() as stack:

        def start(pool):
            if request.param == "pool":
                stack.callback(pool.close)
                return pool.deliver
            queue = Queue(load_settings())
            stack.enter_context(consuming(load_settings(), pool))
            stack.callback(queue.close)
            return queue.deliver

        yield start


class Jobs:
    def __init__(self, deliver, folder):
        self._deliver, self._folder = deliver, folder
        (folder / "started").touch()

    def send(self, name, lane=Lane.QUESTIONS):
        return soon(self._deliver, lane, bytes(self._folder / name))

    def finish(self, *names):
        for name in names:
            (self._folder / f"{name}.go").touch()

    @property
    def started(self):
        return (self._folder / "started").read_text().split()


def quick_pool(size=1):
    return Pool([sys.executable, "-c", WORKER], size, 1)


@pytest.mark.slow
def test_workers_read_just_as_this_process_does(engine, website, encoder, tmp_path, monkeypatch):
    site = website({"/": HOME, "/privacy": saying(f"{SELLS} Café “ü” 😀.")})
    upload = Page("file:mine.html", saying(DENIES).encode(), Format.HTML)
    address = f"http://{site.name}/privacy"

    def read(library):
        policies = library.load_site(site.name), library.load_address(address)
        return [policy.main for policy in (*policies, library.load_page(upload, None))]

    expected = read(open_library(load_settings().model_copy(update={"home": tmp_path}), encoder))
    served = open_library(load_settings(), encoder, run_by(engine(open_pool(load_settings()))))
    monkeypatch.setattr(Page, "parse", lambda _: pytest.fail("this process parsed a page"))
    for theirs, ours in zip(read(served), expected, strict=True):
        assert theirs.analysis == ours.analysis and (theirs.vectors == ours.vectors).all()
    with pytest.raises(ReadError) as refused:
        served.load_site(website({"*": Response(b"No", 403)}).name)
    assert refused.value.status == "blocked"


def test_a_change_encodes_only_its_new_sentences(library, website, encoder, home, monkeypatch):
    site, encoded, encode = website({"/": HOME, "/privacy": saying(DENIES)}), [], encoder.encode
    library.load_site(site.name)
    watch(library.store, site.name)
    monkeypatch.setattr(encoder, "encode", lambda texts: encoded.extend(texts) or encode(texts))
    for statement in (DENIES, SELLS):
        site.pages["/privacy"] = saying(statement)
        assert check_site(library, site.name) is None
    assert encoded == [SELLS] and len(queued(home)) == 1


async def test_many_askers_make_one_visit(library, website):
    site = website({"/": HOME, "/privacy": (page := Held(saying(SELLS)))})
    askers = [soon(library.load_site, site.name) for _ in range(4)]
    await until(lambda: page.asked)
    page.release.set()
    await asyncio.gather(*askers)
    assert page.asked == 1


@pytest.mark.slow
async def test_people_go_first_and_fetches_hold_no_place(engine, tmp_path, monkeypatch):
    monkeypatch.setenv("FINEPRINT_TELEGRAM_TOKEN", "secret")
    jobs = Jobs(engine(quick_pool()), tmp_path)
    waiting = [jobs.send("slow", Lane.QUESTION_FETCHES), jobs.send("check", Lane.BACKGROUND)]
    await until(lambda: len(jobs.started) == 2)
    waiting += [jobs.send("later", Lane.BACKGROUND), jobs.send("asked")]
    await until(lambda: "asked" in jobs.started)
    jobs.finish("check")
    await waiting[1]
    await asyncio.sleep(0.3)
    assert "later" not in jobs.started
    jobs.finish("slow", "later", "asked")
    for environment in await asyncio.gather(*waiting):
        assert b"FINEPRINT_HOME" in environment
        assert b"TELEGRAM" not in environment and b"REDIS" not in environment


@pytest.mark.slow
async def test_a_pool_spreads_jobs_and_gives_up_only_the_one_to_blame(tmp_path, monkeypatch):
    with closing(quick_pool(size=2)) as pool:
        jobs = Jobs(pool.deliver, tmp_path)
        side_by_side = [jobs.send("a"), jobs.send("b")]
        await until(lambda: len(jobs.started) == 2)
        jobs.finish("a", "b", "crash")
        assert len(set(await asyncio.gather(*side_by_side))) == 2
        neighbour = jobs.send("neighbour", Lane.QUESTION_FETCHES)
        await until(lambda: "neighbour" in jobs.started)
        crash = jobs.send("crash", Lane.QUESTION_FETCHES)
        await until(lambda: jobs.started.count("neighbour") > 1)
        jobs.finish("neighbour")
        assert await neighbour
        with raises_saying(ReadError, "stops my reader"):
            await crash
        assert jobs.started.count("crash") <= 3
        monkeypatch.setattr(pool_module, "LONGEST_JOB_SECONDS", 0.1)
        with raises_saying(ReadError, "too long"):
            await jobs.send("endless")


@pytest.mark.slow
async def test_a_job_leaves_nothing_in_redis(redis, tmp_path):
    with consuming(load_settings(), quick_pool()):
        jobs = Jobs(Queue(load_settings()).deliver, tmp_path)
        job = jobs.send("upload")
        await until(lambda: jobs.started)
        holding = [key for key, content in redis.contents().items() if b"/upload" in content]
        assert len(holding) == 1 and 0 < redis.seconds_left(holding[0]) <= queue_module.KEPT_SECONDS
        jobs.finish("upload")
        await job
        await until(lambda: all("heartbeats" in key for key in redis.contents()))


@pytest.mark.slow
async def test_a_job_that_waits_for_a_worker_is_taken_however_slowly_that_starts(
    redis, tmp_path, monkeypatch
):
    def slowly(broker, name, declare=RedisBroker.declare_queue):
        declare(broker, name)
        time.sleep(0.1)

    jobs = Jobs(partial(Queue(load_settings()).deliver, seconds=20), tmp_path)
    jobs.finish("early")
    job = jobs.send("early")
    await until(lambda: any(key.endswith(Lane.QUESTIONS) for key in redis.contents()))
    monkeypatch.setattr(RedisBroker, "declare_queue", slowly)
    with consuming(load_settings(), quick_pool()):
        assert await job


def test_a_pickle_is_never_loaded(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").mkdir, ()

    trap = pickle.dumps(Trap())
    with raises_saying(ReadError, "my reader failed"):
        result_in(carry_out(b"Order " + trap, pytest.fail), Order("a.example"))
    with pytest.raises(ValueError, match="JSON"):
        result_in(trap, Order("a.example"))
    assert not (tmp_path / "sprung").exists()


@pytest.mark.slow
def test_with_no_worker_nobody_waits_and_no_site_is_blamed(redis, encoder, home, monkeypatch):
    monkeypatch.setattr(queue_module, "NO_WORKER_SECONDS", 0)
    served = open_library(load_settings(), encoder, run_by(Queue(load_settings()).deliver))
    watch(served.store, "shop.example")
    reply = open_assistant(load_settings(), served).answer(Message("/ask shop.example"))
    assert reply.sell is None and "the trouble is on my side" in reply.text
    assert isinstance(check_site(served, "shop.example"), Busy)
    assert sql(home, "select failures from watched") == [(0,)]
    assert not any(b"shop.example" in content for content in redis.contents().values())


async def test_a_full_queue_refuses_politely(core, telegram, serving, monkeypatch):
    monkeypatch.setattr(dispatch, "MOST_PENDING", 1)
    async with serving(core.begin, telegram):
        for chat, text, answer in [
            (1, "slow", "Reading…"),
            (2, "slow", "ask again in a few minutes"),
            (3, "stored", "Answer to stored"),
        ]:
            telegram.say(text, chat)
            await telegram.showing(answer, chat)
        core.finish_reading.set()
