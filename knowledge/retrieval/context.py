"""A passage as the reader sees it: with as much of its surroundings as its meaning depends on."""

import re

from knowledge.document.sentences import Kind, Sentence
from knowledge.models.cross_encoder import keeping_negations
from knowledge.policy import Passage, Policy

LONGEST_HEADING = 8  # words
LONGEST_NEIGHBOUR = 36  # words
LONGEST_CELL = 14  # words
POINTS_BACK = re.compile(
    r"(?i)(it|they|these|those|such|that|otherwise|instead|however|but|after that|if so"
    r"|in (this|that|these|those|such)|for (example|instance)|this(?! (privacy|policy|notice)))\b"
)
MAKES_EXCEPTION = re.compile(r"(?i)(however|but|except|unless|that said|the (only )?exceptions?)\b")
NUMBERING = re.compile(r"^(\d+(\.\d+)*[.)]?|[A-Za-z][.)]|[IVX]+[.)])\s+")


def in_context(policy: Policy, passage: Passage) -> str:
    """Return the passage after its heading and its lead-in, row or the sentence it points back to.

    A sentence that makes an exception to it follows it.
    """
    sentence = passage.sentence
    before, after = (_neighbour(policy, passage, step) for step in (-1, 1))
    parts = []
    if sentence.section and sentence.section != sentence.lead_in:
        heading = NUMBERING.sub("", sentence.section).split()[:LONGEST_HEADING]
        parts.append(" ".join(heading).rstrip(":.").capitalize() + ":")
    if sentence.kind is Kind.CELL:
        parts.append(_row_before(sentence))
    elif sentence.lead_in:
        parts.append(_shortened(sentence.lead_in, LONGEST_NEIGHBOUR))
    elif before and POINTS_BACK.match(sentence.text):
        parts.append(_shortened(before.text, LONGEST_NEIGHBOUR))
    parts.append(sentence.text)
    if after and MAKES_EXCEPTION.match(after.text):
        parts.append(_shortened(after.text, LONGEST_NEIGHBOUR))
    return " ".join(filter(None, parts))


def _neighbour(policy: Policy, passage: Passage, step: int) -> Sentence | None:
    number = passage.number + step
    if not 0 <= number < len(policy.passages):
        return None
    other = policy.passages[number]
    same_paragraph = (other.url, other.sentence.segment) == (passage.url, passage.sentence.segment)
    return other.sentence if same_paragraph and other.sentence.kind is not Kind.HEADING else None


def _row_before(sentence: Sentence) -> str:
    """Return the row's first two cells, which say what it is about, and this cell's header."""
    cells = sentence.row.text.split(" | ")[:-1] if sentence.row else []
    parts = [f"{_shortened(cell, LONGEST_CELL)} |" for cell in cells[:2]]
    if sentence.lead_in and sentence.lead_in not in cells:
        parts.append(_shortened(sentence.lead_in, LONGEST_NEIGHBOUR).rstrip(":") + ":")
    return " ".join(parts)


def _shortened(text: str, longest: int) -> str:
    return " ".join(keeping_negations(text.split(), longest))
