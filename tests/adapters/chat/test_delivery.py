"""From /watch to an alert: a site on loopback, the real core and both real chat libraries."""

import asyncio
import html
import sys
from datetime import timedelta

import pytest

from adapters.chat import delivery
from adapters.discord import sender as discord_sender
from adapters.telegram import sender as telegram_sender
from bot.alerts.packing import pack
from bot.alerts.schedule import check_site
from bot.messages import Line
from tests.fakes.discord import MANAGE_SERVER, POSTING
from tests.fakes.platform import PATIENCE_SECONDS, until
from tests.fakes.processes import fineprint, output
from tests.fakes.storing import DENIES, SELLS, sql
from tests.fakes.watching import saying, watch
from tests.fakes.website import HOME

LONG_AGO = "2020-01-01T00:00:00+00:00"


@pytest.fixture(autouse=True)
def no_rests(monkeypatch):
    monkeypatch.setattr(delivery, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(delivery, "FIRST_RETRY", timedelta(0))
    monkeypatch.setattr(discord_sender, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(telegram_sender, "PRIVATE_SECONDS", 0)
    monkeypatch.setattr(telegram_sender, "GROUP_SECONDS", 0)


@pytest.fixture
def site(website):
    return website({"/": HOME, "/privacy": saying(DENIES)})


@pytest.fixture
def store(library):
    return library.store


@pytest.fixture
def change(site, library):
    async def change(page=None):
        site.pages["/privacy"] = page or saying(SELLS)
        assert await asyncio.to_thread(check_site, library, site.name) is None

    return change


def queue(store, *texts, site="a.example"):
    for text in texts:
        store.outbox.queue(site, {"en": (pack([Line(text)]), pack([Line(f"Briefly: {text}")]))})


async def emptied(store):
    await until(lambda: not store.outbox.waiting())


async def test_one_fetch_alerts_each_watcher_once(
    assistant, site, store, change, telegram, discord, serving
):
    telegram.admins.add(-100)
    async with serving(assistant.begin, telegram, discord):
        telegram.say(f"/watch {site.name}")
        telegram.say(f"/watch {site.name}", chat=-100, topic=5)
        asked = await discord.use("watch", 9, guild=3, rights=MANAGE_SERVER, sites=site.name)
        await asked.showing("Watching")
        for chat in (7, -100):
            await telegram.showing("Watching", chat)
        site.requests.clear()
        await change()
        assert site.requests.count("/privacy") == 1
        await emptied(store)
        await change()
        await emptied(store)
    alerts = [x for x in telegram.sent if "now says it sells" in x.shown.text]
    assert sorted((x.chat, x.topic) for x in alerts) == [(-100, 5), (7, None)]
    [posted] = discord.posted[9]
    assert all(SELLS in x.text and DENIES in x.text for x in (posted, alerts[0].shown))


async def test_a_members_watch_is_refused(assistant, site, store, telegram, discord, serving):
    async with serving(assistant.begin, telegram, discord):
        telegram.say(f"/watch {site.name}", chat=-100)
        await telegram.showing("Only this group's admins", -100)
        telegram.say(f"/watch {site.name}", chat=-101, sender_chat={"id": -5, "type": "channel"})
        await telegram.showing("Only this group's admins", -101)
        await (await discord.use("watch", guild=3, sites=site.name)).showing("server's managers")
        discord.own_rights = POSTING & ~(1 << 11)
        asked = await discord.use("watch", guild=3, rights=MANAGE_SERVER, sites=site.name)
        await asked.showing("not allowed to post")
    assert store.watches.sites() == []


async def test_a_list_comes_as_a_file(assistant, store, telegram, discord, serving):
    async with serving(assistant.begin, telegram, discord):
        telegram.say(caption="/watch", document=telegram.upload(b"site\na.example"))
        await telegram.showing("Watching a.example")
        earlier = telegram.earlier(7, {"id": 7, "is_bot": False, "first_name": "Ada"})
        earlier["document"] = telegram.upload(b"b.example")
        telegram.say("/watch", reply_to_message=earlier)
        await telegram.showing("Watching b.example")
        earlier["document"]["file_name"] = "a.example-report.html"
        telegram.say("/watch", reply_to_message=earlier)
        await telegram.showing("Which site")
        telegram.say(caption="/watch", document=telegram.upload(b"c.example") | {"file_id": "0"})
        await telegram.showing("couldn't download")
        await (await discord.use("watch", file=b"d.example")).showing("Watching d.example")
        await (await discord.use("watching")).showing("d.example: not read yet")
    assert store.watches.sites() == ["a.example", "b.example", "d.example"]


async def test_a_long_change_with_markup_stays_text(
    core, site, library, change, telegram, discord, serving
):
    await asyncio.to_thread(library.load_site, site.name)
    watch(library.store, site.name, "telegram:7", "discord:9")
    sale = "We sell the personal data of users of age <16 & over to data brokers."
    kinds = ", ".join(f"your location record {number}" for number in range(260))
    await change(saying(html.escape(f"{sale} We share {kinds} with advertisers.")))
    async with serving(core.begin, telegram, discord):
        await emptied(library.store)
    assert len(kinds) > 6000
    assert sale in "".join(telegram.texts()) and sale in discord.posted[9][0].text


async def test_a_failing_chat_holds_up_no_other_and_keeps_its_order(core, store, telegram, serving):
    watch(store, "a.example", "telegram:1", "telegram:2")
    queue(store, "First", "Second")
    telegram.refuse_chat(1, 500, "Internal Server Error")
    async with serving(core.begin, telegram):
        await telegram.showing("Second", 2)
        assert telegram.texts(1) == []
        telegram.refused_chats.clear()
        await emptied(store)
    assert telegram.texts(1) == telegram.texts(2) == ["First", "Second"]


async def test_a_rate_limit_is_waited_out(core, store, telegram, discord, serving):
    watch(store, "a.example", "telegram:7", "discord:9")
    telegram.refuse_next("sendMessage", 429, "Too Many Requests", retry_after=1)
    discord.rate_limit_next = True
    queue(store, "News")
    async with serving(core.begin, telegram, discord):
        await emptied(store)
    assert telegram.texts() == [x.text for x in discord.posted[9]] == ["News"]
    assert telegram.called.count("sendMessage") == 2 and not discord.rate_limit_next


async def test_a_chat_that_blocked_the_bot_is_dropped(core, store, telegram, discord, serving):
    watch(store, "a.example", "telegram:1", "telegram:-2:5", "telegram:-2:6", "discord:9")
    watch(store, "a.example", "discord:10")
    telegram.refuse_chat(1, 403, "Forbidden: bot was blocked by the user")
    telegram.refuse_chat(-2, 403, "Forbidden: bot was kicked from the supergroup chat")
    discord.refused_channels |= {9: 50007, 10: 50278}
    queue(store, "News")
    async with serving(core.begin, telegram, discord):
        await emptied(store)
    assert store.watches.sites() == []


async def test_a_channel_that_stays_closed_is_dropped(core, store, discord, serving, monkeypatch):
    monkeypatch.setattr("adapters.chat.delivery.MOST_ATTEMPTS", 1)
    watch(store, "a.example", "discord:9")
    discord.refused_channels[9] = 50001
    queue(store, "News")
    async with serving(core.begin, discord):
        await emptied(store)
    assert store.watches.sites() == []


async def test_a_group_is_followed_to_its_supergroup(core, store, telegram, serving):
    watch(store, "a.example", "telegram:-1", "telegram:-2")
    telegram.refuse_chat(-1, 400, "Bad Request: group chat was upgraded", migrate_to_chat_id=-101)
    async with serving(core.begin, telegram):
        telegram.say(chat=-2, migrate_to_chat_id=-102)
        await until(lambda: store.watches.of("telegram:-102"))
        queue(store, "News")
        await emptied(store)
    assert telegram.texts(-101) == telegram.texts(-102) == ["News"]
    assert not store.watches.of("telegram:-1")


async def test_a_digest_comes_as_one_message_when_due(core, store, home, telegram, serving):
    watch(store, "a.example", "telegram:7", "telegram:8")
    store.outbox.set_weekly("telegram:7", True)
    queue(store, "First", "Second")
    async with serving(core.begin, telegram):
        await telegram.showing("Second", 8)
        assert telegram.texts() == []
        sql(home, "update chats set digest_at = ? where digest_at is not null", LONG_AGO)
        await emptied(store)
    [digest] = telegram.texts()
    assert "weekly digest" in digest and digest.endswith("Briefly: First\n\nBriefly: Second")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.slow
async def test_a_kill_between_storing_and_sending_loses_and_repeats_nothing(
    site, library, home, telegram
):
    await asyncio.to_thread(library.load_site, site.name)
    watch(library.store, site.name)
    site.pages["/privacy"] = saying(SELLS)
    sql(home, "update watched set due_at = ?", LONG_AGO)
    telegram.hangs.add("sendMessage")
    async with fineprint("serve") as process:
        await until(lambda: "sendMessage" in telegram.called)
        process.kill()
    assert library.store.outbox.waiting() == 1 and telegram.sent == []
    telegram.hangs.clear()
    async with fineprint("serve") as process:
        await emptied(library.store)
        async with fineprint("check") as check:
            assert "0 changed, 1 with nothing to tell" in await output(check)
        process.terminate()
        await asyncio.wait_for(process.wait(), PATIENCE_SECONDS)
    [alert] = telegram.texts()
    assert SELLS in alert and not library.store.outbox.waiting()
