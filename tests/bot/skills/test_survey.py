import csv
import io

import pytest

from bot.messages import Message
from knowledge.document.page import Page

SELLS = "<p>We sell your personal information to data brokers.</p>"
DENIES = "<p>We do not sell your personal information.</p>"
TRAINS = "<p>We use your messages to train our AI models.</p>"


@pytest.fixture
def sites(store):
    store(SELLS + TRAINS, "seller.example")
    store(DENIES, "kind.example")
    store("", "quiet.example")


@pytest.fixture
def terminal(assistant):
    return lambda text: assistant.answer(Message(text, "terminal"))


def cells(reply):
    return list(csv.DictReader(io.StringIO(reply.files[0].content.decode("utf-8-sig"))))


def test_a_question_on_all_sites_is_not_answered_for_the_last_one(sites, terminal):
    terminal("does kind.example sell my data?")
    reply = terminal("Which sites sell my data?")
    assert (reply.intent, reply.site) == ("survey", None)
    assert "I checked 3 sites" in reply.text
    assert "Sells or may sell it (1): seller.example" in reply.text
    assert "Doesn't say (1): quiet.example" in reply.text
    assert [x.text for x in reply.quotes] == ["We sell your personal information to data brokers."]
    assert terminal("and kind.example?").sell == "does_not_sell"


def test_silence_never_counts_as_a_denial(sites, terminal):
    reply = terminal("which apps don't sell my data")
    assert [quote.text for quote in reply.quotes] == ["We do not sell your personal information."]
    assert "Denies it (1): kind.example" in reply.text


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("Which sites train AI on my data?", "ai_training"),
        ("list all websites that track my location", "location"),
        ("are there any apps that never sell your data?", "sell"),
        ("who sells my data", "sell"),
        ("which of a.example, b.example and c.example use encryption?", "encryption"),
        ("which of these five sell my data: a.example, b.example", "sell"),
        ("which of those two train AI on my posts?", "ai_training"),
        ("/survey AI training CSV", "ai_training"),
        ("/survey Targeted-Ads", "targeted_ads"),
        ("/survey selling", "sell"),
    ],
)
def test_surveys_as_people_ask_for_them(assistant, text, topic):
    request = assistant.services.interpreter.understand(text)
    assert (request.as_json()["intent"], request.about) == ("survey", topic)


@pytest.mark.parametrize(
    "text",
    [
        "which companies get my data?",
        "which sites do they share it with?",
        "what apps does shop.example send my data to?",
        "which sites am I watching?",
        "which of a.example and b.example is safer?",
    ],
)
def test_other_questions_that_begin_alike(assistant, text):
    assert assistant.services.interpreter.understand(text).as_json()["intent"] != "survey"


def test_a_public_bot_lists_no_site_that_only_its_users_know(sites, store, ask):
    store(SELLS, "spotify.com")
    reply = ask("which sites sell my data? csv")
    assert [row["site"] for row in cells(reply)] == ["spotify.com"]
    assert "example.com and example.org" in reply.text and ".example" not in reply.text
    named = ask("which of seller.example and kind.example sell my data?")
    assert "I checked 2 sites" in named.text and len(named.quotes) == 2


def test_a_new_version_replaces_the_rows_and_no_page_is_parsed(sites, store, terminal, monkeypatch):
    terminal("/survey sell")
    store(SELLS, "kind.example")
    monkeypatch.setattr(Page, "parse", lambda page: pytest.fail("a survey parsed a page"))
    assert "(2): kind.example, seller.example" in terminal("/survey sell").text


def test_a_denial_in_a_policy_that_was_read_in_part_is_not_counted(store, terminal):
    store(DENIES + '<p>See our <a href="/california">California Privacy Notice</a>.</p>')
    assert "Unclear, or read only in part (1)" in terminal("/survey sell").text


def test_a_quote_is_no_formula(store, terminal):
    store("<p>=cmd() We sell your personal information to data brokers;@SUM(1).</p>")
    [row] = cells(terminal("/survey sell csv"))
    assert row["quote"] == "'=cmd() We sell your personal information to data brokers;'@SUM(1)."


def test_further_sites_wait_behind_more(store, ask):
    for site in ("spotify.com", "yelp.com", "reddit.com"):
        store(SELLS, site)
    [more] = ask("which sites sell my data?").buttons
    assert more.label == "More"
    assert "Yelp" in ask("more").text


def test_an_unknown_topic_is_refused(sites, terminal):
    assert "general practices" in terminal("/survey").text


@pytest.mark.parametrize("usual", ["en", "de", "fr", "es", "it"])
@pytest.mark.parametrize(
    "sites", ["spotify.com yelp.com", "spotify, yelp", "spotify.com yelp.com csv"]
)
def test_a_topics_name_takes_none_of_the_sites_after_it(assistant, sites, usual):
    interpreter = assistant.services.interpreter
    for topic in interpreter.questions.for_a_report:
        request = interpreter.understand(f"/survey {topic} {sites}", usual=usual)
        assert request.about == topic
        assert [x.site for x in request.subjects] == ["spotify.com", "yelp.com"]
