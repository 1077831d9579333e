"""Which language a message is in, however short or rough it is."""

import math
import unicodedata
from collections.abc import Sequence

from knowledge.languages.detect import ENGLISH, UNKNOWN, language_chances
from nlu.languages.en.vocabulary import vocabulary
from nlu.languages.keys import key_of
from nlu.languages.phrases import MESSAGE_LANGUAGES, whole_phrase
from nlu.languages.words import is_typo, is_word

MOST_WORDS = 60
LONGEST_SET_PHRASE = 4  # words
FEW = 2  # words, of which the detector alone can say little
CERTAIN, SURE, UNHEARD_OF = 0.95, 0.8, 0.002  # probabilities
# What counts for a language beside the logarithm of its probability.
KNOWN_WORD, ENGLISH_GRAMMAR, USUAL = 4.0, 4.0, 1.5
LEAST_LETTERS = 5  # of another script; fewer may be a name, or a face such as (ツ)
LONG = 7  # letters; a word this long is seldom in two languages by chance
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
    is_plain = all(_counts_for(key, ENGLISH) for key in keys) or chances.get(best, 0) >= CERTAIN
    if best == usual == ENGLISH and is_plain and len(words) > FEW:
        return ENGLISH  # with no other language's words loaded
    if len(words) <= LONGEST_SET_PHRASE and (language := _of_set_phrase(text, usual)):
        return language
    if all(_counts_for(key, usual) for key in keys) and len(words) <= FEW:
        return usual
    known = {code: [key for key in keys if _counts_for(key, code)] for code in MESSAGE_LANGUAGES}
    if _is_in_another_script(text) and max(map(len, known.values())) * 2 < len(keys):
        return UNKNOWN if best in MESSAGE_LANGUAGES else best
    language = max(known, key=lambda code: _score(code, known[code], chances, usual))
    if len(words) <= FEW and language not in (usual, ENGLISH):
        # A name or a misspelt word is often a short word elsewhere, so the detector must agree.
        is_telling = best == language or any(len(key) >= LONG for key in known[language])
        return language if is_telling and known[language] else None
    if len(words) > FEW and best not in known and _is_unfamiliar(keys, language, chances[best]):
        return best
    return language if known[language] else None


def _of_set_phrase(text: str, usual: str) -> str | None:
    is_usual = all(is_word(key_of(word), usual) for word in text.split())
    for language in [usual] if is_usual else dict.fromkeys([usual, *MESSAGE_LANGUAGES]):
        if any(whole_phrase(group, text, language) for group in ("commands", "replies")):
            return language
    return None


def _counts_for(key: str, language: str) -> bool:
    """Return whether it is a word there. The English dictionary has many abbreviations too."""
    if language == ENGLISH and len(key) <= 2:
        return key in vocabulary().never_a_name or key in vocabulary().jargon
    return is_word(key, language)


def _score(language: str, known: Sequence[str], chances: dict[str, float], usual: str) -> float:
    score = math.log(chances.get(language, 0) + UNHEARD_OF) + USUAL * (language == usual)
    score += KNOWN_WORD * len(known)
    if language == ENGLISH:
        own = [x for x in known if not any(is_word(x, code) for code in MESSAGE_LANGUAGES[1:])]
        score += ENGLISH_GRAMMAR * sum(key in vocabulary().grammar for key in own)
    return score


def _is_unfamiliar(keys: Sequence[str], nearest: str, chance: float) -> bool:
    """Return whether the words are too unlike the `nearest` language that we understand."""
    if nearest == ENGLISH and sum(key in vocabulary().never_a_name for key in keys) * 2 > len(keys):
        return False
    familiar = [is_word(x, nearest) or (len(x) >= LONG and is_typo(x, nearest)) for x in keys]
    share = sum(familiar) / len(keys)
    return (chance >= SURE and share < 1) or (chance >= SURE / 2 and share <= FAMILIAR)


def _is_in_another_script(text: str) -> bool:
    letters = (letter for letter in text if letter.isalpha() and not letter.isascii())
    return sum("LATIN" not in unicodedata.name(letter, "") for letter in letters) >= LEAST_LETTERS
