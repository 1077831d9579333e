"""Find the sentences that have a topic's or a concept's keywords.

Cues are a list of patterns, each matched from the start of a word in lower-case text without
punctuation. A last space ends the word. The first pattern must be in the sentence itself, and each
of the others in it, its lead-in or its section's title. A sentence ends with the name of each of
the DETAILS that it holds, such as `<email>`.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from knowledge.document.sentences import Sentence
from knowledge.models.tokens import tokens

STREET = "Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Drive|Way|Lane|Square|Place|Parkway|Quay"
DETAILS = {
    "<email>": re.compile(r"\w(@|\s?[\[(]at[\])]\s?)[\w-]+\.\w|mailto:|\[email.protected"),
    "<link>": re.compile(r"https?:|\bwww\."),
    "<company>": re.compile(
        r"[A-Z]\S*,? (Inc|LLC|L\.?L\.?P|Ltd|Limited|GmbH|Corp(oration)?|[Pp]lc|PLC|PBC|Foundation"
        r"|[BN]\.?V|S\.?A\.?S?|S\.?[àa]\.? ?r\.?l|S\.?p\.?A|A[BGS]|SE|Oy|ApS)\b"
    ),
    "<phone>": re.compile(r"\+\d[\d ().-]{7,}\d|\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b|\btel:"),
    "<postal>": re.compile(
        rf"\b\d{{1,5}},? ([A-Z][\w.]* ){{1,4}}({STREET})\b"
        r"|\bP\.? ?O\.? Box|\b[A-Z]{2},? \d{5}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"
        r"|\d, (\w{1,2}-)?\d{4,5} ([A-Z]{2} )?[A-Z][a-z]"
        # A town with its district's number: after a street, or before a country or a postcode.
        rf"|\b({STREET})[,;]? [A-Z][a-z]+ \d\d?\b"
        r"|\b[A-Z][a-z]+ \d\d?[,;] ([A-Z][a-z]+ *$|[A-Z]\d\d [A-Z\d]{4}\b)"
    ),
}


class Cues:
    """A policy's sentences, ready to be searched."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        lines = [_line(sentence.text) + _details(sentence) for sentence in sentences]
        contexts = {text for sentence in sentences for text in (sentence.lead_in, sentence.section)}
        around = {text: _line(text) for text in contexts}
        self._in_context = [
            f"{around[sentence.section]}\n{around[sentence.lead_in]}\n{line}"
            for sentence, line in zip(sentences, lines, strict=True)
        ]
        self._text = "\n".join(lines)
        self._ends = list(accumulate(len(line) + 1 for line in lines))
        self._found: dict[str, list[int]] = {}

    def sentences_with(self, cues: Sequence[str]) -> list[int]:
        """Return the numbers of the sentences that match all the cues, in order."""
        first, *others = cues
        if first not in self._found:
            hits = _pattern(first).finditer(self._text)
            self._found[first] = sorted({bisect(self._ends, hit.start()) for hit in hits})
        found = self._found[first]
        for pattern in map(_pattern, others):
            found = [number for number in found if pattern.search(self._in_context[number])]
        return found


@cache
def _pattern(cue: str) -> re.Pattern[str]:
    return re.compile(f" (?:{cue})")  # a fixed first character makes the scan several times faster


def _line(text: str) -> str:
    return f" {' '.join(tokens(text))} "


def _details(sentence: Sentence) -> str:
    """Return the names of the DETAILS that the sentence or its links hold."""
    schemes = (
        href[:7] if href.startswith(("mailto:", "tel:")) else "http:" for _, href in sentence.links
    )
    text = " ".join([sentence.text, *schemes])
    return "".join(f"{name} " for name, pattern in DETAILS.items() if pattern.search(text))
