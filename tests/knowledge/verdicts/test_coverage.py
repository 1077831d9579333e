import re
from pathlib import Path

import pytest

from knowledge.acquire.files import read_file
from knowledge.analysis.cues import Cues
from knowledge.document.sentences import Kind, Sentence
from knowledge.errors import SetupError
from knowledge.taxonomy.gdpr import concepts
from knowledge.taxonomy.practice import shipped_practices
from knowledge.taxonomy.topics import grade_weights, topics
from knowledge.verdicts.coverage import gdpr_coverage, topic_coverage
from knowledge.verdicts.practice import judge_shipped
from tests.fakes.errors import raises_saying

EXAMPLE = (Path(__file__).parents[3] / "examples" / "shop.example.md").read_text("utf-8")
EUROPEAN = """
## Who we are

Teapot Shop Ltd is the controller of your personal data. You can contact our data protection officer
at dpo@shop.example.

## Legal basis

We rely on our legitimate interests as the legal basis for processing your data to prevent fraud.

## Your rights

You have the right to restrict the processing of your personal data.

You have the right to erasure of your personal data.

You have the right to data portability, in a machine-readable format.

You have the right to lodge a complaint with a supervisory authority.

## International transfers

When we transfer your data outside the EEA, we rely on standard contractual clauses.
"""
BARE = """
# Privacy policy

We collect your name and email address when you register for an account with us.

## Children

## How long do we keep your data?

## Right to data portability

We use your information to run the shop and to send you the teapots that you order.
"""


@pytest.fixture
def read(library, tmp_path):
    def read(text):
        (path := tmp_path / "policy.md").write_text(text, "utf-8")
        return library.load_page(read_file(path), "shop.example")

    return read


@pytest.fixture
def weights_from(home):
    def load(content):
        home.mkdir(exist_ok=True)
        (home / "grade.toml").write_bytes(content)
        return grade_weights(home / "grade.toml")

    return load


def by_id(policy):
    return {x.concept.id: x for x in gdpr_coverage(policy)}


def test_each_topic_is_quoted_from_the_place_that_covers_it(read, home):
    found = topic_coverage(read(EXAMPLE), grade_weights(home / "grade.toml"))
    expected = {
        "Children": "under 16",
        "Security": "TLS",
        "Change": "important change",
        "Contact": "privacy@shop.example",
        "Cookies": "We use cookies",
        "Location": "approximate location",
    }
    for name, words in expected.items():
        assert words in found.topics[name][0].sentence.text
        assert name in found.topics_of(found.topics[name][0])
    assert "Linkout" in found.missing
    assert 8 < found.grade < 10


def test_a_paragraph_may_have_several_topics_or_none(read, home):
    policy = read(EXAMPLE)
    found = topic_coverage(policy, grade_weights(home / "grade.toml"))
    of = {x.sentence.text: found.topics_of(x) for x in policy.passages}
    assert {"Retention", "Security"} <= set(of["We keep order records for six years."])
    assert of["Effective 3 March 2026"] == []


def test_sharing_is_told_apart_by_sub_topic(read, home):
    policy = read(
        f"{BARE}\nIf we are acquired or merge with another company, we may transfer your personal "
        "information as part of the sale of our assets.\n\nWe may disclose your information when "
        "required by law, to comply with a subpoena or court order."
    )
    found = topic_coverage(policy, grade_weights(home / "grade.toml")).sub_topics
    assert len(found) == 11
    assert ["acquired" in x.sentence.text for x in found["Share MA"]] == [True]
    assert ["subpoena" in x.sentence.text for x in found["Share Law"]] == [True]


def test_a_title_alone_covers_nothing(read, home):
    policy = read(BARE)
    found = topic_coverage(policy, grade_weights(home / "grade.toml"))
    assert {"Children", "Retention"} <= set(found.missing)
    assert found.grade < 3
    assert not any(by_id(policy)[x].found for x in ("15", "16.1", "4.7"))


def test_missing_topics_come_heaviest_first_and_omit_ended_schemes(read, home):
    weights = grade_weights(home / "grade.toml")
    missing = topic_coverage(read(BARE), weights).missing
    assert [weights[x] for x in missing] == sorted((weights[x] for x in missing), reverse=True)
    assert not {"Truste", "SafeHarbor"} & set(missing)


def test_nothing_that_chat_would_quote_is_called_missing(read, home):
    policy = read(EXAMPLE)
    found = topic_coverage(policy, grade_weights(home / "grade.toml"))
    stated = [
        n
        for n, x in topics().items()
        if any(judge_shipped(policy, p).passages for p in x.practices)
    ]
    assert len(stated) >= 10
    assert not set(stated) & set(found.missing)


def test_an_operators_weights_change_the_grade(read, weights_from):
    lines = [f"{name} = 0" for name in topics() if name not in ("Collection", "Children")]
    weights = weights_from("\n".join([*lines, "Collection = 1", "Children = 3"]).encode())
    found = topic_coverage(read(BARE), weights)
    assert (found.grade, found.missing) == (2.5, ["Children"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_weights_are_read_as_people_save_them(weights_from, encoding):
    weights = weights_from("# ours\r\n\r\nLOCATION = 2.5\r\n".encode(encoding))
    assert (weights["Location"], weights["Sharing"]) == (2.5, 3)


def test_an_empty_file_changes_no_weight(weights_from, tmp_path):
    assert weights_from(b"") == grade_weights(tmp_path / "none.toml")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Locaton = 1", "no topic called Locaton"),
        ("Location = -1", "Location must be a number"),
        ("Location = nan", "Location must be a number"),
        ("Location = true", "Location must be a number"),
        ('Location = "2"', "without quotes"),
        ("Location = 1\nlocation = 2", "given twice"),
        ("Location = 1,5", "line 1"),
        ("\n".join(f"{name} = 0" for name in topics()), "every weight is 0"),
    ],
)
def test_faulty_weights_name_their_cause(weights_from, content, cause):
    with raises_saying(SetupError, rf"grade\.toml.*{cause}"):
        weights_from(content.encode())


def test_each_concept_is_found_with_its_own_quote(read):
    found = by_id(read(EUROPEAN))
    expected = {
        "1.1": "Teapot Shop Ltd",
        "3.2": "dpo@shop.example",
        "4.4": "restrict",
        "4.5": "erasure",
        "4.7": "portability",
        "7.1": "supervisory",
        "10.3": "legitimate",
        "14.2.3": "contractual clauses",
    }
    for key, words in expected.items():
        assert words in found[key].passage.sentence.text
    assert not any(found[x].found for x in ("2", "4.6", "4.8", "4.9", "13", "15", "16.1"))
    assert [found[x].by_keywords for x in ("4.5", "14.2.3", "2", "4.6")] == [0, 1, 1, 0]


def test_a_keyword_in_another_sense_is_not_a_right(read):
    found = by_id(
        read(
            f"{BARE}\n## Security\n\nWe restrict access to the servers that we use, so that only "
            "trained staff can reach your data. We may update our firewalls to protect it."
        )
    )
    assert found["12"].found
    assert not any(found[x].found for x in ("4.2", "4.3", "4.4"))


def test_a_found_concept_has_a_found_parent_unless_it_stands_apart(read):
    found = by_id(read(EXAMPLE + EUROPEAN))
    children = [x for x in found.values() if x.found and x.concept.parent and not x.concept.apart]
    assert children
    assert all(found[x.concept.parent].found for x in children)
    assert found["4.1.1"].found
    assert not found["4.1"].found


def test_the_taxonomies_are_whole():
    ids = list(concepts())
    assert (len(ids), len(topics())) == (96, 16)
    assert ids == sorted(ids, key=lambda x: [int(part) for part in x.split(".")])
    for concept in concepts().values():
        assert concept.parent in (None, *ids)
        assert concept.practice in (None, *shipped_practices())
        assert not concept.asked or any(re.match(r"1[34]\(", x) for x in concept.articles)
    assert "Cookies" in topics()["Cookies"].sub_topics


def test_the_first_cue_is_in_the_sentence_and_the_others_may_be_around_it():
    sentences = [
        Sentence("Your rights", Kind.HEADING, section="Your rights"),
        Sentence("Object to profiling", section="Your rights"),
        Sentence("Our objective is your rights"),
        Sentence("A flash object is stored"),
    ]
    assert Cues(sentences).sentences_with(["object ", "right"]) == [1]


@pytest.mark.parametrize(
    ("text", "detail"),
    [
        ("Write to privacy [at] shop.example", "<email>"),
        ("Call +44 20 7946 0000", "<phone>"),
        ("1 Kettle Lane, Dublin", "<postal>"),
        ("Teapot House, Kettle Street, Prague 5", "<postal>"),
        ("Section 5, Your rights, says more", None),
        ("Teapot Shop GmbH runs it", "<company>"),
        ("Limited data is kept for 30 days from 2026-03-03", None),
    ],
)
def test_details_are_cues(text, detail):
    cues = Cues([Sentence(text)])
    found = [x for x in ("<email>", "<phone>", "<postal>", "<company>") if cues.sentences_with([x])]
    assert found == ([detail] if detail else [])
