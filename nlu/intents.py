"""What a message asks for, by a linear model over its vector, its words and their letters."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, shipped
from knowledge.models.tokens import ngrams, tokens
from nlu.languages.en.typos import correct

SITE = "acme"  # callers put this in place of each site's name or address
WEIGHTS = Path(__file__).with_suffix(".npz")
READ = 400  # characters
VECTOR_WEIGHT = 1.25  # beside two bags of terms, each of length 1
# In cross-validation, the best reading is right under half the time within this margin.
UNSURE_MARGIN = 0.1


@dataclass(frozen=True)
class IntentReading:
    ranked: list[tuple[str, float]]  # each intent and its probability, best first
    vector: Vectors  # of `text`, with "it" for each site
    text: str  # in lower case, after spelling correction
    unsure: bool  # offer the two best readings instead of answering the first


def read_intent(text: str, encode: Callable[[Sequence[str]], Vectors]) -> IntentReading:
    """`text` has SITE in place of each site that the caller recognised."""
    text = prepared(text)
    vector = encode([nameless(text)])[0]
    model = shipped(WEIGHTS)
    chances = model.probabilities([example(text, vector)])[0].tolist()
    ranked = sorted(zip(model.labels, chances, strict=True), key=lambda x: -x[1])
    return IntentReading(ranked, vector, text, is_unsure(ranked[0][1], ranked[1][1]))


def is_unsure(best: float, second: float) -> bool:
    return best - second < UNSURE_MARGIN


def prepared(text: str) -> str:
    """A long message is cut to its two ends, which is where people put the question."""
    text = " ".join(text.split())
    if len(text) > READ:
        text = f"{text[: READ // 2]} {text[-READ // 2 :]}"
    return correct(text)


def nameless(text: str) -> str:
    """What the encoder reads. Any noun in a site's place draws the vector away from the topic."""
    return re.sub(rf"\b{SITE}\b(['’]s)?", lambda x: "its" if x[1] else "it", text)


def example(text: str, vector: Vectors) -> Example:
    words = tokens(text)
    padded = [f" {word} " for word in words if word != SITE]
    letters = [
        x[at : at + size] for x in padded for size in (3, 5) for at in range(len(x) - size + 1)
    ]
    sites = f"<{min(words.count(SITE), 2)} sites>"
    return Example([[*ngrams(["^", *words, "$"], 2), sites], letters], vector * VECTOR_WEIGHT)
