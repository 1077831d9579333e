import pytest

from knowledge.analysis.disclosures import WITH_CONSENT, Recipient, find_disclosures
from knowledge.document.sentences import Kind, Sentence


@pytest.fixture
def find(encoder):
    return lambda *found: find_disclosures(found, encoder.encode([x.text for x in found]))


@pytest.mark.parametrize(
    ("text", "recipient"),
    [
        ("Fernhill gives your postal address to other firms for their own marketing.", "marketers"),
        ("We let partner stores use your phone number to market their own goods.", "marketers"),
        ("We hand your purchase history to data brokers.", "marketers"),
        ("We pass your cookie ID to ad networks so they can target you.", "advertisers"),
        ("Advertising partners may collect what you view here through cookies.", "advertisers"),
        ("We never sell your records, but we do send them to advertisers.", "advertisers"),
        ("Fernhill may disclose your records to its business partners.", "partners"),
        ("Your profile is shared with our subsidiaries.", "affiliates"),
        ("We give your email address to vendors that send mail on our behalf.", "providers"),
        ("We hand your messages to the police when a warrant requires it.", "authorities"),
        ("If Fernhill is acquired, your records will pass to the buyer.", "buyers"),
        ("Fernhill never shares your personal data with anyone.", "nobody"),
    ],
)
def test_each_recipient_is_recognised(find, text, recipient):
    best = find(Sentence(text))[0]
    assert (best.label, best.detail) == (recipient, "")


@pytest.mark.parametrize(
    "text",
    [
        "Fernhill does not share your records with other firms for their own marketing.",
        "We won't give your cookie ID to ad networks.",
        "Californians may request a list of what we disclosed to third parties for marketing.",
        "We receive your job title from data brokers and advertising partners.",
        "We share only aggregated, anonymous totals with advertisers.",
        "We send you a newsletter each month.",
        "Fernhill does not sell your records.",
    ],
)
def test_denials_rights_sources_and_anonymous_data_are_not_disclosures(find, text):
    assert find(Sentence(text)) == []


def test_consent_is_noted(find):
    best = find(Sentence("With your consent, we give sponsors your name for their marketing."))[0]
    assert (best.label, best.detail) == (Recipient.MARKETERS, WITH_CONSENT)


def test_without_consent_is_not_with_consent(find):
    best = find(Sentence("We may disclose your records to the police without your consent."))[0]
    assert (best.label, best.detail) == (Recipient.AUTHORITIES, "")


def test_an_item_is_read_with_its_lead_in(find):
    item = "ad networks that choose which ads you see"
    given = find(Sentence(item, Kind.ITEM, "Fernhill shares your records with:"))
    assert given[0].label is Recipient.ADVERTISERS
    assert find(Sentence(item, Kind.ITEM, "Fernhill receives records about you from:")) == []


def test_a_whole_statement_outranks_a_scrap(find):
    found = find(
        Sentence("Sharing with advertisers", Kind.HEADING),
        Sentence("Advertising partners", Kind.CELL, "Recipients"),
        Sentence("We share your browsing history with advertising partners to tailor ads."),
    )
    assert found[0].sentence == 2
    assert all(disclosure.sentence for disclosure in found)


def test_no_sentences(find):
    assert find() == []
