"""Cut a paragraph into sentences, each short enough to quote."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

LONGEST_QUOTE = 700
STRETCH = 50_000  # characters

# Untrained Punkt ends a sentence at each of these, and training it on policies teaches it false
# abbreviations such as "us" and "gdpr".
ABBREVIATIONS = frozenset({
    "a.k.a", "approx", "art", "arts", "ave", "b.v", "bus", "cal", "cf", "civ", "co", "corp",
    "d.b.a", "d.c", "dept", "dr", "e.g", "e.u", "eg", "et", "etc", "ext", "i.e", "ie", "inc",
    "incl", "l.l.c", "l.p", "lit", "ltd", "mr", "mrs", "ms", "n.a", "n.v", "p.o", "para", "prof",
    "pte", "pty", "rev", "s.a", "s.a.s", "s.r.l", "sec", "seq", "st", "stat", "ste", "u.k", "u.s",
    "u.s.a", "u.s.c", "vs",
})  # fmt: skip
OPENER = re.compile(r"(?<=[a-zA-Z)]\.) (?=(?:We|You|Our|Your|If|This|These|The|However|Please) )")


@cache
def _punkt() -> Any:  # noqa: ANN401  (nltk has no types)
    """Return nltk's sentence splitter, set up with our abbreviations."""
    # Where these are installed, nltk loads them for its other parts: 2 s and 100 MB.
    unwanted = [name for name in ("scipy", "sklearn") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]
    try:
        from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer
    finally:
        for name in unwanted:
            sys.modules.pop(name, None)

    parameters = PunktParameters()
    parameters.abbrev_types = set(ABBREVIATIONS)
    return PunktSentenceTokenizer(parameters)


def _punkt_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield Punkt's spans a stretch at a time: nltk raises TimeoutError after five seconds."""
    start = 0
    while start < len(text):
        end = text.find(". ", start + STRETCH) + 2
        end = end if end > 1 else len(text)
        for left, right in list(_punkt().span_tokenize(text[start:end])):
            yield start + left, start + right
        start = end


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence. A number such as "4.2." stays with its text."""
    start = None
    for left, right in _punkt_spans(text):
        start = left if start is None else start
        for gap in OPENER.finditer(text, left, right):  # an abbreviation may end a sentence too
            if gap.start() - start > 3:
                yield start, gap.start()
                start = gap.end()
        if right == len(text) or not re.fullmatch(
            r"\(?([\d.]+|[a-zA-Z]|[ivxIVX]+)\)?\.", text[start:right]
        ):
            yield start, right
            start = None


def quotable_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the sentence's span or, if it is too long to quote, pieces cut at its best breaks."""
    while end - start > LONGEST_QUOTE:
        limit = start + LONGEST_QUOTE
        breaks = (text.rfind(mark, start + LONGEST_QUOTE // 3, limit) for mark in ("; ", ", ", " "))
        cut = next((position + 1 for position in breaks if position >= 0), limit)
        yield start, cut - 1 if text[cut - 1] == " " else cut
        start = cut + 1 if text[cut] == " " else cut
    yield start, end
