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
    return reading_of(text, vector, chances_by(WEIGHTS, example(text, vector)))


def reading_of(text: str, vector: Vectors, chances: dict[str, float]) -> IntentReading:
    """Return the reading that an intent model's `chances`, the likeliest first, amount to."""
    ranked = list(chances.items())
    return IntentReading(ranked, vector, text, is_unsure(ranked[0][1], ranked[1][1]))


def chances_by(weights: Path, seen: Example) -> dict[str, float]:
    """Return each label's probability, the likeliest first."""
    model = shipped(weights)
    pairs = zip(model.labels, model.probabilities([seen])[0].tolist(), strict=True)
    return dict(sorted(pairs, key=lambda pair: -pair[1]))


def is_unsure(best: float, second: float) -> bool:
    return best - second < UNSURE_MARGIN


def prepared(text: str) -> str:
    """A long message is cut to its two ends, which is where people put the question."""
    text = " ".join(text.split())
    if len(text) > READ:
        text = f"{text[: READ // 2]} {text[-READ // 2 :]}"
    return correct(text)


def with_names_masked(text: str, names: Sequence[str]) -> str:
    """Return the text with SITE in place of each of these names."""
    for name in names:
        text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", SITE, text)
    return text


def nameless(text: str) -> str:
    """What the encoder reads. Any noun in a site's place draws the vector away from the topic."""
    return re.sub(rf"\b{SITE}\b(['’]s)?", lambda x: "its" if x[1] else "it", text)


def example(text: str, vector: Vectors) -> Example:
    return example_of(tokens(text), vector, (3, 5))


def example_of(words: list[str], vector: Vectors, sizes: Sequence[int]) -> Example:
    """Return what a model sees: the words, their pairs, and their runs of letters of `sizes`."""
    padded = [f" {word} " for word in words if word != SITE]
    letters = [
        x[at : at + size] for x in padded for size in sizes for at in range(len(x) - size + 1)
    ]
    sites = f"<{min(words.count(SITE), 2)} sites>"
    return Example([[*ngrams(["^", *words, "$"], 2), sites], letters], vector * VECTOR_WEIGHT)
