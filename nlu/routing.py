"""Where a message goes: to a stored answer, to the reader, or back to the last answer."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

import numpy as np

from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example
from knowledge.models.tokens import ngrams, tokens
from nlu.intents import IntentReading, chances_by, example, nameless
from nlu.languages.en.ages import without_ages
from nlu.languages.en.clauses import asking_part

WEIGHTS = Path(__file__).with_suffix(".npz")
GENERAL_WORDS = Path(__file__).with_name("general_words.txt")  # written with the weights
FOLLOW_UP_WEIGHTS = Path(__file__).with_name("follow_ups.npz")

# The routes. AGE asks whether a person of some age may use the service. TASK is no question for
# a policy's text: help, small talk, a report, a watch and so on.
GENERAL, SPECIFIC, AGE, TASK = "general", "specific", "age", "task"
NEW = "new"  # the follow-up model's label for a message that stands on its own
# Below a half, since a specific question that is answered as general gets a wrong yes or no.
SPECIFIC_SHARE = 0.45
PLAINLY_SPECIFIC = 0.8
SURE_OF_FOLLOW_UP = 0.5
UNUSUAL = "_"
MOST_UNUSUAL = 3  # words; more tell nothing further


def route_chances(reading: IntentReading) -> dict[str, float]:
    """Return the probability of each route."""
    seen = route_example(reading.text, reading.vector, _general_words())
    return chances_by(WEIGHTS, seen)


def is_specific(chances: dict[str, float]) -> bool:
    """Return whether a question is specific, given that it is about a policy."""
    return chances[SPECIFIC] >= SPECIFIC_SHARE * (1 - chances[TASK])


def may_be_general(chances: dict[str, float]) -> bool:
    """Return whether the general answer beats none, where nothing can judge a specific question."""
    return chances[SPECIFIC] < PLAINLY_SPECIFIC * (1 - chances[TASK])


def follow_up(reading: IntentReading) -> str | None:
    """Return the intent of a message that refers to the last answer, or None for any other."""
    return sure_follow_up(chances_by(FOLLOW_UP_WEIGHTS, example(reading.text, reading.vector)))


def sure_follow_up(chances: dict[str, float]) -> str | None:
    best = max(chances, key=chances.__getitem__)
    return best if best != NEW and chances[best] >= SURE_OF_FOLLOW_UP else None


def route_example(text: str, vector: Vectors, general_words: Collection[str]) -> Example:
    """Return what the router sees of a prepared message."""
    text = without_ages(text)
    return with_shape(example(text, vector), tokens(nameless(asking_part(text))), general_words)


def with_shape(plain: Example, asked: list[str], general_words: Collection[str]) -> Example:
    """Add the question's shape, with a blank for each word that general questions don't use.

    The things that a question can single out are too many to learn one by one.
    """
    shape = [word if word in general_words else UNUSUAL for word in asked]
    unusual = [shape.count(UNUSUAL) > number for number in range(MOST_UNUSUAL)]
    bags = [*plain.bags, ngrams(["^", *shape, "$"], 3)]
    return Example(bags, np.concatenate([plain.dense, np.array(unusual, np.float32) / 3]))


@cache
def _general_words() -> frozenset[str]:
    return frozenset(GENERAL_WORDS.read_text("utf-8").split())
