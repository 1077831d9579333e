"""A message's intent and route, by linear models over its multilingual vector and its words."""

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

import numpy as np

from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, shipped
from knowledge.models.tokens import ngrams
from nlu.intents import SITE
from nlu.languages.en.vocabulary import key_of
from nlu.routing import MOST_UNUSUAL, UNUSUAL

FOLDER = Path(__file__).parent
INTENTS, ROUTES, FOLLOW_UPS = (FOLDER / f"{x}.npz" for x in ("intents", "routing", "follow_ups"))
GENERAL_STEMS = FOLDER / "general_stems.txt"  # written with the router's weights
STEM = 6  # letters
VECTOR_WEIGHT = 1.25  # beside bags of terms, each of length 1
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
    words = words_in(text)
    padded = [f" {word} " for word in words if word != SITE]
    letters = [
        x[at : at + size] for x in padded for size in (3, 4, 5) for at in range(len(x) - size + 1)
    ]
    sites = f"<{min(words.count(SITE), 2)} sites>"
    return Example([[*ngrams(["^", *words, "$"], 2), sites], letters], vector * VECTOR_WEIGHT)


def route_example(text: str, vector: Vectors, general_stems: Collection[str]) -> Example:
    """Return what the router sees: also the question's shape, as in nlu/routing.py."""
    shape = [stem if stem in general_stems else UNUSUAL for stem in asked_stems(text)]
    unusual = [shape.count(UNUSUAL) > number for number in range(MOST_UNUSUAL)]
    plain = example(text, vector)
    bags = [*plain.bags, ngrams(["^", *shape, "$"], 3)]
    return Example(bags, np.concatenate([plain.dense, np.array(unusual, np.float32) / 3]))


def chances(weights: Path, seen: Example) -> dict[str, float]:
    """Return each label's probability, the likeliest first."""
    model = shipped(weights)
    pairs = zip(model.labels, model.probabilities([seen])[0].tolist(), strict=True)
    return dict(sorted(pairs, key=lambda pair: -pair[1]))


@cache
def general_stems() -> frozenset[str]:
    return frozenset(GENERAL_STEMS.read_text("utf-8").split())
