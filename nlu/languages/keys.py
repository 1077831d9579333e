"""The form in which words and names are looked up, in any language."""

import re
import unicodedata
from bisect import bisect_left

# Characters that belong inside a word though \w omits them: combining marks and invisible ones.
MARKS = r"\u00ad\u0300-\u036f\u0900-\u0dff\u0e31-\u0e4e\u200b-\u200d\u2060\ufeff"
_NOT_IN_KEY = re.compile(r"[\W_]+")


def key_of(name: str) -> str:
    """Return a name without case, accents, spaces or punctuation: "Tik Tok" gives "tiktok"."""
    if name.isascii() and name.isalnum():
        return name.lower()
    return _NOT_IN_KEY.sub("", unicodedata.normalize("NFKD", name.replace("+", "plus"))).casefold()


class SortedWords:
    """A set of words kept as a sorted list, which loads several times faster than a set.

    The words in `more` are members too, but `starting_with` leaves them out.
    """

    def __init__(self, ordered: list[str], more: frozenset[str] = frozenset()) -> None:
        self._ordered = ordered
        self._more = more

    def __contains__(self, word: str) -> bool:
        index = bisect_left(self._ordered, word)
        return word in self._more or self._ordered[index : index + 1] == [word]

    def starting_with(self, prefix: str) -> list[str]:
        words = self._ordered
        return words[bisect_left(words, prefix) : bisect_left(words, prefix + "\U0010ffff")]
