"""Text to the terms that the classifiers count."""

import re
from collections.abc import Sequence

TOKEN = re.compile(r"[^\W_]+|[\"?:;]")
QUOTES = str.maketrans({"“": '"', "”": '"', "„": '"', "’": "'", "‘": "'"})


def tokens(text: str) -> list[str]:
    """Lower-case words, with "n't" spelt out, and the punctuation that carries meaning."""
    plain = text.casefold().translate(QUOTES)
    plain = plain.replace("won't", "will not").replace("cannot", "can not").replace("n't", " not")
    return TOKEN.findall(plain)


def ngrams(words: Sequence[str], longest: int) -> list[str]:
    return [
        " ".join(words[start : start + size])
        for size in range(1, longest + 1)
        for start in range(len(words) - size + 1)
    ]
