"""Does a passage state a data practice, or is it a menu, a banner or a policy's boilerplate?"""

import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import islice

from knowledge.changes.alignment import Encode
from knowledge.changes.words import WordKind, letters, listed, stem, words_of
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats, shipped
from knowledge.models.tokens import ngrams, stems

MODEL = "substance"
STEM = 6  # letters kept of each word
VECTOR_WEIGHT = 1.5  # beside a bag of words, whose length is 1
FRAGMENT = 8  # words
NUMBERING = re.compile(r"^\W*(?:[\d.]+|\w{1,4}[.)])\s")
CONTENTS = re.compile(
    r"(?i)^(table of )?contents\W*$|^(on this page|jump to)|following (topics|sections)"
)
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
    """Return what the model sees: the sentence, with the lead-in or the row that it completes."""
    text = f"{sentence.row.header} {sentence.row.text}" if sentence.row else sentence.in_context
    words = stems(text, STEM)
    pairs = ngrams(words, 2)[len(words) :]
    return Example([words, pairs], VECTOR_WEIGHT * vector)


def substance(sentences: Sequence[Sentence], vectors: Vectors) -> Floats:
    """Return the probability that each sentence, taken alone, states a practice."""
    model = shipped(MODEL)
    chances = model.probabilities([example(*x) for x in zip(sentences, vectors, strict=True)])
    return chances[:, model.labels.index(Matter.PRACTICE)]


def practice_chances(
    sentences: Sequence[Sentence], numbers: Sequence[int], encode: Encode
) -> dict[int, float]:
    """Map each of these sentence numbers to the probability that it states a practice.

    An entry in a list or table of practices is one too, though it may be only a name.
    """
    headings = {_title(sentence) for sentence in sentences if sentence.kind is Kind.HEADING}
    sources = {
        number: []
        if _states_nothing(sentences[number], headings)
        else [number, *_introduction(sentences, number)]
        for number in numbers
    }
    asked = sorted({source for own in sources.values() for source in own})
    chosen = [sentences[source] for source in asked]
    found = substance(chosen, encode([sentence.text for sentence in chosen])).tolist()
    chances = dict(zip(asked, found, strict=True))
    return {
        number: max((chances[source] for source in own), default=0)
        for number, own in sources.items()
    }


def _introduction(sentences: Sequence[Sentence], number: int) -> list[int]:
    """Return the number of the sentence that introduces a cell or list item, if there is one."""
    sentence, before = sentences[number], reversed(range(number))
    if sentence.kind is Kind.CELL:
        found = (earlier for earlier in before if sentences[earlier].kind is not Kind.CELL)
    elif sentence.kind is Kind.ITEM and sentence.lead_in.endswith(":"):
        found = (earlier for earlier in before if sentences[earlier].text == sentence.lead_in)
    else:
        return []
    return list(islice(found, 1))


def is_button(sentence: Sentence) -> bool:
    """Return whether this is the label of a dialog's button, or of several, as "Accept all" is."""
    words = {stem(word) for word in sentence.text.split()}
    opens, rest = words & listed("buttons"), words - listed("buttons")
    return sentence.kind is not Kind.CELL and bool(opens) and rest <= listed("labels")


def _title(sentence: Sentence) -> str:
    return letters(NUMBERING.sub("", sentence.text))


def _states_nothing(sentence: Sentence, headings: set[str]) -> bool:
    """Spot a heading, its line in the contents, a question, a label, a pointer or an address."""
    text = sentence.text
    if sentence.kind is Kind.CELL:
        return False
    in_contents = any(label == text and href.startswith("#") for label, href in sentence.links)
    in_contents = in_contents or bool(CONTENTS.search(sentence.lead_in))
    loose = not sentence.lead_in and len(text.split()) < FRAGMENT and text[-1] not in ".:;"
    if _title(sentence) in headings or in_contents or loose or text.endswith("?"):
        return True
    kinds = {word.kind for word in words_of(text)}
    aside = POINTER.match(text) or (POSTAL.search(text) and WordKind.EXPOSURE not in kinds)
    return bool(aside) and WordKind.PROTECTION not in kinds
