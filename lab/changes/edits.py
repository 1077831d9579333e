"""Measure whether model-written edits are found to matter, and to be for better or worse."""

from knowledge.changes.comparing import compare_sentences
from knowledge.changes.results import Effect
from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Sentence, sentences_of
from lab import corpora
from lab.vectors import encode

SAME = "same"
AROUND = "# Privacy policy\n\nThank you for visiting.\n\n{}\n\nThat is all.\n"


def as_policy(text: str) -> list[Sentence]:
    markdown = AROUND.format("" if text == "-" else text.replace("~", "\n"))
    return sentences_of(parse(markdown.encode(), Format.MARKDOWN))


def evaluate() -> dict[str, float]:
    """Return figures on every third edit. The rules were set on the others."""
    cases = [
        (label, compare_sentences(as_policy(old), as_policy(new), encode))
        for label, old, new in corpora.table("changes/edits.tsv")[2::3]
    ]
    harmless = [found.material for label, found in cases if label == SAME]
    material = [(label, found) for label, found in cases if label != SAME]
    effects = [(label, found.changes[0].effect) for label, found in material if found.material]
    return {
        "edits_caught": len(effects) / len(material),
        "edits_false_alarms": sum(harmless) / len(harmless),
        "edits_direction": sum(label == effect for label, effect in effects) / len(effects),
        "edits_opposite": sum({a, b} == {Effect.BETTER, Effect.WORSE} for a, b in effects)
        / len(effects),
    }
