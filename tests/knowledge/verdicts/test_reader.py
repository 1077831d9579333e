from concurrent.futures import ThreadPoolExecutor

import pytest

from knowledge.document.sentences import Kind
from knowledge.taxonomy.practice import Answer
from knowledge.verdicts.combiner import is_open
from knowledge.verdicts.reader import EmbeddedReader, Reading
from tests.fakes.policies import policy_of

POLICY = """
# Kettle's privacy policy

## What we collect

When you create an account, we collect:

- your email address
- your date of birth

We do not keep logs of the websites that you visit.

## Voice recordings

When you speak to the kettle, we store the audio for seven days.

## Payments

Card payments are handled by Zorblax, our payment processor.
We never see your full card number.

## Workplaces

If your employer provides your account, its administrators can read your messages.

## Security

Our databases are encrypted at rest.

## Reminder

We never see your full card number.
"""


@pytest.fixture(scope="module")
def policy(encoder):
    return policy_of(encoder, POLICY)


@pytest.fixture(scope="module")
def reader(encoder):
    return EmbeddedReader(encoder, threads=1)


@pytest.mark.parametrize(
    ("question", "answer", "words"),
    [
        ("can my boss read my messages on this site?", Answer.YES, "administrators"),
        ("does this site collect my birthday", Answer.YES, "date of birth"),
        ("does it keep logs of the sites I visit?", Answer.NO, "do not keep logs"),
        ("can this site see my whole card number", Answer.NO, "never see"),
        ("is my card number hidden from this site?", Answer.YES, "never see"),
        ("how long do they keep my voice recordings?", None, "seven days"),
        ("who handles my card when i pay", None, "Zorblax"),
    ],
)
def test_answers_the_question_as_typed_with_its_passage(reader, policy, question, answer, words):
    reading = reader.read(policy, question)
    assert (reading.answer, reading.sure, reading.related) == (answer, True, True)
    assert words in reading.passages[0].sentence.text
    assert reading.supporting == 1


@pytest.mark.parametrize(
    "question",
    [
        "does it collect my blood type?",
        "are calls end-to-end encrypted?",
        "how long do they keep support tickets?",
    ],
)
def test_a_passage_on_a_nearby_subject_is_no_answer(reader, policy, question):
    reading = reader.read(policy, question)
    assert reading.answer in (Answer.NOT_STATED, None) and not reading.supporting
    assert reading.passages


@pytest.mark.parametrize(
    "question", ["is the moon made of cheese?", "does this site ship to peru", "", "🙂", "yes?"]
)
def test_an_unrelated_question_gets_no_answer(reader, policy, question):
    reading = reader.read(policy, question)
    assert reading.answer is Answer.NOT_STATED or not reading.sure
    assert not reading.related


def test_a_policy_that_says_both_gets_no_confident_no(reader, encoder):
    both = policy_of(encoder, "We never record your calls.\n\nWe record all of your calls.")
    assert reader.read(both, "do they record my calls?").answer is not Answer.NO


def test_passages_have_no_repeat_or_heading(reader, policy):
    found = [x.sentence for x in reader.read(policy, "do they see my card number").passages]
    assert len({sentence.text for sentence in found}) == len(found) == 5
    assert all(sentence.kind is not Kind.HEADING for sentence in found)


def test_a_policy_of_headings_states_nothing(reader, encoder):
    reading = reader.read(policy_of(encoder, "# Voice recordings"), "do they record my voice?")
    assert reading == Reading(Answer.NOT_STATED, sure=True, passages=[])


def test_the_answer_is_the_same_on_any_number_of_threads(reader, encoder, policy):
    questions = ["who handles my card", "does it collect my blood type?"] * 3
    shared = EmbeddedReader(encoder, threads=3)
    with ThreadPoolExecutor(4) as pool:
        readings = list(pool.map(lambda question: shared.read(policy, question), questions))
    assert readings == [reader.read(policy, question) for question in questions]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("how long is my address kept", True),
        ("I moved abroad. Which law covers me?", True),
        ("could you tell me who gets my photos", True),
        ("could you tell me if they get my photos", False),
        ("when I log out, do they still track me?", False),
        ("do they know where I live", False),
    ],
)
def test_tells_an_open_question_from_a_yes_or_no_one(question, expected):
    assert is_open(question) is expected
