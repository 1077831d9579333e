import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knowledge.document.sentences import Sentence
from knowledge.policy import Policy
from knowledge.retrieval.features import prepared
from knowledge.retrieval.search import search
from knowledge.retrieval.words import WordIndex
from tests.fakes.policies import policy_of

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


@pytest.fixture(scope="module")
def policy(encoder):
    return policy_of(encoder, POLICY)


@pytest.fixture(scope="module")
def ask(encoder):
    def ask(policy, question, limit=5):
        found = search(policy, question, encoder.encode([question])[0], limit)
        return [passage.sentence.text for passage in found]

    return ask


def test_finds_an_answer_in_other_words(ask, policy):
    assert "merger" in ask(policy, "what happens to my information if you are taken over")[0]


def test_finds_a_name_by_its_exact_word(ask, policy):
    assert "Zorblax" in ask(policy, "what is zorblax")[0]


@pytest.mark.parametrize("question", ["is there free parking", "", "🙂"])
def test_gives_the_closest_passages_even_if_none_is_close(ask, policy, question):
    assert len(ask(policy, question)) == 5


def test_quotes_no_heading_question_or_table_of_contents(ask, policy):
    found = ask(policy, "do you keep voice recordings", limit=50)
    assert "store the audio" in found[0]
    assert not any("recordings" in text for text in found)


def test_a_policy_of_headings_says_nothing(ask, encoder):
    assert ask(policy_of(encoder, "# Voice recordings"), "voice recordings") == []


def test_a_policy_of_a_few_loose_words_is_still_searched(ask, encoder):
    assert ask(policy_of(encoder, "No logs"), "do you keep logs") == ["No logs"]


def test_gives_a_repeated_sentence_once(ask, policy):
    found = ask(policy, "do you see my card number")
    assert found.count("We never see your full card number.") == 1


def test_a_heading_tells_like_sentences_apart(ask, encoder):
    text = "# Photos\n\nWe keep them for a week.\n\n# Invoices\n\nWe keep them for a year."
    policy = policy_of(encoder, text)
    assert "year" in ask(policy, "how long are invoices kept")[0]
    assert "week" in ask(policy, "how long are photos kept")[0]


def test_searches_every_document(ask, encoder):
    text = "Residents of Nevada may appoint an agent."
    assert ask(policy_of(encoder, POLICY, text), "can i appoint an agent")[0] == text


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
    assert len(ask(policy, question)) == 5


def test_threads_share_a_policy(ask, policy):
    questions = ["what is zorblax", "do you see my card number"] * 20
    fresh = Policy(None, policy.documents)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda question: ask(fresh, question), questions))
    assert found == [ask(policy, question) for question in questions]


def test_the_index_goes_with_its_policy(ask, policy):
    fresh = Policy(None, policy.documents)
    ask(fresh, "what is zorblax")
    index = weakref.ref(prepared(fresh))
    del fresh
    gc.collect()
    assert index() is None
