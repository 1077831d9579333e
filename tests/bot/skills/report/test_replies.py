import pytest

from bot.conversation.targets import File
from bot.messages import Message
from bot.settings import load_settings
from bot.startup import open_assistant
from tests.fakes.website import policy, shop

SALE = "<p>We sell your personal information to data brokers.</p>"
DENIAL = "<p>We do not sell your personal information.</p>"
PUBLIC = "https://fineprint.example/privacy"


@pytest.fixture
def assistant(library, store):
    store(SALE, "kettle.example")
    store(DENIAL, "teapot.example")
    return open_assistant(load_settings(), library, offline=True)


@pytest.fixture
def published(monkeypatch):
    monkeypatch.setenv("PORT", "8000")
    monkeypatch.setenv("FINEPRINT_PUBLIC_URL", f"{PUBLIC}/")


@pytest.mark.parametrize("text", ["/report kettle.example", "is kettle.example OK?"])
def test_without_web_pages_the_report_comes_with_its_page_as_a_file(ask, text):
    reply = ask(text)
    assert (reply.intent, reply.sell, reply.risk) == ("report", "sells", "high")
    [file] = reply.files
    assert file.name == "kettle.example-report.html" and b"data brokers" in file.content
    assert not {"files", "report", "retry_after"} & reply.as_json().keys()


@pytest.mark.parametrize("unset", ["PORT", "FINEPRINT_PUBLIC_URL"])
def test_a_link_needs_both_the_pages_and_their_address(published, monkeypatch, request, unset):
    monkeypatch.delenv(unset)
    reply = request.getfixturevalue("ask")("/report kettle.example")
    assert reply.files and PUBLIC not in reply.text


def test_with_public_web_pages_it_comes_as_a_link(published, ask):
    report, comparison = ask("/report kettle.example"), ask("/compare kettle teapot")
    assert f"{PUBLIC}/report/kettle.example" in report.text
    assert f"{PUBLIC}/compare?site=kettle.example&site=teapot.example" in comparison.text
    assert not report.files and not comparison.files


def test_an_address_or_a_file_is_never_served_by_link(published, library, store, website, tmp_path):
    store(DENIAL, "teapot.example")
    address, path = f"{website(shop(SALE)).url}/privacy", tmp_path / "mine.html"
    path.write_text(policy(SALE))
    online = open_assistant(load_settings(), library)
    on_file = open_assistant(load_settings(), library, file=File(path, "kettle.example"))
    for reply in (
        online.answer(Message(f"/report {address}")),
        online.answer(Message(f"/compare {address} teapot.example")),
        on_file.answer(Message("/report")),
        on_file.answer(Message("/compare teapot.example")),
    ):
        assert PUBLIC not in reply.text and b"data brokers" in reply.files[0].content


def test_a_site_that_was_not_read_has_no_risk_and_no_page(ask):
    reply = ask("/report unread.example")
    assert (reply.status, reply.risk, reply.report, reply.files) == ("not_cached", None, None, ())
    reply = ask("/compare unread.example kettle.example")
    assert (reply.status, reply.files) == ("not_cached", ())
    assert "pick" not in reply.text and "I'm offline" in reply.text


def test_a_comparison_asks_for_a_second_site_and_keeps_the_first(ask):
    assert "two to four" in ask("/compare").text
    assert "compare kettle.example with" in ask("/compare kettle.example kettle.example").text
    reply = ask("teapot")
    assert reply.intent == "compare" and reply.text.startswith("I'd pick teapot.example")


def test_it_in_a_comparison_is_the_site_from_before(ask):
    ask("does kettle.example sell my data?")
    text = ask("compare it with teapot.example").text
    assert "kettle.example: high" in text and text.startswith("I'd pick teapot.example")


def test_a_doubtful_name_in_a_comparison_is_asked_about(ask):
    assert "Did you mean spotify.com" in ask("/compare kettle.example vs Spotifai").text
    text = ask("yes").text
    assert "kettle.example: high" in text and "spotify.com" in text


def test_names_that_are_also_words_need_no_commas_and_a_fifth_is_named(ask):
    text = ask("/compare zoom slack kettle.example teapot.example e.example").text
    assert "zoom.us" in text and "slack.com" in text and "Ask again for e.example" in text


def test_why_after_a_report_gives_the_reasons_with_their_quotes(ask):
    ask("/report kettle.example")
    text = ask("why?").text
    assert "I rate that high risk. A sale is never" in text and len(text) <= 1200
    assert "personal data.\n\n“We sell your personal information to data brokers.”" in text


def test_a_question_on_the_gdpr_gets_the_coverage_and_no_verdict(ask):
    reply = ask("is kettle.example GDPR compliant?")
    assert (reply.intent, reply.risk, reply.answer) == ("gdpr", None, None)
    assert "Articles 13 and 14" in reply.text and b'id="gdpr"' in reply.files[0].content


def test_the_gdpr_may_be_a_second_question(ask):
    text = ask("does kettle.example sell my data and is it GDPR compliant?").text
    assert "data brokers" in text and "Articles 13 and 14" in text
