"""Both ends of the queue in one process, on SQLite and on a real Redis."""

import asyncio
import pickle
import threading
from contextlib import ExitStack

import pytest

from adapters.chat import dispatch
from bot.alerts.schedule import check_site
from bot.jobs import client as desk_module
from bot.jobs import worker as worker_module
from bot.jobs.client import QueueClient
from bot.jobs.queue import Job, Lane, Note, Queue
from bot.jobs.worker import Worker
from bot.messages import Message
from bot.settings import load_settings
from bot.startup import open_assistant, open_library, open_store
from knowledge.errors import Busy, ReadError, SetupError
from knowledge.ingest.orders import Order, OrderResult
from knowledge.ingest.process import Processor
from tests.fakes.errors import raises_saying
from tests.fakes.platform import until
from tests.fakes.storing import DENIES, SELLS, sql
from tests.fakes.watching import queued, saying, watch
from tests.fakes.website import HOME, Held, Response


@pytest.fixture(params=["sqlite", pytest.param("redis", marks=pytest.mark.slow)])
def settings(request, monkeypatch):
    if request.param == "redis":
        request.getfixturevalue("redis")
    monkeypatch.setattr(worker_module, "GRACE_SECONDS", 0)
    return load_settings()


@pytest.fixture
def queue(settings):
    return Queue(settings)


@pytest.fixture
def client(settings, queue):
    client = QueueClient(settings, queue, open_store(settings))
    with client.open():
        yield client


@pytest.fixture
def served(settings, encoder, client):
    return open_library(settings, encoder, client.process)


@pytest.fixture
def start_worker(settings, encoder):
    with ExitStack() as stack:

        def start(process=None, jobs=4):
            worker = Worker(
                Queue(settings), process or Processor(encoder, settings.fetcher()).process, jobs
            )
            thread = threading.Thread(target=worker.run, args=[stop := threading.Event()])
            thread.start()
            stack.callback(thread.join)
            stack.callback(stop.set)

        yield start


def soon(call, *values):
    return asyncio.ensure_future(asyncio.to_thread(call, *values))


def test_a_worker_reads_just_as_this_process_does(served, start_worker, website, encoder, tmp_path):
    site = website({"/": HOME, "/privacy": saying(f"{SELLS} Café “ü” 😀.")})
    start_worker()
    apart = open_library(load_settings().model_copy(update={"home": tmp_path}), encoder)
    theirs, ours = served.load_site(site.name).main, apart.load_site(site.name).main
    assert theirs.analysis == ours.analysis and (theirs.vectors == ours.vectors).all()
    with pytest.raises(ReadError) as refused:
        served.load_site(website({"*": Response(b"No", 403)}).name)
    assert refused.value.status == "blocked"


def test_a_change_encodes_only_its_new_sentences(
    served, start_worker, website, encoder, home, monkeypatch
):
    site, encoded, encode = website({"/": HOME, "/privacy": saying(DENIES)}), [], encoder.encode
    start_worker()
    served.load_site(site.name)
    watch(served.store, site.name)
    monkeypatch.setattr(encoder, "encode", lambda texts: encoded.extend(texts) or encode(texts))
    for statement in (DENIES, SELLS):
        site.pages["/privacy"] = saying(statement)
        assert check_site(served, site.name) is None
    assert encoded == [SELLS] and len(queued(home)) == 1


async def test_many_askers_make_one_job(served, queue, start_worker, website):
    site = website({"/": HOME, "/privacy": (page := Held(saying(SELLS)))})
    start_worker()
    askers = [soon(served.load_site, site.name) for _ in range(4)]
    await until(lambda: page.asked)
    page.release.set()
    await asyncio.gather(*askers)
    assert page.asked == 1


async def test_questions_go_first_and_background_jobs_leave_them_room(client, queue, start_worker):
    started, release = [], threading.Event()

    def process(order):
        started.append(order.site)
        assert not order.background or release.wait(60)
        return OrderResult(())

    orders = [Order("a", background=True), Order("b", background=True), Order("asked")]
    waiting = [soon(client.process, order) for order in orders]
    await until(lambda: sum(map(queue.waiting, Lane)) == 3)
    start_worker(process, jobs=2)
    await until(lambda: len(started) == 2)
    await soon(client.process, Order("asked later"))
    assert started[::2] == ["asked", "asked later"] and len(started) == 3
    release.set()
    await asyncio.gather(*waiting)


async def test_a_result_from_other_models_is_refused(client, queue, caplog):
    waiting = soon(client.process, Order("a.example"))
    job = await until(lambda: queue.take(Lane.QUESTIONS))
    for version, unread in (({"version": "1_older"}, "theirs"), ({}, "ours")):
        result = OrderResult((), unread=(unread,))
        queue.answer(job, Note(ticket=job.ticket, state="done", result=result, **version))
    assert (await waiting).unread == ("ours",) and "Refused a result" in caplog.text


def test_a_pickle_in_the_queue_is_dropped_unread(queue, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").mkdir, ()

    with queue._lane(Lane.QUESTIONS) as storage:
        storage.enqueue(pickle.dumps(Trap()))
    queue.send(job := Job(ticket="t", reply_to="r", lease_seconds=1), Lane.QUESTIONS)
    assert [queue.take(Lane.QUESTIONS) for _ in range(2)] == [None, job]
    assert not (tmp_path / "sprung").exists()


def test_with_no_worker_nobody_waits_and_no_site_is_blamed(
    settings, served, client, queue, start_worker, website, home, monkeypatch
):
    site, assistant = (
        website({"/": HOME, "/privacy": saying(SELLS)}),
        open_assistant(settings, served),
    )
    watch(served.store, site.name)
    with monkeypatch.context() as patch:
        patch.setattr(desk_module, "NO_WORKER_SECONDS", -settings.lease_seconds)
        reply = assistant.answer(Message(f"does {site.name} sell my data?"))
        assert reply.sell is None and "the trouble is on my side" in reply.text
        assert isinstance(check_site(served, site.name), Busy)
    assert sql(home, "select failures from watched") == [(0,)]
    assert sum(map(queue.waiting, Lane)) == 0
    start_worker()
    assert assistant.answer(Message(f"does {site.name} sell my data?")).sell == "sells"


def test_a_job_that_never_ends_ends_its_worker(queue, monkeypatch):
    monkeypatch.setattr(worker_module, "LONGEST_JOB_SECONDS", 0)
    queue.send(Job(ticket="t", reply_to="r", lease_seconds=1, order=Order("a")), Lane.QUESTIONS)
    release = threading.Event()
    with raises_saying(SetupError, "would not end"):
        Worker(queue, lambda _: release.wait(60) and OrderResult(()), 1).run(threading.Event())
    release.set()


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
