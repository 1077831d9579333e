"""Which language a message is in, however short or rough it is."""

import math
import unicodedata
from collections.abc import Sequence

from knowledge.languages.detect import ENGLISH, UNKNOWN, language_chances
from nlu.languages.en.vocabulary import key_of, vocabulary
from nlu.languages.phrases import MESSAGE_LANGUAGES, whole_phrase
from nlu.languages.words import is_word

MOST_WORDS = 60
LONGEST_SET_PHRASE = 4  # words
FEW = 2  # words, of which the detector alone can say little
SURE, UNHEARD_OF = 0.8, 0.002  # probabilities
# What counts for a language beside the logarithm of its probability.
KNOWN_WORD, ENGLISH_GRAMMAR, USUAL = 2.0, 1.5, 1.5
LEAST_LETTERS = 5  # of another script; fewer may be a name, or a face such as (ツ)
FAMILIAR = 0.6  # of the words


def message_language(words: Sequence[str], usual: str) -> str | None:
    """Return the language of a message's words, or None if they don't tell.

    `words` has no address or site's name. In doubt, the answer is the conversation's `usual`
    language. It is one that we don't understand only on clear evidence.
    """
    words = words[:MOST_WORDS]
    text, keys = " ".join(words), [key_of(word) for word in words]
    if not words:
        return None
    chances = language_chances(text)
    best = next(iter(chances), UNKNOWN)
    if best == usual == ENGLISH and chances[best] >= SURE and len(words) > FEW:
        return ENGLISH
    if len(words) <= FEW and all(is_word(key, usual) for key in keys) and usual == ENGLISH:
        return _of_set_phrase(text, usual) or _of_few_words(keys, chances, usual)
    if len(words) <= LONGEST_SET_PHRASE and (language := _of_set_phrase(text, usual)):
        return language
    known = {code: sum(is_word(key, code) for key in keys) for code in MESSAGE_LANGUAGES}
    if _is_in_another_script(text) and max(known.values()) * 2 < len(keys):
        return UNKNOWN if best in MESSAGE_LANGUAGES else best
    if len(words) <= FEW:
        return _of_few_words(keys, chances, usual)
    language = max(MESSAGE_LANGUAGES, key=lambda code: _score(code, keys, chances, usual))
    if best not in MESSAGE_LANGUAGES and _is_unfamiliar(keys, language, chances[best]):
        return best
    return language if known[language] else None


def _of_set_phrase(text: str, usual: str) -> str | None:
    for language in dict.fromkeys([usual, *MESSAGE_LANGUAGES]):
        if any(whole_phrase(group, text, language) for group in ("commands", "replies")):
            return language
    return None


def _of_few_words(keys: Sequence[str], chances: dict[str, float], usual: str) -> str | None:
    """Return a language that has all of the words, and the usual one if it does."""
    if all(is_word(key, usual) for key in keys):
        return usual
    fitting = [code for code in MESSAGE_LANGUAGES if all(is_word(key, code) for key in keys)]
    best = max(fitting, key=lambda code: chances.get(code, 0), default=None)
    # A misspelt English word is often a word elsewhere, so the detector must agree.
    return best if best == ENGLISH or best == next(iter(chances), None) else None


def _score(language: str, keys: Sequence[str], chances: dict[str, float], usual: str) -> float:
    score = math.log(chances.get(language, 0) + UNHEARD_OF) + USUAL * (language == usual)
    score += KNOWN_WORD * sum(is_word(key, language) for key in keys)
    if language == ENGLISH:
        lists = vocabulary()
        long_enough = [key for key in keys if len(key) > 2 or key in ("is", "it", "my")]
        score += ENGLISH_GRAMMAR * sum(key in lists.grammar for key in long_enough)
    return score


def _is_unfamiliar(keys: Sequence[str], nearest: str, chance: float) -> bool:
    """Return whether the words are too unlike the `nearest` language that we understand."""
    share = sum(is_word(key, nearest) for key in keys) / len(keys)
    if nearest == ENGLISH and sum(key in vocabulary().never_a_name for key in keys) * 2 > len(keys):
        return False
    return (chance >= SURE and share < 1) or (chance >= SURE / 2 and share <= FAMILIAR)


def _is_in_another_script(text: str) -> bool:
    letters = (letter for letter in text if letter.isalpha() and not letter.isascii())
    return sum("LATIN" not in unicodedata.name(letter, "") for letter in letters) >= LEAST_LETTERS
