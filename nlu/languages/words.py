"""Each language's ordinary words, which tell a name from a word, and one language from another."""

from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from knowledge.languages.detect import ENGLISH
from nlu.languages.en.vocabulary import SortedWords, vocabulary
from nlu.languages.phrases import FOLDER

SHORTEST_PART = 4  # letters


@cache
def words_of(language: str) -> SortedWords:
    """Return the words by their keys (see `key_of`)."""
    if language == ENGLISH:
        return vocabulary().english
    return SortedWords((FOLDER / language / "words.txt").read_text("utf-8").split())


def is_word(key: str, language: str) -> bool:
    return key in words_of(language)


def is_typo(key: str, language: str) -> bool:
    """Return whether it is a listed word but for one edit, after its first letter."""
    alike = words_of(language).starting_with(key[:1])
    return process.extractOne(key, alike, scorer=OSA.distance, score_cutoff=1) is not None


def is_compound(key: str, language: str) -> bool:
    """Return whether it is two words run together, as "Standortverlauf" is."""
    return any(
        is_word(key[cut:], language) and is_word(key[:cut].removesuffix(joint), language)
        for cut in range(SHORTEST_PART, len(key) - SHORTEST_PART + 1)
        for joint in ("", "s")
    )
