from datetime import UTC, datetime

import pytest

from bot.messages import Line, Message, Quote
from bot.replies.changes import change_parts
from bot.settings import load_settings
from bot.startup import open_assistant
from knowledge.changes.comparing import compare
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.ingest.analysing import analyse_page
from knowledge.policy import Origin
from tests.fakes.storing import write

POLICY = """# Kettle Privacy Policy

Last updated 3 March 2026.

## What we collect

We collect your name and email address when you open an account.
We keep your order history for 12 months.

## How we share

We share your address with the couriers who deliver your order.
We do not sell your personal information.

## Your rights

You can ask us to delete your personal information at any time.
"""
SELLING = POLICY.replace(
    "We do not sell your personal information", "We sell your personal information to data brokers"
)


@pytest.fixture
def compared(encoder):
    def analysed(text):
        page = Page("https://kettle.example/privacy", text.encode(), Format.MARKDOWN)
        return analyse_page(PolicyPage.from_page(page), "kettle.example", encoder)

    return lambda old, new: compare(analysed(old), analysed(new))


def test_a_changed_verdict_leads_and_both_wordings_are_quoted(compared):
    parts = change_parts("kettle.example", compared(POLICY, SELLING.replace("12", "36")))
    assert parts[0] == Line("🔴 kettle.example now says it sells or may sell personal data.", True)
    old, new, *rest = (x for x in parts if isinstance(x, Quote))
    assert (old.text, old.url) == ("We do not sell your personal information.", "")
    assert new.text == "We sell your personal information to data brokers."
    assert new.url.startswith("https://kettle.example/privacy#")
    assert "36 months" in rest[-1].text
    assert not any("brokers" in x.text for x in parts if isinstance(x, Line))


def test_an_admission_that_is_only_dropped_is_not_green(compared):
    silent = POLICY.replace("We do not sell your personal information.", "")
    assert change_parts("kettle.example", compared(SELLING, silent))[0].text.startswith("🟠")


def test_a_new_date_is_reported_as_no_matter(compared):
    comparison = compared(POLICY, POLICY.replace("3 March", "9 May"))
    (line,) = change_parts("kettle.example", comparison)
    assert not comparison.material
    assert "don't seem to matter" in line.text


@pytest.fixture
def changes(library):
    assistant = open_assistant(load_settings(), library, offline=True)
    return lambda text="/changes kettle.example": assistant.answer(Message(text, "chat"))


def keep(library, text, day, imported=False):
    when = datetime(2026, 1, day, tzinfo=UTC)
    page = Page("https://kettle.example/privacy", text.encode(), Format.MARKDOWN, None, when)
    with library.store.editing("kettle.example") as editor:
        flags = {"dated": True, "technical": False, "screened": True}
        number = (
            editor.save_recording(page, **flags)
            if imported
            else editor.save_version(page, Origin.FETCHED)
        )
        editor.set_current([number])


def test_the_latest_material_change_comes_with_its_dates(library, changes):
    keep(library, POLICY, 1)
    keep(library, SELLING, 9)
    keep(library, SELLING.replace("3 March", "9 May"), 20)
    text = changes().text
    assert text.startswith("🔴 kettle.example now says it sells")
    assert "first saw this on 9 January 2026" in text
    assert "latest copy is from 20 January 2026" in text


def test_no_known_change_says_how_far_back_that_goes(library, changes):
    assert changes().status == "not_cached"
    keep(library, POLICY, 1)
    assert "no earlier version" in changes().text
    keep(library, POLICY.replace("3 March", "9 May"), 9)
    assert "since 1 January 2026" in changes().text


def test_a_recording_is_never_compared_with_a_fetched_page(library, changes):
    keep(library, POLICY, 1, imported=True)
    keep(library, SELLING, 9)
    reply = changes()
    assert not reply.quotes
    assert "a change made there wouldn't show" in reply.text


def test_a_question_gets_the_change_and_its_page(library, changes):
    keep(library, POLICY, 1)
    keep(library, POLICY.replace("12 months", "36 months"), 9)
    reply = changes("what changed in kettle.example's privacy policy?")
    assert reply.intent == "changes" and "36 months" in reply.text
    page = reply.files[0].content.decode()
    assert '"Verb: keep">12 months</del>' in page and '"Verb: keep">36 months</ins>' in page


def test_a_file_is_compared_with_the_one_that_it_replaced(library, changes, tmp_path):
    cookies = "# Cookie notice\n\n" + "We set cookies to keep your personal data safe. " * 30
    for name, text in (("old.md", POLICY), ("cookies.md", cookies), ("new.md", SELLING)):
        (tmp_path / name).write_text(text)
        library.add(tmp_path / name, "kettle.example", replace=name != "cookies.md")
        if name == "cookies.md":
            assert "no earlier version" in changes().text
    text = changes().text
    assert text.startswith("🔴 kettle.example now says it sells") and "cookies" not in text


def test_the_history_is_parsed_once_and_no_stored_sentence_is_encoded_again(
    changes, library, encoder, tmp_path, monkeypatch
):
    for text in (POLICY, SELLING):
        library.add(write(tmp_path, "kettle.md", text), "kettle.example")
    encoded, encode = [], encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda texts: encoded.extend(texts) or encode(texts))
    assert "now says it sells" in (first := changes().text)
    assert [text for text in encoded if text.startswith("We ") and text in SELLING] == []
    monkeypatch.setattr(Page, "parse", lambda _: pytest.fail("the history was parsed again"))
    assert changes().text == first
