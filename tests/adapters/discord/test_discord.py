import pytest

from bot.conversation.commands import COMMANDS
from bot.messages import Attachment, Line, Message, Quote
from bot.wording import say
from tests.fakes.core import APOLOGY, HOSTILE
from tests.fakes.discord import APPLICATION, BOT, PRIVILEGED_INTENTS
from tests.fakes.platform import until
from tests.fakes.watching import watch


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
    assert core.messages == [Message(text, "discord:1", "discord:7", language="en-GB")]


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


async def test_every_command_works_in_every_place_and_for_a_users_install(discord):
    assert len(discord.commands) == len(COMMANDS) + 1
    for command in discord.commands:
        assert (command["integration_types"], command["contexts"]) == ([0, 1], [0, 1, 2])


@pytest.mark.parametrize(("guild", "hidden"), [(None, False), (99, True), (404, True)])
async def test_only_the_asker_sees_an_answer_among_others(discord, core, guild, hidden):
    core.parts = [Line("😀 " * 3000), Line("The end")]
    asked = await (await discord.use("help", guild=guild)).showing("The end")
    assert {shown.hidden for shown in asked.messages} == {hidden}


async def test_a_users_install_gets_five_follow_ups_at_most_and_no_alerts(discord, core):
    core.parts = [Line("word " * 800)] * 9
    asked = await (await discord.use("help", guild=404)).showing(say("chat.cut_short"))
    assert len(asked.followups) == 5 and not core.messages[0].alerting.can_post


async def test_a_direct_message_is_answered_in_place_of_its_notice(discord, core):
    await discord.say("slow one")
    await discord.showing("Reading…")
    core.finish_reading.set()
    assert [await discord.showing("Answer to slow one")] == discord.posted[1]
    assert core.messages == [Message("slow one", "discord:1", "discord:7")]


async def test_in_a_server_only_a_persons_mention_is_answered(discord):
    await discord.say("chatter", guild=99)
    await discord.say(f"<@{APPLICATION}> a loop", guild=99, author=BOT)
    await discord.say(f"<@{APPLICATION}> any ads?", guild=99)
    await discord.showing("ads")
    assert [shown.text for shown in discord.posted[1]] == ["Answer to any ads?"]


async def test_a_photo_gets_one_line(discord, core):
    await discord.say("", attachments=[discord.upload(b"x", "a.png", content_type="image/png")])
    await discord.showing(say("chat.text_only"))
    assert core.messages == []


@pytest.mark.parametrize(
    ("content", "meant"),
    [
        ("my secret: <https://www.shop.example/basket?token=1>", "shop.example"),
        ("[terms](https://shop.example/privacy)", "https://shop.example/privacy"),
        ("shop.example or tea.example, shop.example", "shop.example tea.example"),
    ],
)
async def test_the_context_menu_passes_on_only_the_links(discord, core, content, meant):
    await (await discord.point_at(content, "Check this link", guild=99)).showing("Answer to")
    assert [message.text for message in core.messages] == [f"/sell {meant}"]


async def test_the_context_menu_says_when_there_is_no_link(discord):
    await (await discord.point_at("write to me@shop.example", "Check this link")).showing("no link")


async def test_sites_are_completed_from_names_and_the_chats_own_watches(discord, library):
    watch(library.store, "spotty.example", "discord:1")
    assert {"spotty.example", "spotify.com"} <= set(await discord.type_in("report", "Spot"))
    assert "spotty.example" not in await discord.type_in("report", "spot", channel=2)
    assert await discord.type_in("unwatch", "") == ["spotty.example"]
    assert len(await discord.type_in("compare", "zoom.us s")) == 25
    assert await discord.type_in("compare", "x" * 99 + " s") == []
