from datetime import date

import pytest

from knowledge.analysis.scope import effective_date, name_of, region_of
from tests.fakes.documents import read

FILLER = "<p>We keep your address for as long as you shop with us.</p>" * 40


@pytest.mark.parametrize(
    "page",
    [
        "Last updated: March 25th, 2026",
        "This notice is effective as of 25 March, 2026.",
        "<p><b>Effective date</b><p>2026-03-25",
        "Revised 25.03.2026",
        "Updated 3/25/2026",
        "<h1>Privacy</h1><p>Mar. 25, 2026",
        f"{FILLER}<p>Last revised: 25 March 2026</p>{FILLER}",
        "<p>See the policy effective before 2020-01-01.<p>Updated 25 March 2026",
        f"<p>Updated 25 March 2026</p>{FILLER}<p>Old version, effective 1 May 2020",
        "Originally effective 1 May 2019. Last updated 25 March 2026.",
        "Effective 25 March 2026. A new policy becomes effective on 1 May 2027.",
        "Effective: May 1, 2019 | Revised: March 25, 2026",
        "<p>Last updated 25 March 2026<p>It replaces the version dated 1 May 2019.",
        f"<p>First effective 1 May 2019</p>{FILLER}<p>Last updated 25 March 2026",
    ],
    ids=lambda page: page[-30:],
)
def test_the_date_is_found_however_it_is_spelt(page):
    assert effective_date(read(page)) == date(2026, 3, 25)


@pytest.mark.parametrize(
    "page",
    [
        "Updated 01/02/2026",
        "Updated March 2026",
        "Originally effective 1 May 2019. Last updated in March 2026.",
        "Effective 1 May 2019. Updated 01/02/2026.",
        "Updated 31 February 2026",
        "We opened our first shop on 25 March 2026.",
    ],
)
def test_a_doubtful_date_is_not_guessed(page):
    assert effective_date(read(page)) is None


@pytest.mark.parametrize(
    ("title", "page", "name"),
    [
        ("Acme", "<h1>Acme Wallet Privacy Notice</h1>", "Acme Wallet Privacy Notice"),
        ("Legal | Privacy Policy | Acme", "<p>Hello.", "Privacy Policy"),
        ("", "<h2>1. Introduction to our privacy policy</h2>", ""),
        ("", "<h2>Welcome to our Privacy Policy</h2>", ""),
        ("", "<a>Terms</a><a>Privacy Policy</a>", ""),
        ("", "<h1>Privacy Policy<span>Ann2026-03-20</span></h1>", ""),
    ],
)
def test_the_name_is_a_title_or_nothing(title, page, name):
    assert name_of(title, read(page)) == name


@pytest.mark.parametrize(
    ("name", "opening", "region"),
    [
        ("U.S. Privacy Notice", "Hello.", "US"),
        ("", "This policy applies only to residents of Canada.", "Canada"),
        ("", "This Privacy Policy covers the app intended for United States users.", "US"),
        ("", "This notice explains how Acme Ltd uses the data of people living in India.", "India"),
        ("", "This policy describes how we use the data of Canadian residents.", "Canada"),
        ("", "This policy describes our use of data, also of California residents.", None),
        ("", "This policy applies to people who live outside Europe.", None),
        ("Acme USA, LLC Privacy Policy", "Our office is in California.", None),
    ],
)
def test_the_region_is_one_that_the_policy_limits_itself_to(name, opening, region):
    assert region_of(name, read(opening)) == region
