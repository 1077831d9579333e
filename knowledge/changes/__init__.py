"""Two versions of a document, to what changed in meaning. docs/changes.md has the method."""

from knowledge.changes.comparing import compare, compare_sentences
from knowledge.changes.results import Change, Comparison, Effect, Excerpt, Phrase, Shift

__all__ = [
    "Change",
    "Comparison",
    "Effect",
    "Excerpt",
    "Phrase",
    "Shift",
    "compare",
    "compare_sentences",
]
