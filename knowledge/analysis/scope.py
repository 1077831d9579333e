"""What a policy says of itself: its name, its date, and the region that it limits itself to."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from knowledge.document.sentences import Kind, Sentence

OPENING, CLOSING = 30, 15  # sentences
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?P<month>{'|'.join(MONTHS)})[a-z]*\.?"
DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
YEAR = r"(?P<year>(?:19|20)\d\d)"
DATES = [
    re.compile(rf"(?i)\b{pattern}\b")
    for pattern in (
        rf"{MONTH} {DAY},? ?{YEAR}",
        rf"{DAY}\.?[ -](?:of )?{MONTH},?[ -]{YEAR}",
        rf"{YEAR}[-/.](?P<month>\d\d?)[-/.]{DAY}",
        rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{YEAR}",
    )
]
DATED = re.compile(
    r"(?i)\b(effective|updated?|revised|revision|modified|in (effect|force)|dated?)\b"
)
NAME = re.compile(r"(?i)(privacy|data protection|data)\b.{0,15}\b(policy|notice|statement)")
REGIONS = {
    "US": r"United States|\bU\.?S\.?A?\b",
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
)
WIDENS = re.compile(r"(?i)\b(outside|not|except|also|including|additional|supplement|other than)")


def name_of(title: str, sentences: Sequence[Sentence]) -> str:
    """The policy's own title, which names the product where it covers only one."""
    headings = [s.text for n, s in enumerate(sentences[:8]) if s.kind is Kind.HEADING or n == 0]
    named = (text for text in [*headings, title] if NAME.search(text) and len(text) <= 70)
    return next((text for text in named if not text.endswith((".", "?", ":"))), "")


def effective_date(sentences: Sequence[Sentence]) -> date | None:
    """None also where the date is ambiguous, as 01/02/2026 is."""
    ends = [*sentences[:OPENING], *sentences[OPENING:][-CLOSING:]]
    for number, sentence in enumerate(ends):
        text = sentence.text
        if len(text) < 25 and number:  # the date may stand alone under its label
            text = f"{ends[number - 1].text[-40:]} {text}"
        if cue := DATED.search(text):
            found = (pattern.search(text[cue.end() :][:60]) for pattern in DATES)
            if match := min(filter(None, found), key=lambda x: x.start(), default=None):
                return _date(match.groupdict())
    return None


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
    limits = (s.text for s in sentences[:OPENING] if LIMITS.search(s.text))
    for text in [name, *limits]:
        regions = [region for region, pattern in REGIONS.items() if re.search(pattern, text)]
        if regions and not WIDENS.search(text):
            return ", ".join(regions)
    return None
