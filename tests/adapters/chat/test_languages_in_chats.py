"""Which language a person is answered in, with the real core and both real chat libraries."""

import asyncio
import json

import pytest

from adapters.chat import delivery
from adapters.discord import markup as discord_markup
from adapters.telegram import markup as telegram_markup
from bot.alerts.packing import in_each_language, unpack
from bot.alerts.schedule import check_site
from bot.conversation.commands import COMMANDS
from bot.messages import Message, Quote
from bot.settings import load_settings
from bot.startup import open_assistant
from bot.wording import LANGUAGES, say, speaking
from knowledge.api.languages import ENGLISH
from tests.fakes.llm import ChatCompletions, verdict
from tests.fakes.people import InDiscord, InTelegram
from tests.fakes.processes import fineprint
from tests.fakes.storing import DENIES, SELLS, markdown, sql, write
from tests.fakes.telegram import PERSON
from tests.fakes.watching import saying
from tests.fakes.website import HOME

OTHERS = [language for language in LANGUAGES if language != ENGLISH]
# A general question, a follow-up on another topic, and a specific question.
ASKED = {
    "de": (
        "verkauft tea.example meine daten",
        "und wie lange speichern die meine daten?",
        "Sieht mein Arbeitgeber meine Bestellungen?",
    ),
    "es": (
        "tea.example vende mis datos?",
        "y cuanto tiempo guardan mis datos",
        "¿Mi jefe puede ver mis pedidos?",
    ),
    "fr": (
        "est-ce que tea.example vend mes données",
        "et ils gardent mes donnees combien de temps ?",
        "Mon employeur peut-il voir mes commandes ?",
    ),
    "it": (
        "tea.example vende i miei dati?",
        "e per quanto tempo conservano i dati",
        "Il mio capo può vedere i miei ordini?",
    ),
}


def said(language, key, **values):
    with speaking(language):
        return say(key, **values)


def is_in(language, text):
    """Whether it is the reply to /language from someone who has set none, or an answer."""
    marks = ["languages.automatic", *(f"risk.level.{x}" for x in ("low", "medium", "high"))]
    return any(said(language, key) in text for key in marks)


def with_setting(code):
    return {"from": PERSON | {"language_code": code}}


@pytest.fixture(autouse=True)
def stored(library, tmp_path):
    for site in ("tea.example", "lemonde.fr"):
        library.add(write(tmp_path, f"{site}.md", markdown(DENIES)), site)


@pytest.fixture
async def running(assistant, telegram, discord, serving, monkeypatch):
    monkeypatch.setattr(delivery, "POLL_SECONDS", 0.02)
    async with serving(assistant.begin, telegram, discord):
        yield


@pytest.fixture(params=["telegram", "discord"])
def person(request, running, telegram, discord):
    return InTelegram(telegram) if request.param == "telegram" else InDiscord(discord, slash=True)


async def test_each_language_is_answered_in_itself_with_the_policys_own_words(person):
    for language, (general, follow_up, specific) in ASKED.items():
        answer = await person.say(general)
        assert said(language, "answer.no") in answer and DENIES in answer
        assert is_in(language, answer)
        answer = await person.say(follow_up)
        assert "seven years" in answer and is_in(language, answer)
        answer = await person.say(specific)
        assert answer.startswith("⚪")
        assert said(language, "policy_language.unjudged.question") in answer


async def test_a_name_a_short_message_a_command_and_a_button_keep_the_language(person):
    await person.say(ASKED["fr"][0])
    assert is_in("fr", await person.press(said("fr", "buttons.report")))
    for text in ("tea.example", "ok", "👍", "cookies?", "le monde"):
        await person.say(text)
        assert is_in("fr", await person.say("/language")), text
    assert is_in("en", await person.say("does le monde sell my data?"))
    assert is_in("en", await person.say("/language"))


async def test_a_language_that_is_set_holds_until_it_is_cleared_or_forgotten(person, home):
    assert said("it", "languages.set") in await person.say("/language Italiano")
    assert is_in("it", await person.say(ASKED["de"][0]))
    privacy = await person.say("/privacy")
    assert "(Italiano)" in privacy and "(Deutsch)" in privacy
    assert "klingon" in await person.say("/language klingon")
    assert said("de", "languages.cleared") in await person.say("/language auto")
    await person.say("/language es")
    assert sql(home, "select language from profiles") == [("es",)]
    assert said("es", "forget.done") in await person.say("/forget")
    assert sql(home, "select * from profiles") == []
    assert is_in("en", await person.say("/language"))


async def test_any_other_language_is_refused_by_name_in_the_askers(person):
    await person.say(ASKED["de"][0])
    assert "Polnisch" in await person.say("czy tea.example sprzedaje moje dane")


async def test_telegrams_setting_counts_until_the_person_writes(running, telegram):
    alone, in_a_group = InTelegram(telegram), InTelegram(telegram, -100)
    assert is_in("en", await alone.say("/language", **with_setting("pl")))
    assert is_in("es", await alone.say("/language", **with_setting("es-419")))
    await alone.say(ASKED["it"][0], **with_setting("es"))
    assert is_in("it", await in_a_group.say("/language", **with_setting("es")))


async def test_discords_setting_counts_until_the_person_writes(running, discord):
    person, discord.locale = InDiscord(discord, slash=True), "fr"
    assert is_in("fr", await person.say("/language"))
    await person.say("does tea.example sell my data?")
    assert is_in("en", await person.say("/language"))


async def test_the_commands_are_described_in_each_language(running, telegram, discord):
    declared = {x["name"]: x.get("description_localizations") for x in discord.commands}
    for language in OTHERS:
        with speaking(language):
            menu = [(command.name, command.description) for command in COMMANDS]
        assert telegram.menus[language] == menu != telegram.menu
        locale = "es-ES" if language == "es" else language
        assert [(name, declared[name][locale]) for name, _ in menu] == menu


async def test_each_chat_gets_an_alert_in_its_own_language(running, telegram, library, website):
    site = website({"/": HOME, "/privacy": saying(DENIES)})
    await asyncio.to_thread(library.load_site, site.name)
    for chat, setting in [(7, "de"), (8, "it")]:
        sender = PERSON | {"id": chat, "language_code": setting}
        telegram.say(f"/watch {site.name}", chat, **{"from": sender})
        await telegram.showing(said(setting, "watch.at_once"), chat)
    await InTelegram(telegram).say(ASKED["es"][0])
    site.pages["/privacy"] = saying(SELLS)
    assert await asyncio.to_thread(check_site, library, site.name) is None
    for chat, language in [(7, "es"), (8, "it")]:
        alert = await telegram.showing(SELLS, chat)
        assert said(language, "changes.labels.now") in alert.shown.text


def test_a_quotes_link_is_labelled_in_the_language_of_its_alert():
    alerts = in_each_language(lambda: ([Quote(SELLS, url="https://tea.example/privacy")], []))
    for language, (alert, _) in alerts.items():
        for render in (telegram_markup.render, discord_markup.render):
            assert said(language, "pages.in_the_policy") in render(unpack(alert))[0]


def test_an_operators_model_reads_a_specific_question(library, website, monkeypatch):
    server = ChatCompletions(verdict("no", 1))
    monkeypatch.setenv("FINEPRINT_LLM_URL", website({"/v1/chat/completions": server}).url + "/v1")
    asked = Message("Sieht mein Arbeitgeber meine Bestellungen bei tea.example?")
    reply = open_assistant(load_settings(), library).answer(asked)
    assert (reply.answer, reply.language) == ("no", "de")
    assert "Arbeitgeber" in server.asked["question"]


@pytest.mark.slow
async def test_the_terminal_follows_each_line():
    lines = [ASKED["de"][0], "tea.example", "/language fr", "does tea.example sell my data?"]
    async with fineprint("chat", "--json") as process:
        printed, _ = await process.communicate("\n".join(lines).encode())
    assert [json.loads(x)["language"] for x in printed.splitlines()] == ["de", "de", "fr", "fr"]


@pytest.mark.slow
async def test_the_terminals_own_lines_follow_the_reply():
    async with fineprint(
        "ask", "fass die datenschutzerklärung von tea.example zusammen"
    ) as process:
        printed, _ = await process.communicate()
    assert said("de", "chat.saved", name="").strip() in printed.decode()
