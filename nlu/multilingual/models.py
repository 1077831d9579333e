"""A message's intent and route, by linear models over its multilingual vector and its words."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example
from nlu.intents import SITE, example_of
from nlu.languages.keys import key_of
from nlu.routing import with_shape

FOLDER = Path(__file__).parent
INTENTS, ROUTES, FOLLOW_UPS = (FOLDER / f"{x}.npz" for x in ("intents", "routing", "follow_ups"))
GENERAL_STEMS = FOLDER / "general_stems.txt"  # written with the router's weights
STEM = 6  # letters
SENTENCE = re.compile(r"[^.!?¿\n]+[.!?]*")


def for_encoder(text: str) -> str:
    """Return what the encoder reads: in a site's place, a word that is the same everywhere."""
    return re.sub(rf"\b{SITE}\b", "app", " ".join(text.lower().split()))


def words_in(text: str) -> list[str]:
    """Return the words as people type them at worst: in lower case and without accents."""
    words = (key_of(word) for word in re.findall(r"[^\W_]+", text))
    return ["99" if word.isdigit() else word for word in words]


def asked_stems(text: str) -> list[str]:
    """Return the stems of the sentences that end in a question mark, or else of the last."""
    sentences = [x for x in SENTENCE.findall(text) if x.strip()]
    asking = [x for x in sentences if x.endswith("?")] or sentences[-1:]
    return [word[:STEM] if len(word) <= 2 * STEM else word for word in words_in(" ".join(asking))]


def example(text: str, vector: Vectors) -> Example:
    return example_of(words_in(text), vector, (3, 4, 5))


def route_example(text: str, vector: Vectors, general_stems: Collection[str]) -> Example:
    """Return what the router sees of a message."""
    return with_shape(example(text, vector), asked_stems(text), general_stems)


@cache
def general_stems() -> frozenset[str]:
    return frozenset(GENERAL_STEMS.read_text("utf-8").split())
