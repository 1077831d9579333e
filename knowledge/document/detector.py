"""How likely a page is to be a privacy policy, and not terms, a hub or an article (Sun 2.2)."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise

import numpy as np

from knowledge.document.sentences import Kind, Sentence, prose_of
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import text_pattern
from knowledge.models.linear import Example, shipped
from knowledge.models.tokens import ngrams, tokens

MODEL = "detection"
SAMPLE = 200  # sentences, spread over the page


class Genre(StrEnum):
    POLICY = "policy"
    TERMS = "terms"
    OTHER = "other"


def names_of(title: str, sentences: Sequence[Sentence]) -> list[str]:
    """Return what the page calls itself: its title, first headings and short opening lines."""
    headings = [s.text for s in sentences if s.kind is Kind.HEADING][:3]
    return [title, *headings, *(s.text for s in sentences[:2] if len(s.text) < 80)]


def is_practice(sentence: Sentence, language: str = ENGLISH) -> bool:
    """Return whether the sentence speaks of handling data."""
    patterns = (text_pattern(language, name) for name in ("data", "handling"))
    return all(pattern.search(sentence.in_context) for pattern in patterns)


def example(title: str, sentences: Sequence[Sentence]) -> Example:
    """Return the page's features, as the detector's model takes them."""
    prose = prose_of(sentences)
    prose = prose[:: len(prose) // SAMPLE + 1]
    practices = [s for s in prose if is_practice(s)]
    own = [s for s in practices if text_pattern(ENGLISH, "own_voice").search(s.in_context)]
    # The 3 keeps a page of one sentence from scoring in full.
    shares = [len(part) / (len(prose) + 3) for part in (practices, own)]
    linking = sum(bool(s.links) for s in sentences) / max(len(sentences), 1)
    names = [term for name in set(names_of(title, sentences)) for term in ngrams(tokens(name), 2)]
    lines = [tokens(s.text) for s in prose]
    words = [word for line in lines for word in line]
    pairs = [" ".join(pair) for line in lines for pair in pairwise(line)]
    return Example([names, words, pairs], np.array([*shares, linking], np.float32))


def likelihood(title: str, sentences: Sequence[Sentence]) -> float:
    """Return the probability that the page is a privacy policy."""
    model = shipped(MODEL)
    probabilities = model.probabilities([example(title, sentences)])
    return float(probabilities[0, model.labels.index(Genre.POLICY)])
