"""A question's form and the age that it gives, by the patterns of its language."""

import re

from knowledge.verdicts.verdict import Form
from nlu.languages.phrases import patterns, phrases_in, unaccented, words_for

PLAIN_FORMS: tuple[Form, ...] = ("date", "for_a_child", "how_to")


def form_of(text: str, topic: str, language: str) -> Form:
    """Return "yes_no" only where a yes would mean that the topic's practice happens.

    That takes the topic's own words in a plain question, with nothing that could turn it round.
    """
    found = phrases_in("forms", text, language)
    if plain := next((form for form in PLAIN_FORMS if form in found), None):
        return plain
    is_one_sentence = not re.search(r"[.!?;:]\s+\W*\w", text)
    is_plain = is_one_sentence and "yes_no" in found and "turned_round" not in found
    return "yes_no" if is_plain and topic in phrases_in("affirming", text, language) else ""


def age_in(text: str, language: str) -> int | None:
    """Return the age that the text gives, in digits or in words, or the youngest of several."""
    numbers = unaccented(words_for("numbers", language)).split()
    digits = {word: str(number) for number, word in enumerate(numbers, 1)}
    longest_first = "|".join(sorted(filter(str.isalpha, numbers), key=len, reverse=True))
    plain = re.sub(rf"\b(?:{longest_first})", lambda x: digits[x[0]], unaccented(text).lower())
    found = patterns("ages", language)["age"].finditer(plain)
    return min((int(match[match.lastindex or 0]) for match in found), default=None)
