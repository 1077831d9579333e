"""A question's form and the age that it gives, by the patterns of its language."""

import re

from knowledge.verdicts.verdict import OPT_OUT, Form
from nlu.languages.phrases import patterns, phrases_in, unaccented, words_for

PLAIN_FORMS: tuple[Form, ...] = ("date", "for_a_child")
# "How" and "where" ask for steps only on these, and not in "does it know where I live?".
THINGS_TO_DO = ("deletion", "access", "contact", OPT_OUT)


def form_of(text: str, topic: str, language: str) -> Form:
    """Return "yes_no" only where a yes would mean that the topic's practice happens.

    That takes a question in the topic's plain words alone, as any other might turn it round.
    """
    found = phrases_in("forms", text, language)
    if plain := next((form for form in PLAIN_FORMS if form in found), None):
        return plain
    if "how_to" in found and topic in THINGS_TO_DO:
        return "how_to"
    if "yes_no" not in found or topic not in phrases_in("affirming", text, language):
        return ""
    allowed = [patterns("plain", language)[name] for name in ("any", topic)]
    words = re.findall(r"\w+", unaccented(text))
    return "yes_no" if all(any(x.fullmatch(word) for x in allowed) for word in words) else ""


def age_in(text: str, language: str) -> int | None:
    """Return the age that the text gives, in digits or in words, or the youngest of several."""
    numbers = unaccented(words_for("numbers", language)).split()
    digits = {word: str(number) for number, word in enumerate(numbers, 1)}
    longest_first = "|".join(sorted(filter(str.isalpha, numbers), key=len, reverse=True))
    plain = re.sub(rf"\b(?:{longest_first})", lambda x: digits[x[0]], unaccented(text).lower())
    found = patterns("ages", language)["age"].finditer(plain)
    return min((int(match[match.lastindex or 0]) for match in found), default=None)
