"""Does a passage state a data practice, or is it a menu, a banner or a policy's boilerplate?"""

from collections.abc import Sequence
from enum import StrEnum

from knowledge.document.sentences import Sentence
from knowledge.models.linear import Example, Floats, LinearModel, shipped
from knowledge.models.terms import ngrams, tokens

MODEL = "substance"
STEM = 6  # letters kept of each word


class Matter(StrEnum):
    PRACTICE = "practice"
    BOILERPLATE = "boilerplate"  # a policy's introduction, its pointers and its contact details
    FOREIGN = "foreign"  # no part of a policy


def in_setting(sentence: Sentence) -> str:
    """With the lead-in, or the header and the row, that it depends on."""
    return f"{sentence.row.header} {sentence.row.text}" if sentence.row else sentence.in_context


def example(text: str) -> Example:
    stems = [word[:STEM] for word in tokens(text)]
    return Example([stems, ngrams(stems, 2)[len(stems) :]])


def substance(texts: Sequence[str], model: LinearModel | None = None) -> Floats:
    """The probability that each text states a practice."""
    model = model or shipped(MODEL)
    chances = model.probabilities([example(text) for text in texts])
    return chances[:, model.labels.index(Matter.PRACTICE)]
