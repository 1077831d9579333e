"""Misspelt names. An edit distance can't tell a typo from another name, but the edit's kind can."""

from collections.abc import Collection, Iterable
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA

MIN_LENGTH = 4
# Few other names lie within one edit of a name this long.
LONG = 8
_SOUND_ALIKE = ("ck", "kq", "iy", "sz", "cs")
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
    """Return whether at most one edit turns `typed` into one of `words`."""
    return process.extractOne(typed, words, scorer=OSA.distance, score_cutoff=1) is not None
