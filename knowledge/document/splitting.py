"""Cut a paragraph into sentences, each short enough to quote."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import table, text_pattern

LONGEST_QUOTE = 700
STRETCH = 50_000  # characters


@cache
def _punkt(language: str) -> Any:  # noqa: ANN401  (nltk has no types)
    """Return nltk's sentence splitter, set up with a language's abbreviations."""
    # Where these are installed, nltk loads them for its other parts: 2 s and 100 MB.
    unwanted = [name for name in ("scipy", "sklearn") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]
    try:
        from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer
    finally:
        for name in unwanted:
            sys.modules.pop(name, None)

    parameters = PunktParameters()
    parameters.abbrev_types = set(table(language, "text")["abbreviations"].split())
    return PunktSentenceTokenizer(parameters)


def _punkt_spans(text: str, language: str) -> Iterator[tuple[int, int]]:
    """Yield Punkt's spans a stretch at a time: nltk raises TimeoutError after five seconds."""
    start = 0
    while start < len(text):
        end = text.find(". ", start + STRETCH) + 2
        end = end if end > 1 else len(text)
        for left, right in list(_punkt(language).span_tokenize(text[start:end])):
            yield start + left, start + right
        start = end


@cache
def _gap_before_opener(language: str) -> re.Pattern[str]:
    return re.compile(rf"(?<=[a-zA-Z)]\.) (?={text_pattern(language, 'opener').pattern} )")


def sentence_spans(text: str, language: str = ENGLISH) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence. A number such as "4.2." stays with its text."""
    start = None
    for left, right in _punkt_spans(text, language):
        start = left if start is None else start
        # An abbreviation may end a sentence too.
        for gap in _gap_before_opener(language).finditer(text, left, right):
            if gap.start() - start > 3:
                yield start, gap.start()
                start = gap.end()
        if text_pattern(language, "ordinal").match(text, right):
            continue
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
