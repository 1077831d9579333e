"""Finding the route and the privacy contact, on sentences that training hasn't seen."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.ingest.analysing import analyse_page
from knowledge.policy import Policy
from knowledge.regions import Region
from knowledge.verdicts.how_to import privacy_contact, with_steps
from knowledge.verdicts.practice import judge_shipped
from knowledge.verdicts.routes.emails import disguised_emails, usable

OPENING = """# Kettle privacy policy

Kettle collects your name and email address when you open a Kettle account.

## Your rights

You have the right to access your personal data and to have it erased.

"""
OTHERS = """## Kids

Parents who think that their child gave us information should write to kids@kettle.example.

## Reporting flaws

Found a security vulnerability? Tell us at bugs@kettle.example.

## Europe

Our EU representative is Brussels Desk, at kettle@brusselsdesk.example.

You may complain to your supervisory authority, such as the one at mail@watchdog.example.

"""


@pytest.fixture
def policy(encoder):
    def analysed(text):
        page = Page("file:policy.md", (OPENING + text).encode(), Format.MARKDOWN)
        return Policy(None, [analyse_page(PolicyPage.from_page(page), "kettle.example", encoder)])

    return analysed


@pytest.mark.parametrize(
    ("written", "address"),
    [
        ("people@kettle.example", "people@kettle.example"),
        ("people (at) kettle (dot) example", "people@kettle.example"),
        ("[our team](mailto:people@kettle.example?subject=Hi)", "people@kettle.example"),
        ("[people@kettle.example](people@kettle.example)", "people@kettle.example"),
        ("[our contact form](/write)", "https://kettle.example/write"),
    ],
)
def test_the_contact_is_the_general_one_and_not_the_first(policy, written, address):
    text = f"{OTHERS}## Contact us\n\nIf you have questions about this policy, contact {written}."
    assert privacy_contact(policy(text)).addresses == [address]


def test_addresses_for_other_things_are_no_contact(policy):
    assert privacy_contact(policy(OTHERS)).addresses == []


def test_the_company_s_own_address_is_the_contact_where_nothing_else_is(policy):
    letterhead = """## Imprint

This notice is issued by the company whose name and registered office stand in the next line.

Kettle Ltd, 4 Spout Lane, Leeds, {}"""
    own, printer = "post@kettle.example", "post@printshop.example"
    assert privacy_contact(policy(OTHERS + letterhead.format(own))).addresses == [own]
    assert privacy_contact(policy(OTHERS + letterhead.format(printer))).addresses == []


def test_an_address_that_the_page_hides_is_not_taken_for_a_form(policy):
    hidden = "[[email protected]](/cdn-cgi/l/email-protection)"
    assert privacy_contact(policy(f"To exercise your rights, email {hidden}.")).addresses == []


def test_the_asker_s_own_region_gets_its_address(policy):
    found = policy("""## California residents

To exercise your rights, email us at golden@kettle.example.

## Residents of the European Union

To exercise your rights, email us at continent@kettle.example.""")
    emails = [privacy_contact(found, region=Region(x)).email.email for x in ("US-CA", "FR")]
    assert emails == ["golden@kettle.example", "continent@kettle.example"]


@pytest.mark.parametrize(("topic", "url"), [("deletion", "/leave"), ("access", "/takeout")])
def test_each_right_gets_its_own_link_and_not_a_feature_s(policy, topic, url):
    found = policy("""## Recipes

You can delete individual recipes and photos on [your recipes page](/recipes).

## Controls

You can download a copy of your personal data [here](/takeout).

You can delete your account [here](/leave).""")
    steps = with_steps(found, judge_shipped(found, topic)).steps
    assert steps.routes[0].url == f"https://kettle.example{url}"


@pytest.mark.parametrize(
    ("text", "emails"),
    [
        ("Write to desk [at] shop [dot] example.", ["desk@shop.example"]),
        ("Write to desk at shop dot example.", ["desk@shop.example"]),
        ("Write to dpo @ shop.example.", ["dpo@shop.example"]),
        ("Visit us at shop.example, or find us @ shop.example.", []),
        ("Open 9 (at) 5.30 daily.", []),
    ],
)
def test_only_a_real_disguise_is_undone(text, emails):
    assert [email for _, email in disguised_emails(text)] == emails


def test_a_word_that_ran_into_an_address_is_cut_off_but_never_guessed_at():
    assert usable("desk@shop.comOur") == usable("desk@shop.com.You") == "desk@shop.com"
    assert usable("desk@shop.con") is None


@given(st.text("ab@.\r\n ?%,<>é", max_size=12))
def test_a_usable_address_holds_nothing_that_a_header_or_link_would_act_on(mailbox):
    email = usable(f"{mailbox}@shop.example")
    assert email is None or (email.count("@") == 1 and not set(email) & set("\r\n ?%,<>é"))
