"""Turns text into the tokens and phrases that the classifiers count."""

import re
from collections.abc import Sequence

TOKEN = re.compile(r"[^\W_]+|[\"?:;]")
QUOTES = {"“": '"', "”": '"', "„": '"', "’": "'", "‘": "'"}
NEGATIONS = frozenset({"not", "never", "no", "neither", "nor", "none"})
SCOPE_ENDS = frozenset(
    {"but", "however", "although", "though", "except", "unless", "we", "you", ";"}
)
NEGATION_REACH = 12  # words


def tokens(text: str) -> list[str]:
    """Return lower-case words, with "n't" spelt out, and the punctuation that carries meaning."""
    plain = text.casefold()
    for mark in () if plain.isascii() else QUOTES:  # many times as quick as str.translate
        plain = plain.replace(mark, QUOTES[mark])
    plain = plain.replace("won't", "will not").replace("cannot", "can not").replace("n't", " not")
    return TOKEN.findall(plain)


def stems(text: str, length: int) -> list[str]:
    """Return the tokens, each cut to `length` letters so that a word's forms count as one."""
    return [word[:length] for word in tokens(text)]


def ngrams(words: Sequence[str], longest: int) -> list[str]:
    """Return the words, then their pairs, and so on up to runs of `longest`."""
    found = list(words)
    for size in range(2, longest + 1):
        found += map(" ".join, zip(*(words[start:] for start in range(size)), strict=False))
    return found


def negated(words: Sequence[str]) -> list[str]:
    """Return the words, with "¬" before each that a negation governs."""
    marked, reach = [], 0
    for word in words:
        if word in SCOPE_ENDS:
            reach = 0
        marked.append(f"¬{word}" if reach else word)
        reach = NEGATION_REACH if word in NEGATIONS else max(reach - 1, 0)
    return marked
