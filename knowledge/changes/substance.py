"""Does a passage state a data practice, or is it a menu, a banner or a policy's boilerplate?"""

import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import islice

from knowledge.changes.alignment import Encode
from knowledge.changes.words import Sort, letters, words_of
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats, shipped
from knowledge.models.tokens import ngrams, tokens

MODEL = "substance"
STEM = 6  # letters kept of each word
VECTOR_WEIGHT = 1.5  # beside a bag of terms, whose length is 1
FRAGMENT = 8  # words
POINTER = re.compile(
    r"(?i)(you can |to )?(learn|read|find out) more|for (more|further) (info|detail)"
)
POSTAL = re.compile(
    r"\d.*\b(Street|St\.|Road|Avenue|Suite|Floor)\b|\b(Suite|Floor|Box) \d|(?i:by post\b.*\d)"
)


class Matter(StrEnum):
    PRACTICE = "practice"
    BOILERPLATE = "boilerplate"  # a policy's introduction, its pointers and its contact details
    FOREIGN = "foreign"  # no part of a policy


def example(sentence: Sentence, vector: Vectors) -> Example:
    """A list item or a cell is read with the lead-in, or the header and row, that it completes."""
    text = f"{sentence.row.header} {sentence.row.text}" if sentence.row else sentence.in_context
    stems = [word[:STEM] for word in tokens(text)]
    return Example([stems, ngrams(stems, 2)[len(stems) :]], VECTOR_WEIGHT * vector)


def substance(sentences: Sequence[Sentence], vectors: Vectors) -> Floats:
    """The probability that each sentence states a practice."""
    model = shipped(MODEL)
    chances = model.probabilities([example(*x) for x in zip(sentences, vectors, strict=True)])
    return chances[:, model.labels.index(Matter.PRACTICE)]


def stated(
    sentences: Sequence[Sentence], numbers: Sequence[int], encode: Encode
) -> dict[int, float]:
    """The same for some sentences of a document, each in its place.

    An entry in a list or table of practices is one too, though it may be only a name.
    """
    headings = {letters(x.text) for x in sentences if x.kind is Kind.HEADING}
    sources = {
        n: [] if _states_nothing(sentences[n], headings) else [n, *_introduction(sentences, n)]
        for n in numbers
    }
    asked = sorted({at for own in sources.values() for at in own})
    chosen = [sentences[at] for at in asked]
    found = substance(chosen, encode([x.text for x in chosen])).tolist()
    chances = dict(zip(asked, found, strict=True))
    return {n: max((chances[at] for at in own), default=0) for n, own in sources.items()}


def _introduction(sentences: Sequence[Sentence], number: int) -> list[int]:
    sentence, before = sentences[number], reversed(range(number))
    if sentence.kind is Kind.CELL:
        return list(islice((n for n in before if sentences[n].kind is not Kind.CELL), 1))
    if sentence.kind is Kind.ITEM and sentence.lead_in.endswith(":"):
        return list(islice((n for n in before if sentences[n].text == sentence.lead_in), 1))
    return []


def _states_nothing(sentence: Sentence, headings: set[str]) -> bool:
    """A heading, its line in the contents, a question, a loose label, a pointer or an address."""
    text = sentence.text
    if sentence.kind is Kind.CELL:
        return False
    in_contents = any(label == text and href.startswith("#") for label, href in sentence.links)
    loose = not sentence.lead_in and len(text.split()) < FRAGMENT and text[-1] not in ".:;"
    if letters(text) in headings or in_contents or loose or text.endswith("?"):
        return True
    sorts = {word.sort for word in words_of(text)}
    aside = POINTER.match(text) or (POSTAL.search(text) and Sort.EXPOSURE not in sorts)
    return bool(aside) and Sort.PROTECTION not in sorts
