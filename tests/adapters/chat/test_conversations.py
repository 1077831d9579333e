"""One set of conversations with the real core, in the terminal, Telegram and Discord."""

import asyncio
import logging

import pytest

from adapters.logs import discreet_logging
from bot.settings import load_settings
from bot.startup import open_assistant
from tests.fakes.people import InDiscord, InTelegram, InTerminal
from tests.fakes.platform import until
from tests.fakes.processes import fineprint
from tests.fakes.storing import DENIES, SELLS, markdown, write
from tests.fakes.watching import saying, watch
from tests.fakes.website import HOME, Response

FURTHER = (
    "<p>We may also rent your email address to marketing partners.</p>"
    "<p>In the past year we sold identifiers and purchase history to data brokers.</p>"
    "<p>We sell precise location data to analytics companies for money.</p>"
    '<p>To opt out of the sale of your data, visit <a href="/choices">Do Not Sell</a>.</p>'
)
# Each line is what is said, and words that its answer must hold.
CONVERSATIONS = {
    "a first question": [
        ("hello", "Ask me about any site"),
        ("/help", "/optout SITE"),
        ("does {shop} sell my data?", "says it sells", "Risk: high", "Source:"),
        ("how long do they keep it?", "seven years"),
        ("what about tea.example?", "tea.example", "seven years"),
        ("/optout {shop}", "/choices"),
    ],
    "a doubtful name": [
        ("does kinder sell my data?", "Did you mean tinder.com?"),
        ("yes", "tinder.com", DENIES),
    ],
    "a site that keeps us out": [
        ("does {walled} sell my data?", "I couldn't read", "That says nothing"),
    ],
    "two sites": [
        ("/compare {shop} tea.example", "tea.example", "{shop}"),
        ("/report tea.example", "tea.example", "10"),
    ],
    "across sites": [
        ("which sites don't sell my data?", "Denies it", "Tinder", DENIES),
        ("which of {shop} and tea.example sell my data?", "I checked 2 sites", "says it sells"),
        ("/survey AI training", "Trains AI on your data?", "Doesn't say"),
    ],
    "a region": [
        ("/region Germny", "Did you mean /region DE (Germany)"),
        ("I live in Germany, does tea.example sell my data?", DENIES, "now: Germany"),
        ("/region us-ca", "now: California"),
        ("/privacy", "your region (California)"),
        ("/forget", "Erased"),
        ("/region", "You have set no region"),
    ],
    "something else": [("what is the weather in Paris tomorrow?", "only answer questions")],
    "being forgotten": [
        ("does tea.example sell my data?", DENIES),
        ("/privacy", "your last question, on tea.example"),
        ("/forget", "Erased"),
        ("do they use cookies?", "Which site"),
    ],
}


@pytest.fixture
def sites(website, library, tmp_path):
    for site in ("tea.example", "tinder.com"):
        library.add(write(tmp_path, f"{site}.md", markdown(DENIES)), site)
    shop = website({"/": HOME, "/privacy": saying(f"{SELLS}</p>{FURTHER}<p>")})
    return {"shop": shop.name, "walled": website({"*": Response(b"No", 403)}).name}


@pytest.fixture(params=["telegram", "discord"])
def person(request, telegram, discord):
    return InTelegram(telegram) if request.param == "telegram" else InDiscord(discord)


async def hold_conversations(person, sites, before_each_line=None):
    for name, lines in CONVERSATIONS.items():
        for said, *wanted in lines:
            if before_each_line:
                await before_each_line()
            seen = await person.say(said.format(**sites))
            for words in wanted:
                assert words.format(**sites) in seen, f"{name}: {said}"


@pytest.mark.slow
async def test_in_the_terminal(sites):
    async with fineprint("chat") as process:
        await hold_conversations(InTerminal(process), sites)


@pytest.mark.parametrize("place", [(7, None), (-100, 5)], ids=["private", "topic"])
async def test_in_telegram(sites, assistant, telegram, serving, place):
    async with serving(assistant.begin, telegram):
        await hold_conversations(InTelegram(telegram, *place), sites)


@pytest.mark.parametrize("slash", [True, False], ids=["commands", "messages"])
@pytest.mark.parametrize("guild", [None, 99], ids=["direct", "server"])
async def test_in_discord(sites, assistant, discord, serving, guild, slash):
    async with serving(assistant.begin, discord):
        await hold_conversations(InDiscord(discord, 1, guild, slash), sites)


async def test_in_discord_with_a_reconnect_and_a_429_at_each_line(
    sites, assistant, discord, serving
):
    async def trouble():
        await discord.drop_connection()
        await discord.ready()
        discord.rate_limit_next = True

    async with serving(assistant.begin, discord):
        await hold_conversations(InDiscord(discord, 1, 99, slash=True), sites, trouble)
    assert discord.resumes == sum(map(len, CONVERSATIONS.values()))


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("Opt out", "/choices"),
        ("More", "also says:"),
        ("Full report", "10"),
        ("Watch", "Watching"),
    ],
)
async def test_a_button_works_after_a_restart(
    sites, library, assistant, telegram, discord, serving, label, words
):
    people = InTelegram(telegram), InDiscord(discord, 1, 99, slash=True)
    async with serving(assistant.begin, telegram, discord):
        for person in people:
            await person.say(f"does {sites['shop']} sell my data?")
    await until(lambda: not discord.connected)
    async with serving(open_assistant(load_settings(), library).begin, telegram, discord):
        for person in people:
            seen = await person.press(label)
            assert words in seen and sites["shop"] in seen


async def test_did_you_mean_and_forged_buttons(
    sites, assistant, person, telegram, discord, serving
):
    async with serving(assistant.begin, telegram, discord):
        await person.say("does kinder sell my data?")
        assert DENIES in await person.press("tinder.com")
        assert "no longer works" in await person.press("", "a sell 0 ../../etc")


async def test_an_answer_on_discord_is_shared_by_its_button(sites, assistant, discord, serving):
    person = InDiscord(discord, 1, 99, slash=True)
    async with serving(assistant.begin, discord):
        private = await person.say("does tea.example sell my data?")
        assert person.last.hidden
        assert await person.press("Share") == private and not person.last.hidden


async def test_an_own_copy_answers_where_the_site_would_not(
    sites, assistant, person, telegram, discord, serving
):
    async with serving(assistant.begin, telegram, discord):
        question = f"how long does {sites['walled']} keep my data?"
        assert "send it to me as a file" in await person.say(question)
        seen = await person.send(markdown().encode(), "policy.md")
        assert "seven years" in seen and "rests on your copy" in seen
        assert "I couldn't read" in await InTelegram(telegram, 8).say(question)
        assert "I couldn't read your copy" in await person.send(b"\x89PNG\r\n\x1a\n\0", "a.png")


async def test_inline_mode_shares_what_is_stored_and_visits_nothing(
    sites, assistant, library, telegram, serving
):
    async with serving(assistant.begin, telegram):
        [shown], _ = await telegram.type_inline("tea.example")
        assert DENIES in shown.text and "Source:" in shown.text
        for words in ("", "/forget", "does it"):
            results, button = await telegram.type_inline(words)
            assert not results and button["text"].startswith("Type a site")
        results, button = await telegram.type_inline(sites["shop"])
        assert not results and not library.holds(sites["shop"])
        person = InTelegram(telegram)
        assert "says it sells" in await person.say(f"/start {button['start_parameter']}")
        assert len((await person.say("/start hello")).splitlines()) == 3


async def test_removing_the_bot_from_a_group_erases_its_topics(core, library, telegram, serving):
    watch(library.store, "gone.example", "telegram:-100", "telegram:-100:5")
    watch(library.store, "kept.example", "telegram:-1001")
    async with serving(core.begin, telegram):
        telegram.remove_bot(-100)
        await until(lambda: library.store.watches.sites() == ["kept.example"])


async def test_no_question_name_or_token_reaches_the_disk_or_the_log(
    sites, assistant, home, telegram, discord, serving, caplog, capsys
):
    caplog.set_level(logging.DEBUG)
    with discreet_logging():
        async with serving(assistant.begin, telegram, discord):
            for person in (InTelegram(telegram), InDiscord(discord)):
                await person.say(f"does {sites['shop']} know of my zanzibar trip?")
                await person.say(f"/watch {sites['shop']}")
                await person.send(markdown("We sell xylophones.").encode(), "quokka.md")
    files = await asyncio.to_thread(lambda: [x.read_bytes() for x in home.glob("*.db*")])
    kept = b"".join(files) + capsys.readouterr().err.encode()
    assert b"telegram:7" in kept
    for secret in ("zanzibar", "xylophones", "quokka", "ovelace", telegram.token, discord.token):
        assert secret.encode() not in kept
