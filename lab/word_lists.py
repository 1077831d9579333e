"""`python -m lab.word_lists` rebuilds words.txt for each language of messages but English.

A word is listed if it is frequent and a dictionary has it, which keeps names out, or if one of
our own messages uses it.
"""

import math
import re
import textwrap

from spellchecker import SpellChecker
from wordfreq import get_frequency_dict, top_n_list

from lab.messages import written
from nlu.languages.en.vocabulary import key_of
from nlu.languages.phrases import FOLDER, MESSAGE_LANGUAGES

FREQUENT, COMMON, COMMONEST = 40_000, 3000, 300  # words
SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
RAREST = 1e-8  # a frequency
BORROWED = 0.5  # a word that is this much commoner in English, in powers of ten, is English
# The Spanish dictionary has only each word's base form.
INFLECTION = re.compile(
    r"(e?s|as?|(?:[aei]r)?(?:[oae]|[ae]s|[ae]n|[aei]mos|[ae]is|ia[sn]?|aba[sn]?|io|[ai]e?ron"
    r"|[ai]d[oa]s?|ando|iendo|)(?:me|te|se|nos|l[oae]s?){0,2})"
)


def words_of(language: str) -> set[str]:
    dictionary = {key_of(word) for word in SpellChecker(language).word_frequency}
    words, own, english = set(), get_frequency_dict(language), get_frequency_dict("en")
    for rank, word in enumerate(top_n_list(language, FREQUENT)):
        if not word.isalpha() or (len(word) <= 2 and rank > COMMONEST):
            continue
        lead = math.log10(own[word] / english.get(word, RAREST))
        key = key_of(word)
        listed = key in dictionary or (language == "es" and _is_inflected(key, dictionary))
        if (listed and lead > -BORROWED) or (rank < COMMON and lead > 1):
            words.add(word)
    typed = " ".join(x.text.replace("{site}", "") for x in written(language, "train"))
    words.update(re.findall(r"[^\W\d_]+", typed.lower()))
    return {key_of(form) for word in words for form in (word, word.translate(SPELT_OUT))}


def _is_inflected(key: str, dictionary: set[str]) -> bool:
    stems = (key[:cut] for cut in range(3, len(key)) if INFLECTION.fullmatch(key[cut:]))
    return any(stem + end in dictionary for stem in stems for end in ("", "o", "ar", "er", "ir"))


if __name__ == "__main__":
    for code in MESSAGE_LANGUAGES[1:]:
        lines = textwrap.wrap(" ".join(sorted(words_of(code))), 100)
        (FOLDER / code / "words.txt").write_text("\n".join([*lines, ""]), "utf-8")
