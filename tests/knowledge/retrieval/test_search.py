import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.analysis.findings import Analysis
from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Sentence, sentences_of
from knowledge.policy import AnalysedDocument, Policy
from knowledge.retrieval import search as module
from knowledge.retrieval.search import search
from knowledge.retrieval.words import WordIndex

POLICY = """
# Kettle's privacy policy

- [What we do with your voice recordings.](#voice)
- [If the company is sold.](#sold)

## Voice recordings

Voice recordings

Do we keep voice recordings?

When you speak to the kettle, we store the audio for a week to improve speech recognition.

## If the company is sold

In a merger or acquisition, your information passes to the new owner of our business.

## Payments

Orders are charged by Zorblax, which acts on our instructions and under a written contract.
We never see your full card number.

## Sensors

The kettle's sensors measure:

- the temperature of the water
- the hardness of the water

## Recipients

| Recipient | Data | Purpose |
|---|---|---|
| Couriers | Your delivery address | To deliver parcels to your address |

## Reminder

We never see your full card number.
"""


def document(encoder, markdown, categories=None, url="https://kettle.example/privacy"):
    sentences = sentences_of(parse(markdown.encode(), Format.MARKDOWN))
    categories = categories or [()] * (sentences[-1].segment + 1)
    analysis = Analysis("", None, None, sentences, categories, [], [])
    vectors = encoder.encode([sentence.text for sentence in sentences])
    return AnalysedDocument(url, url, datetime.now(UTC), analysis, vectors)


@pytest.fixture(scope="module")
def policy(encoder):
    return Policy("kettle.example", [document(encoder, POLICY)])


@pytest.fixture(scope="module")
def ask(encoder):
    def ask(policy, question, categories=()):
        found = search(policy, question, encoder.encode([question])[0], categories)
        return [passage.sentence.text for passage in found]

    return ask


def test_finds_an_answer_in_other_words(ask, policy):
    assert "merger" in ask(policy, "what happens to my information if you are taken over")[0]


def test_finds_a_name_by_its_exact_word(ask, policy):
    assert "Zorblax" in ask(policy, "what is zorblax")[0]


@pytest.mark.parametrize("question", ["is there free parking", "do you test on animals", "", "🙂"])
def test_is_silent_where_the_policy_is(ask, policy, question):
    assert ask(policy, question) == []


def test_quotes_no_heading_question_or_table_of_contents(ask, policy):
    (found,) = ask(policy, "do you keep voice recordings")
    assert "store the audio" in found


def test_a_policy_of_headings_says_nothing(ask, encoder):
    assert ask(Policy(None, [document(encoder, "# Voice recordings")]), "voice recordings") == []


def test_quotes_nothing_twice(ask, policy):
    assert (
        ask(policy, "do you see my card number").count("We never see your full card number.") == 1
    )
    assert len(ask(policy, "do couriers get my delivery address")) == 1
    found = ask(policy, "do the sensors measure the water")
    assert found
    assert found == ["The kettle's sensors measure:"] or all("water" in x for x in found)


def test_gives_six_at_most(ask, encoder):
    text = "\n\n".join(f"We keep your photos for {n} days." for n in range(2, 12))
    assert len(ask(Policy(None, [document(encoder, text)]), "how long do you keep photos")) == 6


def test_categories_are_only_a_preference(ask, encoder):
    texts = ["We keep your photos in Norway.", "We keep your photos in Sweden."]
    policy = Policy(None, [document(encoder, "\n\n".join(texts), [("A",), ("B",)])])
    assert ask(policy, "where do you keep my photos", ["A"]) == texts
    assert ask(policy, "where do you keep my photos", ["B"]) == texts[::-1]
    assert ask(policy, "is there free parking", ["A"]) == []


def test_searches_every_document(ask, encoder, policy):
    text = "Residents of Nevada may appoint an agent."
    supplement = document(encoder, text, url="https://kettle.example/states")
    assert ask(Policy(None, [policy.main, supplement]), "can i appoint an agent") == [text]


def test_words_match_by_stem_and_in_the_surroundings():
    sentences = [Sentence("We encrypted it."), Sentence("Yes.", section="Encryption")]
    matches = WordIndex([*sentences, Sentence("We boil it.")]).match("do you encrypt it")
    assert matches.coverage.tolist() == pytest.approx([1, 1, 0])


@pytest.mark.parametrize(
    "question",
    [
        '"zorblax',
        "zorblax*",
        "NOT zorblax",
        "text:zorblax",
        "NEAR(zorblax, 2)",
        "-zorblax ^(",
        "zorblax\0",
    ],
)
def test_search_syntax_stays_text(question):
    matches = WordIndex([Sentence("We pay Zorblax."), Sentence("We boil it.")]).match(question)
    assert (matches.coverage > 0).tolist() == [True, False]


@given(st.text(max_size=4000))
def test_any_text_is_a_question(ask, policy, question):
    assert len(ask(policy, question)) <= 6


def test_threads_share_a_policy(ask, policy):
    questions = ["what is zorblax", "do you see my card number"] * 20
    fresh = Policy(None, policy.documents)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda question: ask(fresh, question), questions))
    assert found == [ask(policy, question) for question in questions]


def test_the_index_goes_with_its_policy(ask, policy):
    fresh = Policy(None, policy.documents)
    ask(fresh, "what is zorblax")
    index = weakref.ref(module._prepared[fresh].words)
    del fresh
    gc.collect()
    assert index() is None
