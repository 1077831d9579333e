"""Misspelt names. An edit distance can't tell a typo from another name, but the edit's kind can."""

import re
from collections.abc import Collection, Iterable
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA

MIN_LENGTH = 4
# Few other names lie within one edit of a name this long.
LONG = 8
_SOUND_ALIKE = ("ck", "kq", "iy", "sz", "cs")
_SAME_SOUND = str.maketrans("cqz", "kks")
_VOWELS = frozenset("aeiouy")


class Spellings:
    """Keys that can be searched by edit distance."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._by_length: dict[int, list[str]] = {}
        self.add(keys)

    def add(self, keys: Iterable[str]) -> None:
        for length, new in groupby(sorted(keys, key=len), len):
            self._by_length[length] = sorted([*self._by_length.get(length, ()), *new])

    def near(self, typed: str) -> list[str]:
        """Return the keys closest to `typed`: within one edit, or two for a long word."""
        if len(typed) < MIN_LENGTH:
            return []
        limit = 2 if len(typed) >= LONG else 1
        found = [
            (distance, key)
            for length in range(max(len(typed) - limit, MIN_LENGTH), len(typed) + limit + 1)
            for key, distance, _ in process.extract(
                typed, self._by_length.get(length, ()), scorer=OSA.distance, score_cutoff=limit
            )
        ]
        return [key for distance, key in found if distance == min(found)[0]]


def is_clear_typo(typed: str, name: str) -> bool:
    """Return whether `typed` is a slip of the fingers or the ear, and hardly another name."""
    if not (typed.isascii() and typed[0] == name[0]) or len(name) < 5:
        return False
    if any(letter.isdigit() and letter not in name for letter in typed):
        return False
    if _without_doubles(typed) == _without_doubles(name):
        return True
    if OSA.distance(typed, name) != 1:
        return False
    if len(name) >= LONG or sorted(typed) == sorted(name):
        return True
    if len(typed) != len(name):
        return len(typed) < len(name) and len(name) > 5
    swapped = next({a, b} for a, b in zip(typed, name, strict=True) if a != b)
    return any(swapped == set(pair) for pair in _SOUND_ALIKE) or (
        swapped <= _VOWELS and len(name) > 5
    )


def _without_doubles(word: str) -> str:
    return "".join(letter for letter, _ in groupby(word))


def is_one_edit_from(typed: str, words: Collection[str]) -> bool:
    """Return whether `typed` is one of `words`, but for one edit after its first letter."""
    found = process.extract(typed, words, scorer=OSA.distance, score_cutoff=1, limit=None)
    return any(word[0] == typed[0] for word, _, _ in found)


class Respeller:
    """Finds the word, among a few, that a misspelling stands for: "duz" is "does"."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = sorted(words)
        self._by_sound: dict[str, list[str]] = {}
        for word in self._words:
            self._by_sound.setdefault(_sound(word), []).append(word)

    def respell(self, typed: str) -> str:
        """Return the closest word that sounds like `typed` or is one edit from it, or `typed`."""
        alike = self._by_sound.get(_sound(typed), [])
        found = process.extractOne(typed, alike, scorer=OSA.distance, score_cutoff=3)
        if not found and len(typed) >= MIN_LENGTH:
            found = process.extractOne(typed, self._words, scorer=OSA.distance, score_cutoff=1)
        return found[0] if found else typed


def _sound(word: str) -> str:
    """Return the first letter and the consonants, with one letter for those that sound alike."""
    letters = _without_doubles(word.translate(_SAME_SOUND))
    return letters[:1] + re.sub("[aeiouy]", "", letters[1:])
