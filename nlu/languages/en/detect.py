"""Tell a message in another language from English, however broken or brief."""

import re
import unicodedata
from functools import cache

from nlu.languages.en.typos import word_list

ADDRESS = re.compile(r"(?<!\S)\S*\w\.\w{2,}(?:[/:]\S*)?")
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]+")  # may touch an address
WORD = re.compile(r"[^\W\d_]+")
SAMPLE = 300  # characters
LEAST_WORDS = 2  # one foreign word may be a name or a borrowed greeting
LEAST_LETTERS = 5  # of another script; fewer may be a name, or a face such as (ツ)


def is_english(text: str) -> bool:
    """Return False only on clear evidence that the text is in another language.

    A wrong refusal costs more than a wrong answer in English.
    """
    plain = unicodedata.normalize("NFKC", text[:SAMPLE]).lower()
    plain = ADDRESS.sub(" ", UNSPACED.sub(r" \g<0> ", plain))
    words = {_unaccented(word) for word in WORD.findall(plain)}
    english = len(words & _known("common")) + len(words & _known("privacy"))
    if _is_in_another_script(plain):
        return english > 0 and english * 2 >= len(words) - 1
    foreign = len(words & _known("foreign"))
    return foreign < LEAST_WORDS or foreign <= english


@cache
def _known(name: str) -> frozenset[str]:
    return frozenset(word_list(name))


def _unaccented(word: str) -> str:
    letters = unicodedata.normalize("NFD", word.replace("ı", "i").replace("ł", "l"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _is_in_another_script(text: str) -> bool:
    letters = (letter for letter in text if letter.isalpha() and not letter.isascii())
    return sum("LATIN" not in unicodedata.name(letter, "") for letter in letters) >= LEAST_LETTERS
