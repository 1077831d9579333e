import pytest

from bot.limits import Allowance, Limits
from bot.settings import load_settings
from bot.startup import open_assistant
from tests.fakes.website import shop


@pytest.fixture
def now():
    return [0.0]


@pytest.fixture
def assistant(library, now):
    limits = Limits(Allowance(4, 60, lambda: now[0]), Allowance(1, 3600, lambda: now[0]))
    return open_assistant(load_settings(), library, limits=limits)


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
    assert "again in 60 minutes" in refused.text
    assert ask(f"does {first.name} use cookies?").status == "answered"
    assert ask(f"does {second.name} sell my data?", person="ben").status == "answered"
