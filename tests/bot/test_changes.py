import pytest
from pydantic import TypeAdapter

from bot.messages import Line, Quote
from bot.skills.changes import change_parts
from knowledge.acquire.finder import PolicyPage
from knowledge.acquire.page import Page
from knowledge.changes import Comparison, compare
from knowledge.document.formats import Format
from knowledge.reading import analyse_page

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
        return analyse_page(PolicyPage.stored(page), "kettle.example", encoder)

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


def test_a_comparison_survives_json(compared):
    comparison, adapter = compared(POLICY, SELLING), TypeAdapter(Comparison)
    assert comparison.shifts
    assert adapter.validate_json(adapter.dump_json(comparison)) == comparison


def test_a_new_date_is_reported_as_no_matter(compared):
    comparison = compared(POLICY, POLICY.replace("3 March", "9 May"))
    (line,) = change_parts("kettle.example", comparison)
    assert not comparison.material
    assert "don't seem to matter" in line.text
