"""A sentence as words that know their kind, their clause and whether it is denied."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from knowledge.languages.pack import table

TOKEN = re.compile(r"[^\W_]+|[,;]")
ACCENT = re.compile("[\u0300-\u036f]")
CLAUSE_PARTS = ("idle_negations", "contrasts", "subjects", "subordinators", "relatives")
MOST_REMEMBERED = 20_000  # words


@dataclass(frozen=True, slots=True)
class Token:
    """A word without capitals or accents. It is `denied` if its clause has a negation."""

    text: str
    kinds: frozenset[str]
    clause: int
    denied: bool


def folded(text: str) -> str:
    """Return the text in lower case and without accents, which people often leave out."""
    return ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))


class Lexicon:
    """A language's lists of words, with any further `lists`. Safe to share between threads."""

    def __init__(self, language: str, lists: Mapping[str, str]) -> None:
        declared = table(language, "words")
        named = {**declared["clauses"], **declared["kinds"], **lists}
        self._words: dict[str, re.Pattern[str]] = {}
        self._phrases: dict[str, re.Pattern[str]] = {}
        for name, listed in named.items():
            entries = folded(listed).split()
            if words := [entry for entry in entries if "_" not in entry]:
                self._words[name] = re.compile(_source(words))
            if phrases := [entry for entry in entries if "_" in entry]:
                self._phrases[name] = re.compile(f" (?:{_source(phrases)})(?= )")
        self._kinds_of = lru_cache(MOST_REMEMBERED)(self._find_kinds)

    def tokens(self, text: str) -> list[Token]:
        """Return the text's words. Only the first word of a listed phrase has its kind."""
        pieces = TOKEN.findall(folded(text).replace("n't", " not").replace("n’t", " not"))
        words = [piece for piece in pieces if piece not in ",;"]
        marks = [before for before, x in zip(["", *pieces], pieces, strict=False) if x not in ",;"]
        kinds = self._kinds_in(words)
        clauses = _clauses(marks, kinds)
        denied = {clause for clause, own in zip(clauses, kinds, strict=True) if "negations" in own}
        return [
            Token(word, own.difference(CLAUSE_PARTS), clause, clause in denied)
            for word, own, clause in zip(words, kinds, clauses, strict=True)
        ]

    def _kinds_in(self, words: list[str]) -> list[frozenset[str]]:
        kinds, line = [self._kinds_of(word) for word in words], f" {' '.join(words)} "
        for name, pattern in self._phrases.items():
            for match in pattern.finditer(line):
                first = line.count(" ", 0, match.start())
                kinds[first] |= {name}
                if name == "idle_negations":
                    for place in range(first, first + match[0].count(" ")):
                        kinds[place] -= {"negations"}
        return kinds

    def _find_kinds(self, word: str) -> frozenset[str]:
        return frozenset(name for name, pattern in self._words.items() if pattern.fullmatch(word))


def _source(entries: Iterable[str]) -> str:
    return "|".join(re.escape(x).replace(r"\*", r"\w{0,30}").replace("_", " ") for x in entries)


def _clauses(marks: list[str], kinds: list[frozenset[str]]) -> list[int]:
    """Return the number of each word's clause, given the punctuation before each word.

    A main clause goes on after a subordinate one, as German needs: its "nicht" often comes last.
    """
    numbers, main, current, count = [], 0, 0, 0
    for place, (mark, own) in enumerate(zip(marks, kinds, strict=True)):
        # One word may come before it, as in "même si".
        opens = "subordinators" in own and (
            "," in marks[max(place - 1, 0) : place + 1] or place <= 1
        )
        if opens or ("relatives" in own and mark == ","):
            current = count = count + 1
        elif mark == ";" or "contrasts" in own or (mark == "," and "subjects" in own):
            main = current = count = count + 1
        elif mark == ",":
            current = main
        numbers.append(current)
    return numbers
