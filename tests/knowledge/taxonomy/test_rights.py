from datetime import date

import pytest

from knowledge.regions import EEA, US_STATES, Region
from knowledge.taxonomy.rights import LetterKind, law_for


@pytest.mark.parametrize(
    ("kind", "region", "received", "due"),
    [
        ("delete", "IE", "2027-01-31", "2027-02-28"),
        ("access", "GB", "2026-12-15", "2027-01-15"),
        ("delete", "US-CA", "2027-01-01", "2027-02-15"),
        ("optout", "US-CA", "2027-03-01", "2027-03-22"),
        ("optout", "US-CA", "2027-03-06", "2027-03-26"),  # a Saturday
        ("access", "US-IA", "2027-01-01", "2027-04-01"),
    ],
)
def test_the_reply_is_due_by_the_region_s_own_count(kind, region, received, due):
    law = law_for(LetterKind(kind), Region(region))
    assert law.due(date.fromisoformat(received)).isoformat() == due


def test_every_country_of_the_eea_has_the_gdpr_and_a_regulator():
    for code in (*EEA, "EU"):
        for kind in LetterKind:
            law = law_for(kind, Region(code))
            assert "2016/679" in law.citation and law.regulator.url.startswith("https://")


def test_each_state_s_law_bears_its_name_and_none_is_cited_against_marketing():
    laws = {state: law_for(LetterKind.DELETE, Region(f"US-{state}")) for state in US_STATES}
    assert sum(map(bool, laws.values())) == 20
    assert all(law.citation.startswith(US_STATES[state]) for state, law in laws.items() if law)
    assert not any(law_for(LetterKind.OBJECT, Region(f"US-{state}")) for state in US_STATES)


@pytest.mark.parametrize("code", ["US", "US-NY", "CA", "CH", "CO", "IN"])
def test_elsewhere_there_is_no_law_even_under_a_state_s_letters(code):
    assert law_for(LetterKind.DELETE, Region(code)) is None
