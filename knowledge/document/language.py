"""Which language a text is in, by its commonest words or its script."""

import re

ENGLISH = "en"
UNKNOWN = "und"  # BCP 47's code for undetermined
# code: (name, a pattern for its commonest words or letters)
WORDS = {
    "de": ("German", "der|die|und|wir|sie|ihre|von|nicht"),
    "es": ("Spanish", "el|los|las|y|sus|datos|usted"),
    "fr": ("French", "le|les|des|et|vous|nous|vos|données"),
    "it": ("Italian", "il|di|che|dei|della|dati|per"),
    "nl": ("Dutch", "het|een|van|uw|wij|voor|gegevens"),
    "pl": ("Polish", "w|się|oraz|jest|przez|danych"),
    "pt": ("Portuguese", "os|não|você|seus|dados|uma|em"),
    "sv": ("Swedish", "och|att|för|är|av|inte"),
}
SCRIPTS = {
    "ja": ("Japanese", "[\u3040-\u30ff]"),
    "ko": ("Korean", "[\uac00-\ud7af]"),
    "zh": ("Chinese", "[的们您們这這]"),
    "ru": ("Russian", "[ыэ]"),
}
LANGUAGES = {code: (name, rf"\b(?:{words})\b") for code, (name, words) in WORDS.items()} | SCRIPTS
COMMON_ENGLISH = frozenset({
    "the", "and", "of", "to", "you", "your", "we", "our", "that", "with", "for", "or", "are", "not",
    "this", "it",
})  # fmt: skip
SHORTEST = 200  # characters; less tells nothing, and counts as English


def language_of(text: str) -> str:
    """A BCP 47 code. A text that is English in good part, as a bilingual one is, is English."""
    text = text.casefold()
    common = sum(word in COMMON_ENGLISH for word in text.split())
    if len(text) < SHORTEST or common > len(text) / 80:  # English has one in about 25 characters
        return ENGLISH
    counts = {code: len(re.findall(x, text[:20_000])) for code, (_, x) in LANGUAGES.items()}
    best = max(counts, key=lambda code: counts[code])
    return best if counts[best] > len(text[:20_000]) / 150 else UNKNOWN
