"""Finds a person's age in a message, in digits or in words."""

import re

NUMBER_WORDS = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
    "twenty",
]  # fmt: skip
_NUMBER = rf"(?<![\w.$£€])(?:\d\d?(?![.,]?\d)|(?:{'|'.join(NUMBER_WORDS)})(?![a-z]))"
_YEARS_OLD = r"[ -]?(?:(?:years?|yrs?|y)[ -]?olds?|y[./]?os?|years of age)\b"
_BEFORE = (
    r"(?:\b(?:i['’]?m|s?he['’]?s|\w+['’]s|they['’]re|am|is|are|at|age[ds]?|turn(?:s|ed|ing)?"
    r"|(?:child|kid|boy|girl) of) (?:only |just |now |still )?|\(|, )"
)
_MEASURE = r"(?:%|(?:hours?|days?|weeks?|months?|years?|yrs?|percent|of|factor|way|time)\b)"
_AGE = re.compile(
    rf"(?P<old>{_NUMBER}){_YEARS_OLD}"
    rf"|{_BEFORE}(?P<bare>{_NUMBER})(?!\w|[ -]?{_MEASURE})"
    rf"|\b(?:i['’]?m|am|is|has|have) (?P<years>{_NUMBER}) (?:years?|yrs?)\b",
    re.IGNORECASE,
)


def age_in(text: str) -> int | None:
    """Return the age that the text gives, or the youngest of several. "Under 13" is no age."""
    typed = [match[match.lastgroup or 0].lower() for match in _AGE.finditer(text)]
    return min((int(x) if x.isdigit() else NUMBER_WORDS.index(x) + 1 for x in typed), default=None)


def without_ages(text: str) -> str:
    """Return the text with one number for every age, so that a classifier learns them as one."""
    return _AGE.sub(lambda match: match[0].replace(match[match.lastgroup or 0], "99", 1), text)
