"""What a policy says of itself: its name, its date, and the region that it limits itself to."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cache, partial

from knowledge.document.sentences import Kind, Sentence
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import table, text_pattern

OPENING, CLOSING = 30, 15  # how many sentences make a policy's start, and its end
BYLINE = 6  # sentences; a date alone among these needs no label
LONGEST_NAME = 70
DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er)?"
YEAR = r"(?P<year>(?:19|20)\d\d)"
DATES = (
    rf"{{month}} {DAY},? ?{YEAR}",
    rf"{DAY}\.?[ -](?:of )?{{month}},?[ -]{YEAR}",
    rf"{YEAR}[-/.](?P<month>\d\d?)[-/.]{DAY}",
    rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{YEAR}",
)
FIRST_EDITION = re.compile(r"(?i)\b(original|first|initial)(ly)? (effective|in effect|published)")
TO_COME = re.compile(r"(?i)(a new|an upcoming|(the )?next)\b")  # another edition, with its own date
ONLY_A_MONTH = rf"(?i)\W*(?:(?:in|on|as of|date)\W+)?(?:{{month}},? )?{YEAR}\b"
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
    r"|\bthis (\w+ ){0,2}(policy|notice|statement) (describes|explains|sets out|covers)\b.*"
    r"\b(data|information) (of|about|from) (\S+ ){0,3}(residents|(living|located|residing) in)"
)
WIDENS = re.compile(r"(?i)\b(outside|not\b|except|also|including|additional|supplement|other than)")


def name_of(title: str, sentences: Sequence[Sentence], language: str = ENGLISH) -> str:
    """Return the policy's own title, or "". It names the product where it covers only one."""
    headings = [
        sentence.text
        for number, sentence in enumerate(sentences[:8])
        if sentence.kind is Kind.HEADING or number == 0
    ]
    parts = (part.strip() for text in [*headings, title] for part in text.split("|"))
    name, not_a_name = text_pattern(language, "name"), text_pattern(language, "not_a_name")
    named = (text for text in parts if name.search(text) and len(text) <= LONGEST_NAME)
    return next((text for text in named if not not_a_name.search(text)), "")


def effective_date(sentences: Sequence[Sentence], language: str = ENGLISH) -> date | None:
    """Return the date on which the policy took effect or last changed, whichever is later.

    Return None if it gives none, names only a month, or is ambiguous, as 01/02/2026 is in English.
    """
    texts = ["" if TO_COME.match(sentence.text) else sentence.text for sentence in sentences]
    every, first_date = range(len(texts)), partial(_first_date, language=language)
    dated, last_changed = text_pattern(language, "dated"), text_pattern(language, "last_changed")
    opening = list(_labelled(texts, every[:OPENING], dated))
    changes = list(_labelled(texts, every[OPENING:], last_changed))
    byline = " ".join(text for text in texts[:BYLINE] if len(text) < 30)
    # A policy's end comes last, because it often lists the earlier versions.
    closing = _labelled(texts, every[OPENING:][-CLOSING:], dated)
    later = list(filter(None, map(first_date, [*changes, *closing])))[:1]
    found = list(filter(None, map(first_date, opening)))
    if any(FIRST_EDITION.search(text) for text in texts[:OPENING]):
        found += later
    found = found or list(filter(None, [first_date(byline)])) or later
    if not found:
        return None
    year = max(int(match["year"]) for match in found)
    # "Last updated in March 2025" has no day, but it outdates a day in 2019.
    vague = filter(None, (_with_months(ONLY_A_MONTH, language).match(text) for text in opening))
    if any(int(match["year"]) > year for match in vague):
        return None
    days = [_date(match.groupdict(), language) for match in found if int(match["year"]) == year]
    return max(filter(None, days), default=None)


def _labelled(texts: list[str], numbers: range, label: re.Pattern[str]) -> Iterator[str]:
    """Yield the words after each `label` in the texts with these numbers."""
    for number in numbers:
        text = texts[number]
        if len(text) < 25 and number:  # the date may stand alone under its label
            text = f"{texts[number - 1][-40:]} {text}"
        yield from (text[cue.end() :][:60] for cue in label.finditer(text))


@cache
def _with_months(pattern: str, language: str) -> re.Pattern[str]:
    starts = "|".join(table(language, "text")["months"].split())
    return re.compile(pattern.replace("{month}", rf"(?P<month>{starts})[^\W\d]*\.?"))


def _first_date(text: str, language: str) -> re.Match[str] | None:
    patterns = (_with_months(rf"(?i)\b{pattern}(?!\d)", language) for pattern in DATES)
    found = filter(None, (pattern.search(text) for pattern in patterns))
    return min(found, key=lambda match: match.start(), default=None)


def _date(parts: dict[str, str], language: str) -> date | None:
    own = table(language, "text")
    if "first" in parts and own["day_first"] and int(parts["second"]) <= 12:
        day, month = int(parts["first"]), int(parts["second"])
    elif "first" in parts:
        month, day = sorted((int(parts["first"]), int(parts["second"])))
        if day <= 12 and day != month:
            return None
    else:
        name, day = parts["month"].lower(), int(parts["day"])
        numbers = {
            x: n for n, names in enumerate(own["months"].split(), 1) for x in names.split("|")
        }
        month = int(name) if name.isdigit() else numbers.get(name, 0)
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
