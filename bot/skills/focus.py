"""The group of people, or kind of data, that a question on selling or sharing singles out."""

import re

FOCUSES = {
    name: re.compile(rf"(?i)\b(?:{pattern})")
    for name, pattern in {
        "children": r"child|kids?\b|minors?\b|teen|sons?\b|daughter|student|pupil"
        r"|under (the age|1[368]\b)|1[368] years|year[- ]old",
        "health data": r"health|medical|genetic|dna\b|fitness|pregnan",
        "biometric data": r"biometric|faces?\b|facial|fingerprint|voice",
        "location": r"(geo)?location|gps\b|whereabouts",
        "phone numbers": r"(tele)?phone n|mobile (n|info)|my number|sms\b",
        "email addresses": r"e-?mail",
        "sensitive data": r"sensitive",
        "California": r"californi|ccpa\b",
        "Europe": r"europe|eu\b|eea\b",
    }.items()
}


def focus_of(question: str) -> tuple[str, re.Pattern[str]] | None:
    """Its name, and a pattern that finds it in a policy too."""
    return next(((name, x) for name, x in FOCUSES.items() if x.search(question)), None)
