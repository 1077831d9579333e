import pytest

from knowledge.analysis.categories import categorise
from knowledge.document.sentences import Kind, Sentence

COLLECTION = "First Party Collection/Use"
SHARING = "Third Party Sharing/Collection"
PLAIN_CASES = {
    COLLECTION: "When you order a bicycle, we collect your name and address to deliver it.",
    SHARING: "We disclose your order history to advertisers and other third parties.",
    "User Choice/Control": "To opt out of our cycling newsletter, click its unsubscribe link.",
    "User Access, Edit and Deletion": "You can view, correct or delete your profile in Settings.",
    "Data Retention": "We retain repair records for two years, and no longer than necessary.",
    "Data Security": "Encryption and firewalls protect your data against unauthorized access.",
    "Policy Change": "If we change this policy, we will notify you a month before the changes.",
    "Do Not Track": "Our shop does not respond to a browser's Do Not Track signal.",
    "International and Specific Audiences": "Our shop is not meant for children under 13.",
    "Other": "Questions about this policy? Contact us at privacy@shop.example.",
}


@pytest.fixture
def read(encoder):
    return lambda *sentences: categorise(sentences, encoder.encode([x.text for x in sentences]))


@pytest.mark.parametrize(("category", "text"), PLAIN_CASES.items())
def test_a_plain_statement_gets_its_category_first(read, category, text):
    assert read(Sentence(text))[0][0] == category


def test_each_segment_is_answered_in_order(read):
    sentences = [Sentence(text, segment=n) for n, text in enumerate(PLAIN_CASES.values())]
    assert [names[0] for names in read(*sentences)] == list(PLAIN_CASES)


def test_a_segment_may_have_several_categories(read):
    [names] = read(Sentence(PLAIN_CASES[COLLECTION]), Sentence(PLAIN_CASES[SHARING]))
    assert set(names) == {COLLECTION, SHARING}


def test_a_list_item_is_read_with_its_lead_in(read):
    def first(lead_in):
        return read(Sentence("Delivery addresses and order history.", Kind.ITEM, lead_in))[0][0]

    assert first("We collect the following:") == COLLECTION
    assert first("We share the following with third parties:") == SHARING


@pytest.mark.parametrize("text", ["✓", "Zxqv", "自転車"])
def test_a_segment_with_no_known_word_still_gets_a_category(read, text):
    [names] = read(Sentence(text))
    assert names


def test_an_empty_policy_has_no_segments(read):
    assert read() == []
