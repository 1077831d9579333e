import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.messages import Alerting, Message
from tests.fakes.storing import SELLS, markdown
from tests.fakes.website import shop


@pytest.fixture
def press(assistant):
    def press(data, person="ana", manager=True):
        alerting = Alerting(lambda: manager)
        return assistant.answer(
            Message(data, "telegram:-1", person, alerting=alerting, pressed=True)
        )

    return press


def data_of(reply, label):
    return next(button.data for button in reply.buttons if button.label == label)


def test_a_button_is_about_its_own_site_whatever_was_asked_since(store, ask, press):
    store(f"<p>{SELLS}</p>")
    store(site="tea.example")
    report = data_of(ask("does shop.example sell my data?", "telegram:-1"), "Full report")
    ask("does tea.example sell my data?", "telegram:-1")
    assert (press(report).site, press(report, "ben").site) == ("shop.example", "shop.example")


def test_a_button_on_a_copy_works_only_for_its_sender(ask, press):
    report = data_of(ask(markdown(), "telegram:-1"), "Full report")
    assert press(report).intent == "report"
    assert "no longer works" in press(report, "ben").text


def test_a_member_cannot_watch_by_button(website, press, library):
    reply = press(f"a watch 0 {website(shop()).name}", manager=False)
    assert reply.status == "refused" and library.store.watches.sites() == []


def test_the_longest_site_still_fits(store, ask, press):
    site = f"{'a' * 60}.{'b' * 60}.example"
    store(site=site)
    reply = ask(f"does {site} sell my data?", "telegram:-1")
    assert all(len(button.data.encode()) <= 64 for button in reply.buttons)
    assert press(data_of(reply, "Opt out")).site == site


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(max_size=64) | st.from_regex(r"[amc] \w{1,9} \d\d? #\w{12}", fullmatch=True))
def test_forged_data_gets_a_short_reply(press, data):
    assert "no longer works" in press(data).text
