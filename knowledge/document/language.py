"""Which language a text is in, by its commonest words or its script."""

import re

ENGLISH = "en"
UNKNOWN = "und"  # BCP 47's code for undetermined
# For each language's code, a pattern for its commonest words or letters.
WORDS = {
    "de": "der|die|und|wir|sie|ihre|von|nicht",
    "es": "el|los|las|y|sus|datos|usted",
    "fr": "le|les|des|et|vous|nous|vos|données",
    "it": "il|di|che|dei|della|dati|per",
    "nl": "het|een|van|uw|wij|voor|gegevens",
    "pl": "w|się|oraz|jest|przez|danych",
    "pt": "os|não|você|seus|dados|uma|em",
    "sv": "och|att|för|är|av|inte",
}
SCRIPTS = {
    "ja": "[\u3040-\u30ff]",
    "ko": "[\uac00-\ud7af]",
    "zh": "[的们您們这這]",
    "ru": "[ыэ]",
}
LANGUAGES = {code: rf"\b(?:{words})\b" for code, words in WORDS.items()} | SCRIPTS
COMMON_ENGLISH = frozenset({
    "the", "and", "of", "to", "you", "your", "we", "our", "that", "with", "for", "or", "are", "not",
    "this", "it",
})  # fmt: skip
SHORTEST = 200  # characters; less tells nothing, and counts as English


def language_of(text: str) -> str:
    """Return the text's language as a BCP 47 code. A bilingual text with English is English."""
    text = text.casefold()
    common = sum(word in COMMON_ENGLISH for word in text.split())
    if len(text) < SHORTEST or common > len(text) / 80:  # English has one in about 25 characters
        return ENGLISH
    counts = {code: len(re.findall(pattern, text[:20_000])) for code, pattern in LANGUAGES.items()}
    best = max(counts, key=lambda code: counts[code])
    return best if counts[best] > len(text[:20_000]) / 150 else UNKNOWN
