"""What a policy says of itself: its name, its date, and the region that it limits itself to."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date

from knowledge.document.sentences import Kind, Sentence

OPENING, CLOSING = 30, 15  # how many sentences make a policy's start, and its end
BYLINE = 6  # sentences; a date alone among these needs no label
LONGEST_NAME = 70
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?P<month>{'|'.join(MONTHS)})[a-z]*\.?"
DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
YEAR = r"(?P<year>(?:19|20)\d\d)"
DATES = [
    re.compile(rf"(?i)\b{pattern}(?!\d)")
    for pattern in (
        rf"{MONTH} {DAY},? ?{YEAR}",
        rf"{DAY}\.?[ -](?:of )?{MONTH},?[ -]{YEAR}",
        rf"{YEAR}[-/.](?P<month>\d\d?)[-/.]{DAY}",
        rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{YEAR}",
    )
]
DATED = re.compile(
    r"(?i)\b(effective|updated?|revised|revision|modified|in (effect|force)|dated?)\b"
    r"(?! (before|until))"
)
LAST_CHANGED = re.compile(r"(?i)\blast (updated?|revised|modified)|^effective( date| as of|:)")
NAME = re.compile(r"(?i)\b(privacy|data)\b.{0,15}\b(policy|notice|statement|supplement)\b")
# A sentence, a numbered section, or a menu whose labels ran together.
NOT_A_NAME = re.compile(
    r"[.?:!]$|^\W*\d+[.)]|(?i:^(welcome|about|how|what|why|this)\b)|[a-z]Privacy"
)
REGIONS = {
    "US": r"United States|\bU\.?S\.?A?\b(?!\.?C\b|\.?,? (LL|Inc))",
    "California": r"California",
    "Canada": r"Canad(a|ian)",
    "Europe": r"Europe|\bEEA\b|\bEU\b",
    "UK": r"United Kingdom|\bU\.?K\b",
    "Australia": r"Australia",
    "India": r"\bIndia\b",
}
LIMITS = re.compile(
    r"(?i)\bthis (\w+ ){0,2}(policy|notice|statement)\b[^.]{0,40}"
    r"\b(applies|is intended|is for|covers)( only| solely)? (to|for|if)\b[^.]{0,80}?"
    r"\b(residents?|resid(e|ing)|liv(e|ing)|located|based|users in)\b"
    r"|\bthis (\w+ ){0,2}(policy|notice|statement)\b.*\bintended for [\w. ]{2,20} (users|residents)"
)
WIDENS = re.compile(r"(?i)\b(outside|not\b|except|also|including|additional|supplement|other than)")


def name_of(title: str, sentences: Sequence[Sentence]) -> str:
    """Return the policy's own title, or "". It names the product where it covers only one."""
    headings = [
        sentence.text
        for number, sentence in enumerate(sentences[:8])
        if sentence.kind is Kind.HEADING or number == 0
    ]
    parts = (part.strip() for text in [*headings, title] for part in text.split("|"))
    named = (text for text in parts if NAME.search(text) and len(text) <= LONGEST_NAME)
    return next((text for text in named if not NOT_A_NAME.search(text)), "")


def effective_date(sentences: Sequence[Sentence]) -> date | None:
    """Return the date on which the policy took effect or last changed.

    Return None if it gives none, names only a month, or is ambiguous, as 01/02/2026 is.
    """
    matches = (
        _first_date(text) for text in _dated_texts([sentence.text for sentence in sentences])
    )
    match = next(filter(None, matches), None)
    return _date(match.groupdict()) if match else None


def _dated_texts(texts: list[str]) -> Iterator[str]:
    """Yield the texts that may hold the date, likeliest first.

    A policy's end comes last, because it often lists the earlier versions.
    """

    def labelled(numbers: range, label: re.Pattern[str]) -> Iterator[str]:
        for number in numbers:
            text = texts[number]
            if len(text) < 25 and number:  # the date may stand alone under its label
                text = f"{texts[number - 1][-40:]} {text}"
            yield from (text[cue.end() :][:60] for cue in label.finditer(text))

    every = range(len(texts))
    yield from labelled(every[:OPENING], DATED)
    yield " ".join(text for text in texts[:BYLINE] if len(text) < 30)
    yield from labelled(every[OPENING:], LAST_CHANGED)
    yield from labelled(every[OPENING:][-CLOSING:], DATED)


def _first_date(text: str) -> re.Match[str] | None:
    found = filter(None, (pattern.search(text) for pattern in DATES))
    return min(found, key=lambda match: match.start(), default=None)


def _date(parts: dict[str, str]) -> date | None:
    if "first" in parts:
        month, day = sorted((int(parts["first"]), int(parts["second"])))
        if day <= 12 and day != month:
            return None
    else:
        name, day = parts["month"].lower(), int(parts["day"])
        month = int(name) if name.isdigit() else MONTHS.index(name) + 1
    with suppress(ValueError):
        return date(int(parts["year"]), month, day)
    return None


def region_of(name: str, sentences: Sequence[Sentence]) -> str | None:
    """Return the regions that the policy limits itself to, as in "US, Canada", or None."""
    limits = (sentence.text for sentence in sentences[:OPENING] if LIMITS.search(sentence.text))
    for text in [name, *limits]:
        regions = [region for region, pattern in REGIONS.items() if re.search(pattern, text)]
        if regions and not WIDENS.search(text):
            return ", ".join(regions)
    return None
