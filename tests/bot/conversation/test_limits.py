import pytest

from bot.conversation.limits import Allowance, Limits
from bot.messages import Alerting, Message
from bot.settings import load_settings
from bot.startup import open_assistant
from tests.fakes.verdicts import MadeUpJudge
from tests.fakes.website import shop


@pytest.fixture
def now():
    return [0.0]


@pytest.fixture
def assistant(library, now):
    limits = Limits(Allowance(4, 60, lambda: now[0]), Allowance(1, 3600, lambda: now[0]))
    return open_assistant(load_settings(), library, judge=MadeUpJudge(), limits=limits)


def test_the_wait_is_until_enough_uses_have_aged_and_a_refusal_costs_nothing(now):
    allowance = Allowance(3, 60, lambda: now[0])
    for now[0] in (0, 10, 20):
        assert allowance.spend("ana") == 0
    assert [allowance.spend("ana", amount) for amount in (1, 2, 3, 9)] == [40, 50, 60, 60]
    now[0] = 60
    assert [allowance.spend("ana"), allowance.spend("ana")] == [0, 10]


def test_too_many_questions_are_told_when_to_ask_again(ask, now):
    assert [ask("/help", chat=str(n)).status for n in range(5)] == ["answered"] * 4 + ["refused"]
    now[0] = 15
    assert "again in 45 seconds" in ask("/help").text
    assert ask("/help", person="ben").status == "answered"
    now[0] = 60
    assert ask("/help").status == "answered"


def test_only_new_sites_count_as_readings(ask, website):
    first, second = website(shop()), website(shop())
    assert ask(f"does {first.name} sell my data?").status == "answered"
    refused = ask(f"does {second.name} sell my data?")
    assert (refused.status, refused.retry_after, second.requests) == ("refused", 3600, [])
    assert "again in 1 hour" in refused.text
    assert ask(f"does {first.name} use cookies?").status == "answered"
    assert ask(f"does {second.name} sell my data?", person="ben").status == "answered"


def test_a_group_has_an_allowance_that_costs_a_refused_member_nothing():
    limits = Limits(questions=Allowance(1, 60), group_questions=Allowance(2, 60))
    asked = [limits.ask(Message("?", f"telegram:-1:{n}", f"person{n}")) for n in range(3)]
    assert asked[:2] == [None, None] and "This chat has asked a lot" in asked[2].text
    assert limits.ask(Message("?", "telegram:2", "person2")) is None


def test_asking_too_much_keeps_nobody_from_being_forgotten(ask):
    assert [ask("/help").status for _ in range(5)][-1] == "refused"
    assert "Erased" in ask("/forget").text


def test_too_many_new_watches_are_told_when_to_add_more(library):
    limits = Limits(watches=Allowance(8, 3600))
    assistant = open_assistant(load_settings(), library, judge=MadeUpJudge(), limits=limits)
    for letter in "ab":
        text = " ".join(["/watch", *(f"{letter}{n}.example" for n in range(6))])
        reply = assistant.answer(
            Message(text, "telegram:7", "ana", alerting=Alerting(lambda: True))
        )
    assert "Add more in 1 hour" in reply.text and len(library.store.watches.sites()) == 6
