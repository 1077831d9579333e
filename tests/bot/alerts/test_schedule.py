from collections import Counter
from datetime import UTC, datetime, timedelta

from bot.alerts import schedule as checking
from bot.alerts.schedule import check_site, checking_watches, next_check
from bot.settings import load_settings
from bot.startup import open_library
from knowledge.clock import now
from knowledge.errors import ReadError, Status, cause
from tests.fakes.platform import until
from tests.fakes.storing import DENIES, sql
from tests.fakes.watching import queued, saying, watch
from tests.fakes.website import HOME, Response

NOON = datetime(2026, 3, 3, 12, tzinfo=UTC)


def test_sites_added_together_are_spread_over_the_day():
    hours = Counter(next_check(f"shop{n}.example", NOON).hour for n in range(2400))
    assert len(hours) == 24 and max(hours.values()) < 150


def test_a_site_keeps_its_time_of_day():
    first = next_check("shop.example", NOON)
    assert NOON < first <= NOON + timedelta(hours=25)
    for late in (-1, 0, 600):
        assert next_check("shop.example", first + timedelta(seconds=late)) == first + timedelta(1)


async def test_only_due_sites_are_visited_and_robots_txt_is_obeyed(
    library, website, home, monkeypatch
):
    monkeypatch.setattr(checking, "LOOK_SECONDS", 0.01)
    closed, due, later = (website({"/": HOME, "/privacy": saying(DENIES)}) for _ in range(3))
    rules = Response(b"User-agent: *\nDisallow: /", headers={"Content-Type": "text/plain"})
    closed.pages["/robots.txt"] = rules
    library.store.watches.add("telegram:7", [(closed.name, NOON), (due.name, now())], 100)
    watch(library.store, later.name)
    with checking_watches(library):
        await until(lambda: library.holds(due.name))
    assert (closed.requests, later.requests) == (["/robots.txt"], [])
    assert sql(home, "select site from watched where failures") == [(closed.name,)]
    assert library.store.watches.overdue() == 0


def test_a_check_whose_workers_died_is_soon_made_again_but_not_for_ever(encoder, home):
    def dying(_job):
        raise ReadError(Status.UNREADABLE, cause("jobs.crashes"))

    library, waits = open_library(load_settings(), encoder, dying), []
    watch(library.store, "shop.example")
    for _ in range(3):
        assert not queued(home) and check_site(library, "shop.example")
        [(due_at,)] = sql(home, "select due_at from watched")
        waits.append(datetime.fromisoformat(due_at) - now())
    assert max(waits[:2]) <= timedelta(minutes=1) and waits[2] > timedelta(minutes=59)
    assert "stops my reader" in queued(home)[0]
