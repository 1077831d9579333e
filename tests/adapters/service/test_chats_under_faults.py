"""What goes wrong around a chat, against one real `serve`. Each test has chats of its own."""

import asyncio
import os
import signal
import sqlite3
import stat
import sys
from contextlib import AsyncExitStack, closing

import aiohttp
import pytest
import pytest_asyncio

from bot.storage.open_turns import OpenTurns
from tests.fakes.discord import FakeDiscord
from tests.fakes.platform import until
from tests.fakes.processes import children_of, fineprint, free_port, output
from tests.fakes.storing import DENIES, SELLS, markdown, sql
from tests.fakes.telegram import FakeTelegram
from tests.fakes.watching import saying
from tests.fakes.website import HOME, Held, Response

pytestmark = [
    pytest.mark.slow,
    pytest.mark.asyncio(loop_scope="module"),
    pytest.mark.skipif(sys.platform != "linux", reason="these use Linux's signals and modes"),
]

LONG_AGO = "2020-01-01T00:00:00+00:00"


class Server:
    """`serve` on both platforms and the web, with the commands that run beside it."""

    def __init__(self, home, telegram, discord, stack):
        self.home, self.telegram, self.discord, self._stack = home, telegram, discord, stack
        self.port = free_port()
        self._settings = discord.for_a_process | {
            "FINEPRINT_HOME": str(home),
            "FINEPRINT_ALLOW_HOSTS": "127.0.0.1",
            "FINEPRINT_BROWSER": "false",
            "FINEPRINT_TELEGRAM_TOKEN": telegram.token,
            "FINEPRINT_TELEGRAM_API_URL": telegram.url,
            "FINEPRINT_DISCORD_TOKEN": discord.token,
            "PORT": str(self.port),
            "no_proxy": "*",
        }

    async def start(self):
        self.telegram.calls = []
        self._process = await self._stack.enter_async_context(fineprint("serve", **self._settings))
        await self.telegram.ready()
        await self.discord.ready()

    async def kill(self):
        children = children_of(self._process)
        self._process.kill()
        for child in children:
            os.kill(child.pid, signal.SIGKILL)
        await until(lambda: not self.discord.connected)

    async def run(self, *arguments):
        async with fineprint(*map(str, arguments), **self._settings) as command:
            said = await output(command)
        assert command.returncode == 0, said
        return said

    async def ask(self, chat, text, expected):
        """Send `text` in a person's own chat, and return the new message that has `expected`."""
        before = len(self.telegram.texts(chat))
        self.telegram.say_as(chat, text)
        found = await until(
            lambda: [x for x in self.telegram.texts(chat)[before:] if expected in x]
        )
        return found[0]

    async def check(self, site):
        """Have `serve` make the site's daily check now."""
        sql(self.home, "update watched set due_at = ? where site = ?", LONG_AGO, site.name)
        await until(lambda: not sql(self.home, "select 1 from watched where due_at = ?", LONG_AGO))

    async def confirm(self):
        """Let the minutes pass after which `serve` fetches again by itself."""
        sql(self.home, "update candidates set due_at = ?", LONG_AGO)
        query = "select 1 from candidates where due_at = ?"
        await until(lambda: not sql(self.home, query, LONG_AGO))

    async def alerts(self, chat):
        await until(lambda: not sql(self.home, "select 1 from outbox"))
        return [text for text in self.telegram.texts(chat) if "stops these alerts" in text]

    def on_disk(self):
        paths = list(self.home.rglob("*"))
        names = " ".join(path.name for path in paths).encode()
        return names + b"".join(path.read_bytes() for path in paths if path.is_file())


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server(tmp_path_factory):
    async with FakeTelegram() as telegram, FakeDiscord() as discord, AsyncExitStack() as stack:
        server = Server(tmp_path_factory.mktemp("serve") / "home", telegram, discord, stack)
        await server.start()
        yield server
    assert telegram.violations == discord.violations == []


@pytest.fixture
async def watched(server, website):
    """Call with a chat and a page. The chat then watches a site with that policy."""

    async def start(chat, page):
        site = website({"/": HOME, "/privacy": page})
        await server.ask(chat, f"/watch {site.name}", "Watching")
        return site

    yield start
    with closing(sqlite3.connect(server.home / "fineprint.db", timeout=30)) as db, db:
        db.execute("pragma foreign_keys = on")
        db.execute("delete from chats")


@pytest.fixture
def held():
    page = Held(saying(SELLS))
    yield page
    page.release.set()


async def test_a_much_shorter_policy_that_admits_a_sale(server, watched):
    filler = "".join(f"<p>We keep order number {n} for our accounts.</p>" for n in range(40))
    site = await watched(11, saying(f"{DENIES}</p>{filler}<p>"))
    question = f"does {site.name} sell my data?"
    assert "🟢" in await server.ask(11, question, DENIES)
    site.pages["/privacy"] = saying(SELLS)
    assert "must confirm" in await server.run("check")
    waiting = await server.ask(11, question, DENIES)
    assert "🟢" not in waiting and "new text" in waiting and await server.alerts(11) == []
    assert "1 changed" in await server.run("check")
    [alert] = await server.alerts(11)
    assert "now says it sells" in alert and "🔴" in await server.ask(11, question, SELLS)


async def test_a_policy_that_sells_then_denies_then_sells(server, watched):
    site = await watched(12, saying(SELLS))
    for statement in (DENIES, SELLS):
        site.pages["/privacy"] = saying(statement)
        await server.check(site)
        await server.confirm()
    denies, sells = await server.alerts(12)
    assert "now denies selling" in denies and "now says it sells" in sells


async def test_one_fetch_that_lacks_the_selling_section(server, watched):
    site = await watched(13, saying(SELLS))
    site.pages["/privacy"] = saying("")
    await server.check(site)
    assert "🔴" in await server.ask(13, f"does {site.name} sell my data?", SELLS)
    site.pages["/privacy"] = saying(SELLS)
    await server.confirm()
    assert await server.alerts(13) == [] and sql(server.home, "select * from candidates") == []


async def test_a_policy_that_moves_and_adds_ai_training(server, watched):
    site = await watched(14, saying(DENIES))
    trains = "We use your messages and photos to train our artificial intelligence models."
    site.pages = {"/": HOME.replace("/privacy", "/legal"), "/legal": saying(f"{DENIES} {trains}")}
    await server.check(site)
    [alert] = await server.alerts(14)
    assert trains in alert and f"{site.url}/legal" in alert
    await server.ask(14, f"/changes {site.name}", trains)


async def test_a_file_that_telegram_has_lost(server):
    telegram = server.telegram
    telegram.say(chat=15, document=telegram.lose(telegram.upload(markdown().encode(), "a.md")))
    await telegram.showing("download", chat=15)
    await server.ask(15, "/help", "/optout")


async def test_markup_that_telegram_rejects(server, watched):
    server.telegram.without_markup.add(16)
    site = await watched(16, saying(DENIES))
    site.pages["/privacy"] = saying(f"{SELLS[:-1]}, such as @evil at evil.com.")
    await server.check(site)
    alert = await server.telegram.showing("now says it sells", chat=16)
    assert "evil" in alert.shown.text and not any("evil" in x for x in alert.shown.live)


async def test_a_channel_that_is_closed_for_a_moment(server, watched, website):
    discord, site = server.discord, website({"/": HOME, "/privacy": saying(DENIES)})
    await (await discord.use("watch", channel=17, sites=site.name)).showing("Watching")
    discord.refused_channels[17] = 50001
    site.pages["/privacy"] = saying(SELLS)
    await server.check(site)
    await until(lambda: sql(server.home, "select 1 from outbox where attempts"))
    discord.refused_channels.clear()
    sql(server.home, "update outbox set due_at = ?", LONG_AGO)
    await discord.showing("now says it sells", channel=17)


async def test_a_group_whose_members_the_bot_may_not_look_up(server):
    telegram = server.telegram
    telegram.admins.add(-18)
    for chat, words in [(-18, "this chat's watches and alerts"), (-19, "only its admins")]:
        telegram.refuse_next("getChatMember", 400, "Bad Request: CHAT_ADMIN_REQUIRED")
        telegram.say("/forget", chat=chat)
        await telegram.showing(words, chat=chat)


async def test_a_thousand_messages_from_one_chat(server):
    for _ in range(1000):
        server.telegram.say_as(20, "thanks")
    await server.ask(20, "/forget", "Erased")
    assert sum("a lot of questions" in text for text in server.telegram.texts(20)) == 1
    assert len(server.telegram.texts(20)) == 32


async def test_forgetting_during_a_reading_and_then_a_restore(
    server, watched, website, held, tmp_path
):
    person, stays = 987654321, 21
    site, failing = await watched(person, saying(DENIES)), website({"*": Response(status=500)})
    await server.ask(stays, f"/watch {site.name}", "Watching")
    await server.ask(person, f"does {failing.name} sell my data?", "HTTP 500")
    await server.run("backup", tmp_path / "backup.db")
    await server.run("restore", tmp_path / "backup.db")
    slow = website({"/": HOME, "/privacy": held})
    await server.ask(person, f"/watch {slow.name}", "Reading")
    await until(lambda: held.asked)
    await server.ask(person, "/forget", "Erased")
    held.release.set()
    await server.ask(stays, f"does {slow.name} sell my data?", SELLS)
    await server.run("restore", tmp_path / "backup.db")
    assert sql(server.home, "select chat from watches") == [(f"telegram:{stays}",)]
    assert str(person).encode() not in server.on_disk()
    assert failing.name.encode() not in server.on_disk()


async def test_the_data_folder_is_private(server):
    modes = {x.name: stat.S_IMODE(x.stat().st_mode) for x in (server.home, *server.home.iterdir())}
    assert "fineprint.db-wal" in modes and set(modes.values()) == {0o600, 0o700}


async def test_serve_killed_while_reading(server, website, held):
    telegram, discord = server.telegram, server.discord
    site = website({"/": HOME, "/privacy": held})
    question = f"does {site.name} sell my data?"
    await server.ask(22, question, "Reading")
    await discord.say(question, channel=22)
    command = await (await discord.use("ask", channel=23, question=question)).showing("Reading")
    turns = OpenTurns(server.home / "turns")
    await until(lambda: sum(bool(turn.notice) for turn in turns.of("")) == 3)
    await server.kill()
    assert b"sell my data?" not in server.on_disk() and site.name.encode() not in server.on_disk()
    await server.start()
    await telegram.showing("Please ask again", chat=22)
    await discord.showing("Please ask again", channel=22)
    await command.showing("Please ask again")
    assert len(telegram.texts(22)) == len(discord.posted[22]) == 1
    await until(lambda: not list(server.home.glob("turns/*")))


async def test_health_tells_of_a_platform_that_has_stopped(server):
    async with aiohttp.ClientSession(f"http://127.0.0.1:{server.port}") as web:
        assert (await web.get("/health")).status == 200
        server.telegram.revoke()
        async with asyncio.timeout(60):
            while (health := await web.get("/health")).status == 200:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        assert health.status == 503 and "telegram" in await health.text()
