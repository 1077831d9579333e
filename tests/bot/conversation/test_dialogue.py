import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.conversation.memory import LIFETIME_SECONDS, Memory
from bot.messages import Message
from bot.settings import load_settings
from bot.startup import open_assistant
from tests.fakes.verdicts import MadeUpJudge

SALE = "<p>We sell your personal information to data brokers.</p>"
DENIAL = "<p>We do not sell your personal information.</p>"


@pytest.fixture
def now():
    return [0.0]


@pytest.fixture
def assistant(library, now):
    return open_assistant(
        load_settings(), library, judge=MadeUpJudge(), offline=True, memory=Memory(lambda: now[0])
    )


@pytest.fixture(autouse=True)
def two_sites(store):
    store(SALE, "kettle.example")
    store(DENIAL, "teapot.example")


def test_a_follow_up_keeps_the_site(ask):
    ask("does kettle.example sell my data?")
    reply = ask("and location?")
    assert (reply.site, reply.intent) == ("kettle.example", "location")


def test_a_follow_up_keeps_the_question(ask):
    ask("how long does kettle.example keep my data?")
    reply = ask("what about teapot.example?")
    assert (reply.site, reply.intent) == ("teapot.example", "retention")


def test_a_bare_name_completes_a_question(ask):
    assert ask("do they use cookies?").status == "needs_site"
    reply = ask("teapot")
    assert (reply.status, reply.site, reply.intent) == ("answered", "teapot.example", "cookies")


def test_a_doubtful_name_is_asked_about_and_never_takes_the_earlier_site(ask):
    ask("does kettle.example sell my data?")
    reply = ask("does kinder sell my data?")
    assert reply.status == "needs_site" and "Did you mean tinder.com" in reply.text
    assert ask("yes").site == "tinder.com"


def test_a_look_alike_domain_is_another_site(ask):
    reply = ask("does mykettle.example sell my data?")
    assert (reply.status, reply.site, reply.sell) == ("not_cached", "mykettle.example", None)


def test_a_recipient_is_not_the_site(ask):
    ask("does kettle.example sell my data?")
    reply = ask("do they share it with facebook?")
    assert reply.site == "kettle.example" and reply.intent == "share"


def test_more_gives_new_quotes_until_there_are_none(store, ask):
    uses = ("count visits", "remember your basket", "show you adverts", "test new page designs")
    store("".join(f"<p>We use cookies and pixels to {use}.</p>" for use in uses))
    first, further = ask("does shop.example use cookies?"), ask("more")
    assert first.buttons[0].label == "More" and further.quotes
    assert "Say “more”" in ask("does shop.example use cookies?", "terminal", "").text
    assert not any(quote.text in first.text for quote in further.quotes)
    assert "nothing further" in [ask("more") for _ in range(3)][-1].text


def test_each_person_in_each_chat_has_their_own_memory_which_expires(ask, now):
    ask("does kettle.example sell my data?")
    assert ask("do they use cookies?", person="ben").status == "needs_site"
    assert ask("do they use cookies?", chat="other").status == "needs_site"
    assert ask("do they use cookies?").site == "kettle.example"
    now[0] += LIFETIME_SECONDS
    assert ask("do they use cookies?").status == "needs_site"


def test_two_questions_get_two_answers(ask):
    text = ask("does kettle.example sell my data and how long do they keep it?").text
    assert "data brokers" in text and "seven years" in text


def test_five_sites_are_answered_and_a_sixth_is_named(ask):
    sites = "kettle.example, teapot.example, c.example, d.example, e.example and f.example"
    reply = ask(f"do {sites} sell my data?")
    assert "kettle.example says it sells" in reply.text
    assert "teapot.example says it doesn't sell" in reply.text
    assert "policy of e.example" in reply.text and "Ask again for f.example" in reply.text


@pytest.mark.parametrize("text", ["", "  ", "/help", "what can you do?", "/nonsense"])
def test_help(ask, text):
    reply = ask(text)
    assert reply.intent == "help" and "/optout" in reply.text


@pytest.mark.parametrize("text", ["/start", "hi", "Good morning!"])
def test_a_greeting_gets_three_examples(ask, text):
    reply = ask(text)
    assert reply.intent == "help" and len(reply.text.splitlines()) == 3


@pytest.mark.parametrize("text", ["😀🎉", "what's the weather like tomorrow?"])
def test_off_topic_talk_gets_a_pointer(ask, text):
    reply = ask(text)
    assert reply.intent == "off_topic" and "does example.com sell my data?" in reply.text


def test_a_question_at_the_end_of_a_long_message_is_found(ask):
    text = "I had a long week and I keep thinking about it all. " * 76
    assert ask(f"{text}Does kettle.example sell my data?").sell == "sells"


def test_search_syntax_is_only_text(ask):
    reply = ask('does kettle.example mention arbitration* OR "NEAR(a b)" AND text:^x -- \';')
    assert (reply.status, reply.site) == ("answered", "kettle.example")


def test_a_request_that_cannot_be_met_says_so(ask):
    reply = ask("watch kettle.example for changes")
    assert reply.intent == "watch" and "can't send alerts" in reply.text


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.text(max_size=20) | st.sampled_from(["kettle.example", "sell", "more", "1", "/ask"])
    )
)
def test_any_message_gets_a_reply(assistant, words):
    assert assistant.answer(Message(" ".join(words), "chat")).text
