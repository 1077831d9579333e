from datetime import timedelta

import pytest

from bot.storage import Store
from knowledge.clock import now
from knowledge.store.database import Connections, as_text
from tests.fakes.storing import dump, sql
from tests.fakes.watching import watch

SHOP, KETTLE = "shop.example", "kettle.example"


@pytest.fixture
def store(home):
    return Store(Connections(home / "fineprint.db"))


def due(store, busy=()):
    return [(x.chat, x.parts) for x in store.outbox.due("telegram", busy, 10)]


def test_a_rooms_topics_share_its_bound(store):
    sites = [(f"s{n}.example", now()) for n in range(3)]
    assert store.watches.add("telegram:-1:5", sites[:2], most=3) == []
    assert store.watches.add("telegram:-1", sites, most=3) == ["s1.example", "s2.example"]
    assert store.watches.add("telegram:-1:5", sites[:2], most=3) == []
    assert store.watches.add("telegram:-10", sites, most=3) == []


@pytest.mark.parametrize("how", ["forget", "remove"])
def test_nothing_is_left_of_a_chat_or_of_what_it_alone_watched(store, home, how):
    watch(store, SHOP, "telegram:-4242001")
    watch(store, KETTLE, "telegram:-424200", "telegram:-424200:9")
    store.outbox.set_weekly("telegram:-424200", True)
    store.outbox.queue(KETTLE, {"en": (["alert"], ["brief"])})
    if how == "forget":
        store.chats.forget("telegram:-424200")
    else:
        for chat in ("telegram:-424200", "telegram:-424200:9"):
            store.watches.remove(chat, [KETTLE])
    left = "\n".join(dump(home))
    assert "-4242001" in left
    assert "424200" not in left.replace("-4242001", "") and KETTLE not in left


def test_a_chat_that_moves_keeps_its_watches_alerts_and_pace(store):
    watch(store, SHOP, "telegram:-1")
    store.outbox.queue(SHOP, {"en": (["alert"], [])})
    store.outbox.set_weekly("telegram:-1", True)
    store.watches.move_chat("telegram:-1", "telegram:-1001")
    assert due(store) == [("telegram:-1001", ["alert"])]
    assert store.outbox.digest_at("telegram:-1001") and not store.watches.of("telegram:-1")


def test_a_watch_that_moves_to_the_parent_site_is_not_doubled(store):
    watch(store, f"help.{SHOP}", "telegram:1", "telegram:2")
    watch(store, SHOP, "telegram:2")
    store.watches.move_site(f"help.{SHOP}", SHOP)
    store.outbox.queue(SHOP, {"en": (["alert"], [])})
    assert store.watches.sites() == [SHOP] and store.outbox.waiting() == 2


def test_a_postponed_alert_holds_up_only_its_own_chat(store):
    watch(store, SHOP, "telegram:1", "telegram:2", "discord:3")
    for alert in ("first", "second"):
        store.outbox.queue(SHOP, {"en": ([alert], [])})
    store.outbox.postpone(store.outbox.due("telegram", (), 1)[0], timedelta(hours=1))
    assert due(store) == [("telegram:2", ["first"])]
    assert due(store, busy={"telegram:2"}) == []


def test_a_digest_joins_a_weeks_alerts_and_a_quiet_week_sends_none(store, home):
    def a_week_passes():
        sql(home, "update chats set digest_at = ?", as_text(now() - timedelta(hours=1)))
        store.outbox.release_digests(lambda: ["title"])

    for site in (SHOP, KETTLE):
        watch(store, site)
        store.outbox.set_weekly("telegram:7", True)
        store.outbox.queue(site, {"en": (["whole"], [site])})
    store.outbox.release_digests(lambda: ["title"])
    assert due(store) == []
    a_week_passes()
    assert due(store) == [("telegram:7", ["title", SHOP, KETTLE])]
    assert timedelta(days=6) < store.outbox.digest_at("telegram:7") - now() < timedelta(days=7)
    a_week_passes()
    assert store.outbox.waiting() == 1


def test_leaving_the_digest_sends_what_waited_for_it(store):
    watch(store, SHOP)
    store.outbox.set_weekly("telegram:7", True)
    store.outbox.queue(SHOP, {"en": (["whole"], ["brief"])})
    store.outbox.set_weekly("telegram:7", False)
    assert due(store) == [("telegram:7", ["brief"])]
