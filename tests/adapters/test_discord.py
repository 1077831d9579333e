import pytest

from adapters.dispatch import APOLOGY
from bot.commands import COMMANDS
from bot.messages import Attachment, Line, Message, Quote
from tests.fakes.core import HOSTILE
from tests.fakes.discord import PRIVILEGED_INTENTS
from tests.fakes.platform import until


@pytest.fixture(autouse=True)
async def running(serving, core, discord):
    async with serving(core.begin, discord):
        yield


async def test_it_asks_for_no_privileged_intent(discord):
    assert not discord.intents & PRIVILEGED_INTENTS


@pytest.mark.parametrize("guild", [None, 99])
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
async def test_each_command_is_a_slash_command(discord, core, command, guild):
    [declared] = [item for item in discord.commands if item["name"] == command.name]
    assert declared["description"] == command.description
    options = {command.argument: "shop.example"} if command.argument else {}
    await (await discord.use(command.name, guild=guild, **options)).showing("Answer to")
    text = " ".join([f"/{command.name}", *options.values()])
    assert core.messages == [Message(text, "discord:1", "discord:7")]


async def test_a_reading_delays_no_deferral_and_no_other_chat(discord, core):
    slow = await (await discord.use("ask", question="slow")).showing("Reading…")
    queued = await discord.use("ask", question="next")
    await (await discord.use("ask", channel=2, question="stored")).showing("Answer to")
    await until(lambda: queued.deferred)
    assert (slow.text, queued.text) == ("Reading…", "")
    core.finish_reading.set()
    await queued.showing("Answer to /ask next")
    assert [shown.text for shown in slow.versions] == ["Reading…", "Answer to /ask slow"]


async def test_the_answer_is_sent_anew_if_the_notice_was_deleted(discord, core):
    asked = await (await discord.use("ask", question="slow")).showing("Reading…")
    asked.deleted = True
    core.finish_reading.set()
    await asked.showing("Answer to /ask slow")


async def test_quotes_with_long_links_fit_one_message(discord, core):
    url = "https://shop.example/privacy#text=" + "We%20sell" * 50
    core.parts = [Line("It sells.", strong=True), *[Quote("x" * 600, "We sell:", "Ads", url)] * 3]
    [shown] = (await (await discord.use("help")).showing("It sells.")).messages
    assert shown.within("bold") == ["It sells."]
    assert shown.within("quote") == ["“We sell:”", f"“{'x' * 600}”"] * 3
    assert shown.links == [url] * 3


async def test_a_long_answer_goes_on_in_follow_ups(discord, core):
    core.parts = [Line("😀* " * 3000), Line("The end")]
    asked = await (await discord.use("help")).showing("The end")
    assert asked.followups
    assert asked.text.count("😀*") == 3000


async def test_hostile_text_stays_text(discord, core):
    core.parts = [Line(HOSTILE), Quote(HOSTILE, section="[x](https://evil.example) <@1>")]
    [shown] = (await (await discord.use("help")).showing("§")).messages
    assert shown.text == f"{HOSTILE}\n\n“{HOSTILE}”\n§ [x](https://evil.example) <@1>"
    assert {kind for kind, _ in shown.marks} == {"quote"}


async def test_a_429_is_waited_out(discord):
    discord.rate_limit_next = True
    await (await discord.use("help")).showing("Answer to /help")


async def test_a_crash_gets_an_apology(discord):
    await (await discord.use("ask", question="crash")).showing(APOLOGY)


async def test_a_file_follows_the_answer(discord, core):
    core.files = (Attachment("shop.example.html", "<p>café</p>".encode()),)
    asked = await discord.use("help")
    assert await until(lambda: asked.files) == {"shop.example.html": "<p>café</p>".encode()}
    assert asked.text == "Answer to /help"


async def test_a_file_over_the_chats_limit_is_not_sent_and_the_answer_stays(discord, core):
    discord.largest_file, core.files = 100, (Attachment("big.html", b"x" * 101),)
    asked = await (await discord.use("help")).showing("couldn't send big.html")
    assert asked.text.startswith("Answer to /help") and not asked.files
