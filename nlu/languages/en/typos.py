"""Correct misspellings of the words that decide a question's intent, and of no others."""

import re
from functools import cache, lru_cache
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

WORDS = Path(__file__).parent / "data"
# Not a part of an address, a handle or a contraction.
WORD = re.compile(r"(?<![\w.@/'’-])[a-z]{3,20}(?![\w@/'’-]|\.\w)")
SHORT = 4  # letters; words this short lie close together, so a changed letter is a new word
LONG = 8  # letters, from which two typos are forgiven


@cache
def word_list(name: str) -> tuple[str, ...]:
    """Return the words of data/NAME.txt, in order."""
    lines = (WORDS / f"{name}.txt").read_text("utf-8").splitlines()
    return tuple(word for line in lines if not line.startswith("#") for word in line.split())


@cache
def _real_words() -> frozenset[str]:
    return frozenset(word_list("privacy") + word_list("real") + word_list("slang"))


@cache
def _starting_with(letter: str) -> list[str]:
    return [word for word in word_list("privacy") if word[0] == letter]


@lru_cache(maxsize=4096)
def nearest(word: str) -> str | None:
    """Return the privacy word that this may be a typo of, or None. The first listed wins a tie."""
    choices = _starting_with(word[0])
    if len(word) <= SHORT:
        choices = [x for x in choices if len(x) > len(word) or set(x) == set(word)]
    most_edits = 2 if len(word) >= LONG else 1
    found = process.extractOne(word, choices, scorer=OSA.distance, score_cutoff=most_edits)
    return found[0] if found else None


def correct(text: str) -> str:
    """Return the text in lower case, with "sel my dtaa" as "sell my data" and "tell" left alone."""
    return WORD.sub(lambda match: _corrected(match[0]), text.lower())


def _corrected(word: str) -> str:
    if word in _real_words():
        return word
    return nearest(word) or word
