"""The pages in each visitor's language, against the real core."""

import re

import pytest
from bs4 import BeautifulSoup

from bot.messages import Message
from bot.wording import LANGUAGES, say, speaking, table
from knowledge.api.languages import ENGLISH
from tests.fakes.storing import DENIES, markdown, write

GERMAN = "Verkauft kettle.example meine Daten?"
PAGES = (
    "/",
    "/chat",
    "/sites",
    "/sites?q=nothing",
    "/answer/kettle.example?q=/sell",
    "/report/kettle.example",
    "/policy/kettle.example",
    "/changes/kettle.example",
    "/compare?site=kettle.example&site=spotify.com",
    "/compare?site=kettle.example",
    "/nothing",
)
LABELS = ("placeholder", "aria-label", "title", "data-copied", "data-offline", "data-too-large")
NOT_OUR_WORDS = "style, script, blockquote, #text [lang]"


@pytest.fixture
def stored(library, tmp_path):
    library.add(write(tmp_path, "old.md", markdown(DENIES)), "kettle.example")
    for site in ("kettle.example", "spotify.com", "zoom.us", "yelp.com"):
        library.add(write(tmp_path, f"{site}.md"), site, replace=True)


@pytest.fixture
async def client(visit, assistant, stored):
    return await visit(assistant.begin)


async def page_of(request):
    return BeautifulSoup(await (await request).text(), "html.parser").html


async def language_at(client, path, browser="fr"):
    return (await page_of(client.get(path, headers={"Accept-Language": browser}))).get("lang")


def ask(client, question):
    return client.post("/ask", data={"question": question}, headers={"Accept-Language": "fr"})


async def test_the_message_comes_before_the_last_language_and_that_before_the_browser(client):
    response = await client.get("/")
    assert {"Accept-Language", "Cookie"} <= set(response.headers["Vary"].split(", "))
    assert await language_at(client, "/", "pt") == ENGLISH
    assert await language_at(client, "/") == "fr"
    assert (await page_of(ask(client, GERMAN))).get("lang") == "de"
    assert (await page_of(ask(client, "yelp.com"))).get("lang") == "de"
    assert await language_at(client, "/report/kettle.example") == "de"
    page = await page_of(ask(client, "how long does kettle.example keep my data?"))
    cards = page.select(".answer")
    assert [x.get("lang") for x in (*cards, page)] == ["de", "de", ENGLISH, ENGLISH]
    assert "Teilen" in cards[0].text and "Share" in cards[2].text
    [quoted] = {x.get("lang") for x in cards[0].select("blockquote p")}
    assert quoted == ENGLISH
    await client.post("/forget")
    assert await language_at(client, "/") == "fr"


@pytest.mark.parametrize("typed", [False, True])
async def test_a_chosen_language_holds_whatever_the_question_is_in(client, typed):
    if typed:
        await ask(client, "/language it")
    else:
        await client.post("/language", data={"language": "it"})
    assert await language_at(client, "/sites") == "it"
    for request in (
        client.get("/answer/kettle.example", params={"q": GERMAN}),
        ask(client, GERMAN),
    ):
        page = await page_of(request)
        assert page.get("lang") == page.select(".answer")[-1].get("lang") == "it"
    await ask(client, "/language off")
    assert await language_at(client, "/") == "de"


async def test_a_shared_answer_is_in_its_questions_language_or_else_the_friends(client, visitor):
    await ask(client, GERMAN)
    typed = (await ask(client, "Wie lange speichern sie meine Daten?")).url
    assert typed.query["q"] == "Wie lange speichern sie meine Daten?"
    assert await language_at(visitor(), typed.path_qs) == "de"
    resolved = (await ask(client, "und yelp.com?")).url
    assert resolved.path == "/answer/yelp.com"
    page = await page_of(visitor().get(resolved.path_qs, headers={"Accept-Language": "fr"}))
    with speaking("fr"):
        assert page.h1.text == say("pages.topics.retention")
        assert page.get("lang") == "fr"


async def test_no_page_has_english_in_another_language(client, visitor):
    async def phrases(language):
        found = set()
        for path in PAGES:
            page = await page_of(visitor().get(path, headers={"Accept-Language": language}))
            assert page.get("lang") == language, path
            for quoted in page.select(NOT_OUR_WORDS):
                quoted.extract()
            labels = [x.get(name, "") for x in page.select("*") for name in LABELS]
            texts = [*page.strings, *labels]
            found |= {x.strip() for x in texts if re.search(r"[A-Za-z]{2} [a-z]{2}", x)}
        return found

    english = await phrases(ENGLISH)
    assert say("pages.caveat") in english and await phrases("de") & english == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_suggested_question_is_understood(assistant, stored, language):
    def answer(text, chat):
        reply = assistant.answer(Message(text, chat, chat, language=language))
        assert (reply.language, bool(reply.source)) == (language, True), text
        return reply.site, reply.intent

    with speaking(language):
        examples, follow_ups = table("web.home")["examples"], table("web.follow_ups")
        on_a_report = say("pages.act.example")
    expected = [("spotify.com", "sell"), ("zoom.us", "ai_training"), ("yelp.com", "opt_out")]
    assert [answer(text, text) for text in examples] == expected
    for intent, text in [*follow_ups.items(), ("deletion", on_a_report)]:
        answer("/optout kettle.example", "chat")
        assert answer(text, "chat") == ("kettle.example", intent), text


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_example_of_a_region_is_understood(assistant, language):
    with speaking(language):
        example = say("web.region.example")
    for place in re.split(r",? (?:or|oder|ou|o) |, ", example):
        assert assistant.answer(Message(f"/region {place}", "chat", language=language)).region
        assistant.answer(Message("/region none", "chat"))
