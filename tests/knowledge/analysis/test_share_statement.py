import pytest

from knowledge.analysis.share_statement import POLARITY, classify, find_share_statement, mark_denied
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.linear import shipped


@pytest.fixture
def find(encoder):
    return lambda *found: find_share_statement(found, encoder.encode([x.text for x in found]))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Fernhill never sells, rents or shares what it knows about you.", "notsellnotshare"),
        ("Fernhill won't sell the details in your account.", "notsell"),
        ("Your records aren't disclosed to anyone unless you consent.", "shareonlyconsent"),
        (
            "Except where the law demands it, Fernhill won't share records without your consent.",
            "shareforexceptionandconsent",
        ),
        ("Fernhill discloses your records only in the situations below.", "shareforexception"),
        ("Fernhill doesn't share your address for other firms' marketing.", "notsharemarketing"),
        ("Fernhill may share your records with its business partners.", "nolimitshare"),
        ("Fernhill may sell, rent or share what it knows about you.", "sellshare"),
    ],
)
def test_each_class_is_recognised(encoder, text, label):
    assert classify([Sentence(text)], encoder.encode([text])) == [label]


def test_every_class_has_a_polarity():
    assert set(shipped("share_class").labels) == set(POLARITY)


def test_the_general_statement_wins_over_narrow_ones(find):
    statement = find(
        Sentence("Please don't share your password with other people."),
        Sentence("We do not knowingly sell data about children under 16."),
        Sentence("Sharing", Kind.HEADING, section="Sharing"),
        Sentence("Fernhill won't share your data except as listed below.", section="Sharing"),
        Sentence("We disclose records to a court that orders it.", section="Sharing"),
    )
    assert (statement.sentence, statement.label) == (3, "shareforexception")


def test_a_policy_silent_on_sharing_has_no_statement(find):
    assert find(Sentence("We keep logs for a week."), Sentence("Never share your PIN.")) is None


def test_a_heading_is_no_statement(find):
    assert find(Sentence("We don't sell your data", Kind.HEADING)) is None


def test_no_sentences(find, encoder):
    assert find() is None
    assert classify([], encoder.encode([])) == []


def test_a_denial_ends_at_a_turn():
    assert mark_denied(["not", "sell", "but", "share"]) == ["not", "!sell", "but", "share"]
    assert mark_denied(["not", "limited", "to"]) == ["not", "limited", "to"]
