"""The phrases that only one version has, each with the verb that governs it."""

from collections.abc import Sequence

from knowledge.changes.differences import Side
from knowledge.changes.results import Phrase
from knowledge.changes.words import Word, WordKind, listed, stem

BEFORE_A_VERB = frozenset({"we", "they", "may", "might", "will", "shall", "must", "can", "not"})
BEFORE_A_NOUN = frozenset({"a", "an", "the", "your", "our", "their", "its", "of", "any", "such"})


def phrases_of(side: Side) -> tuple[Phrase, ...]:
    """Return each run of the side's own words, with its verb.

    That is the nearest verb before the phrase, or else the last in its lead-in, or the first after
    it.
    """
    own_verbs = _verbs(side.words)
    leading = _verbs(side.context)[-1:]
    phrases = []
    for first, last in side.runs(side.own):
        before = [word for word in own_verbs if word.start <= first.start][-1:]
        verb = next(iter(before or leading or own_verbs), None)
        text = side.text[first.start : last.end]
        phrases.append(Phrase(text, first.start, verb.text.casefold() if verb else None))
    return tuple(phrases)


def _verbs(words: Sequence[Word]) -> list[Word]:
    found = []
    for number, word in enumerate(words):
        before = words[number - 1].text.casefold() if number else ""
        known = stem(word.text) in listed("verbs") and before not in BEFORE_A_NOUN
        content = word.kind not in (WordKind.IDLE, WordKind.NEGATION) and not word.figure
        if known or (before in BEFORE_A_VERB and content and not word.text.endswith("ly")):
            found.append(word)
    return found
