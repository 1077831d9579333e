"""What goes wrong on a server, with real processes. Nothing is lost, and nobody waits for ever."""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing

import psutil
import pytest

from tests.fakes.platform import until
from tests.fakes.processes import children_of, fineprint, logged, output
from tests.fakes.storing import DENIES, SELLS, sql
from tests.fakes.watching import saying, watch
from tests.fakes.website import HOME, Held

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="these use Linux's signals and limits"),
]

LONG_AGO = "2020-01-01T00:00:00+00:00"


@pytest.fixture(autouse=True)
def soon_missed(home, monkeypatch):
    monkeypatch.setenv("FINEPRINT_LEASE_SECONDS", "2")


@pytest.fixture
def page():
    page = Held(saying(SELLS))
    yield page
    page.release.set()


@pytest.fixture
def site(website, page):
    return website({"/": HOME, "/privacy": page})


@pytest.fixture
async def changed(site, page, library, home):
    """A watched site that now sells, and whose check is due."""
    site.pages["/privacy"] = saying(DENIES)
    await asyncio.to_thread(library.load_site, site.name)
    watch(library.store, site.name)
    site.pages["/privacy"] = page
    sql(home, "update watched set due_at = ?", LONG_AGO)


def worker(tmp_path, **settings):
    """As on another machine: its data folder is not that of `serve`."""
    return fineprint("worker", FINEPRINT_HOME=str(tmp_path / "elsewhere"), **settings)


def is_writing(home):
    with closing(sqlite3.connect(home / "fineprint.db", timeout=0)) as db:
        try:
            db.execute("begin immediate")
        except sqlite3.OperationalError:
            return True
    return False


async def test_serve_killed_in_the_middle_of_a_write(changed, page, library, home, telegram):
    # The alert is the last thing written with a version. This holds the transaction open there.
    endless = "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n"
    sql(home, f"create trigger stall after insert on outbox begin select ({endless}); end")
    async with fineprint("serve") as serve:
        await until(lambda: page.asked)
        [embedded] = children_of(serve)
        page.release.set()
        await logged(serve, '"lane": "background", "state": "done"')
        await until(lambda: is_writing(home))
        await asyncio.sleep(0.2)
        serve.kill()
        await until(lambda: not embedded.is_running() or embedded.status() == psutil.STATUS_ZOMBIE)
    assert sql(home, "pragma integrity_check") == [("ok",)]
    assert sql(home, "select count(*) from versions") == [(1,)]
    sql(home, "drop trigger stall")
    async with fineprint("serve"):
        await telegram.showing("now says it sells")
        await until(lambda: not library.store.outbox.waiting())
    assert len(telegram.sent) == 1 and sql(home, "select count(*) from versions") == [(2,)]


async def test_a_worker_killed_or_stopped_in_the_middle_of_a_job(
    site, page, redis, telegram, tmp_path
):
    async with fineprint("serve", FINEPRINT_EMBEDDED_WORKER="false"):
        telegram.say(f"does {site.name} sell my data?")
        async with worker(tmp_path) as killed:
            await until(lambda: page.asked == 1)
            killed.kill()
        async with worker(tmp_path) as stopped:
            await until(lambda: page.asked == 2)
            stopped.terminate()
            await output(stopped)
            assert stopped.returncode == 0
        async with worker(tmp_path):
            await until(lambda: page.asked == 3)
            page.release.set()
            await telegram.showing(SELLS)
    assert not (tmp_path / "elsewhere").exists()


async def test_a_worker_waits_for_redis_and_a_restart_of_it_loses_no_job(
    site, page, redis, telegram, tmp_path
):
    async with fineprint("serve", FINEPRINT_EMBEDDED_WORKER="false"):
        telegram.say(f"does {site.name} sell my data?")
        await until(lambda: any(key.endswith("question_fetches") for key in redis.contents()))
        await redis.stop()
        async with worker(tmp_path) as waiting:
            await logged(waiting, "waits for it")
            await redis.start()
            await until(lambda: page.asked)
            await redis.stop()
            page.release.set()
            await redis.start()
            await telegram.showing(SELLS)


async def test_twelve_slow_sites_hold_up_no_other(page, website, telegram):
    slow = [website({"/": HOME, "/privacy": page}) for _ in range(12)]
    quick = website({"/": HOME, "/privacy": saying(DENIES)})
    async with fineprint("serve"):
        for person, site in enumerate(slow, 100):
            telegram.say_as(person, f"does {site.name} sell my data?")
        await until(lambda: page.asked == 12)
        telegram.say(f"does {quick.name} sell my data?")
        await telegram.showing(DENIES)
        assert all(text.endswith("…") for x in range(100, 112) for text in telegram.texts(x))


async def test_a_page_that_always_crashes_its_worker(site, page, website, telegram):
    async with fineprint("serve") as serve:

        def crash(_request):
            for child in children_of(serve):
                child.kill()

        deadly = website({"/": HOME, "/privacy": crash})
        telegram.say(f"does {site.name} sell my data?", chat=1)
        await until(lambda: page.asked)
        telegram.say(f"does {deadly.name} sell my data?", chat=2)
        await until(lambda: "/privacy" in deadly.requests)
        page.release.set()
        await telegram.showing(SELLS, chat=1)  # though it died with the first crash
        await telegram.showing("stops my reader", chat=2)
    assert deadly.requests.count("/privacy") == 3


async def test_a_full_disk(changed, site, page, library, home, telegram):
    async with fineprint("serve") as serve:
        await until(lambda: page.asked)
        telegram.say(f"does {site.name} sell my data?", chat=1)
        await telegram.showing(DENIES, chat=1)
        limit = psutil.Process(serve.pid).rlimit
        limit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))  # every write to a file now fails
        page.release.set()
        await logged(serve, "has space")
        telegram.say(f"does {site.name} sell my data?", chat=2)
        await telegram.showing(DENIES, chat=2)
        telegram.say(f"/watch {site.name}", chat=3)
        await telegram.showing("Sorry, something went wrong", chat=3)
        limit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))
        await telegram.showing("now says it sells")
    assert sql(home, "pragma integrity_check") == [("ok",)]
    assert sql(home, "select count(*) from versions") == [(2,)]


async def test_the_chat_api_down_for_a_while(changed, site, page, library, telegram):
    async with fineprint("serve") as serve:
        await until(lambda: page.asked)
        await telegram.ready()
        await telegram.close()
        page.release.set()
        await until(library.store.outbox.waiting)
        await logged(serve, "Telegram is not answering")
        telegram.say(f"does {site.name} sell my data?", chat=1)
        await telegram.open()
        await telegram.showing("now says it sells")
        await telegram.showing(SELLS, chat=1)
    assert len(telegram.sent) == 2


async def test_one_platform_fails_while_the_other_works(telegram, discord):
    await discord.close()
    async with fineprint("serve") as serve:
        await logged(serve, "Discord could not be reached")
        telegram.say("/help")
        await telegram.showing("/optout")
        await discord.open()
        await discord.ready()
        telegram.revoke()
        await logged(serve, "Telegram rejected")
        await (await discord.use("help")).showing("/optout")


async def test_sigterm_tells_the_asker_and_leaves_the_check_for_the_next_start(
    changed, page, website, telegram
):
    slow = Held(saying(DENIES))
    asked = website({"/": HOME, "/privacy": slow})
    async with fineprint("serve") as serve:
        telegram.say(f"does {asked.name} sell my data?", chat=1)
        await until(lambda: page.asked and slow.asked)
        serve.terminate()
        log = [json.loads(line) for line in (await output(serve)).splitlines()]
    await telegram.showing("Please ask again", chat=1)
    assert serve.returncode == 0 and {line["level"] for line in log} == {"INFO"}
    page.release.set()
    slow.release.set()
    async with fineprint("serve"):
        await telegram.showing("now says it sells")
