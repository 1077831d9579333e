"""What two matched passages differ in, word by word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import OSA, Indel

from knowledge.changes.alignment import context_of
from knowledge.changes.results import Excerpt
from knowledge.changes.words import Word, WordKind, letters, words_of

JOINS_ON = re.compile(r"(?:[,;/(]|\b(?:and|or))\s*(?:(?:an?|the|to|y?our) )*$")
LIST_GOES_ON = re.compile(r"[,;/]| (?:and|or)\b")

Sense = tuple[str, bool]  # a word's key, and whether it is denied


@dataclass(frozen=True)
class Side:
    """One version's part in a match.

    `own` are the words that the other part lacks. `fresh` are those of them that the other version
    doesn't have nearby either, so that they haven't merely moved.
    """

    excerpt: Excerpt | None
    words: Sequence[Word]
    own: Sequence[Word]
    fresh: Sequence[Word] = ()

    @property
    def text(self) -> str:
        return self.excerpt.text if self.excerpt else ""

    @property
    def context(self) -> list[Word]:
        """The words of the lead-in, column or row that the excerpt completes."""
        texts = context_of(self.excerpt.sentences[0]) if self.excerpt else ()
        return [word for text in texts for word in words_of(text)]

    @property
    def negations(self) -> int:
        return sum(word.kind is WordKind.NEGATION and word.text != "nor" for word in self.words)

    def senses(self, words: Sequence[Word]) -> set[Sense]:
        """Return each word's key, and whether its sentence or its lead-in denies it."""
        under_denial = any(word.denied for word in self.context[-1:])
        return {(word.key, word.denied or under_denial) for word in words}

    def runs(self, chosen: Sequence[Word]) -> list[tuple[Word, Word]]:
        """Return the first and last word of each stretch of `chosen`. Idle words break none."""
        wanted = set(chosen)
        found: list[tuple[Word, Word]] = []
        running = False
        for word in self.words:
            if word in wanted:
                found.append((found.pop()[0] if running else word, word))
            running = word in wanted or (running and word.kind is WordKind.IDLE)
        return found

    def lists(self, words: Sequence[Word]) -> bool:
        """Return whether any of these words is a member of a series, as in "a, b and c"."""
        return any(
            JOINS_ON.search(self.text[max(first.start - 20, 0) : first.start])
            or LIST_GOES_ON.match(self.text, last.end)
            for first, last in self.runs([word for word in words if not word.text.endswith("ly")])
        )


def sides_of(old: Excerpt | None, new: Excerpt | None) -> tuple[Side, Side]:
    """Return both sides of a match, ignoring respacing, fixed typos and words that only moved."""
    old_words, new_words = (words_of(excerpt.text if excerpt else "") for excerpt in (old, new))
    removed: list[Word] = []
    added: list[Word] = []
    for before, after in edits_between(old_words, new_words):
        if _spelling(before) != _spelling(after):
            removed += (
                word for word in before if not any(_is_typo(word, other) for other in after)
            )
            added += (word for word in after if not any(_is_typo(other, word) for other in before))
    return (
        Side(old, old_words, _missing_from(new_words, removed)),
        Side(new, new_words, _missing_from(old_words, added)),
    )


def edits_between(
    old: Sequence[Word], new: Sequence[Word]
) -> list[tuple[Sequence[Word], Sequence[Word]]]:
    """Return the old and the new words of each stretch that differs."""
    old_keys, new_keys = [word.key for word in old], [word.key for word in new]
    edits, old_end, new_end = [], 0, 0
    for block in Indel.opcodes(old_keys, new_keys).as_matching_blocks():
        edits.append((old[old_end : block.a], new[new_end : block.b]))
        old_end, new_end = block.a + block.size, block.b + block.size
    return edits


def _spelling(words: Sequence[Word]) -> str:
    return letters("".join(word.text for word in words))


def _missing_from(others: Sequence[Word], words: Sequence[Word]) -> list[Word]:
    keys = {other.key for other in others}
    return [word for word in words if word.key not in keys and word.kind is not WordKind.IDLE]


def _is_typo(one: Word, other: Word) -> bool:
    """Return whether one word is a typo of the other.

    A typo keeps a word's first letter or its length, so "unidentifiable" is none.
    """
    a, b = one.text.casefold(), other.text.casefold()
    if WordKind.PLAIN not in (one.kind, other.kind) or one.figure or other.figure:
        return False
    near = OSA.distance(a, b) <= (2 if min(len(a), len(b)) > 6 else 1)
    return near and (a[0] == b[0] or abs(len(a) - len(b)) < 2)
