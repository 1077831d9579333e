import pytest

from bot.settings import load_settings
from bot.startup import open_assistant
from tests.fakes.storing import DENIES, SELLS
from tests.fakes.verdicts import MadeUpJudge, MadeUpReader


@pytest.fixture
def reader():
    return MadeUpReader()


@pytest.fixture
def assistant(library, reader):
    return open_assistant(load_settings(), library, offline=True, judge=MadeUpJudge(reader))


@pytest.fixture(autouse=True)
def two_sites(store):
    store(f"<p>{SELLS}</p><p>We train AI models on your posts.</p>", "kettle.example")
    store(f"<p>{DENIES}</p>", "teapot.example")


@pytest.mark.parametrize("text", ["why?", "is that bad?", "why is that high risk"])
def test_why_gives_the_reason_for_the_last_answer(ask, text):
    assert "because" not in ask("does kettle.example sell my data?").text
    reply = ask(text)
    assert "high risk. Buyers can use your data" in reply.parts[0].text and SELLS in reply.text
    assert "because" not in ask("what about teapot.example?").text


def test_opting_out_of_that_is_about_the_last_topic(ask, reader):
    ask("does kettle.example train AI on my data?")
    assert ask("can I opt out of that?").site == "kettle.example"
    assert "AI" in reader.asked[-1]
    ask("does kettle.example sell my data?")
    assert ask("can I opt out of that?").intent == "opt_out" and len(reader.asked) == 1


@pytest.mark.parametrize(
    "before",
    [
        ["do kettle.example and teapot.example sell my data?"],
        ["does kettle.example sell my data?", "what about teapot.example?"],
    ],
)
def test_which_compares_the_last_sites_on_the_last_topic(ask, before):
    for text in before:
        ask(text)
    reply = ask("which of those two is better?")
    assert reply.text.startswith("teapot.example is the less risky on this topic: selling")


def test_the_site_stays_until_a_doubtful_name_is_settled(ask):
    ask("does kettle.example sell my data?")
    assert ask("does kinder sell my data?").status == "needs_site"
    assert ask("do they use cookies?").site == "kettle.example"


def test_an_unknown_name_in_a_comparison_is_named(ask):
    assert "“zorblaxo”" in ask("/compare kettle.example teapot.example zorblaxo").text


def test_a_bare_name_gets_the_report(ask):
    assert ask("kettle.example").intent == "report"
    ask("does kettle.example use cookies?")
    assert ask("and teapot.example?").intent == "cookies"
    assert ask("kettle.example").intent == "report"


def test_a_link_to_an_ordinary_page_is_answered_for_its_stored_site(ask):
    reply = ask("does https://www.kettle.example/shop?id=3 sell my data?")
    assert reply.sell == "sells" and "not of the page that you gave" in reply.text
    assert ask("does https://kettle.example/app/privacy sell my data?").status == "not_cached"


def test_a_choice_after_a_comparison_is_between_the_same_sites(ask):
    ask("/compare kettle.example teapot.example")
    assert ask("which one is safer for someone who wants to stay unknown").intent == "compare"


@pytest.mark.parametrize(
    "text",
    ["does it copy your google contacts when you join", "what goes to amazon or google if I pair"],
)
def test_a_company_named_in_passing_leaves_the_site_as_it_is(ask, text):
    ask("does kettle.example sell my data?")
    assert ask(text).site == "kettle.example"


def test_a_name_that_opens_a_statement_is_the_site(ask):
    assert ask("Apple bills itself as private. Does it use cookies?").site == "apple.com"


def test_an_unknown_word_does_not_push_out_a_known_site(ask):
    assert ask("we hold our meetings on Zoom. what can I see about attendees?").site == "zoom.us"
