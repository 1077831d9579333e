"""Each language's commonest words, and whether another word looks like one of its own."""

from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from knowledge.languages.detect import ENGLISH
from nlu.languages.en.vocabulary import vocabulary
from nlu.languages.keys import SortedWords
from nlu.languages.phrases import FOLDER

SHORTEST_PART, STEM = 4, 5  # letters
NATIVE = 0.75  # the share of a word's runs of three letters that listed words have too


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


def is_derived(key: str, language: str) -> bool:
    """Return whether it is a listed word with a typo or another ending, or two run together."""
    has_stem = len(key) > STEM and bool(words_of(language).starting_with(key[:STEM]))
    return has_stem or _is_compound(key, language) or is_typo(key, language)


def sounds_native(key: str, language: str) -> bool:
    runs = _runs(key)
    return len(runs & _usual_runs(language)) >= NATIVE * len(runs)


def _runs(key: str) -> set[str]:
    return {f" {key} "[start : start + 3] for start in range(len(key))}


@cache
def _usual_runs(language: str) -> set[str]:
    return {run for word in words_of(language).starting_with("") for run in _runs(word)}


def _is_compound(key: str, language: str) -> bool:
    """Return whether it is two words run together, as "Standortverlauf" is."""
    return any(
        is_word(key[cut:], language) and is_word(key[:cut].removesuffix(joint), language)
        for cut in range(SHORTEST_PART, len(key) - SHORTEST_PART + 1)
        for joint in ("", "s")
    )
