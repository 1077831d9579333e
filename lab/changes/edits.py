"""Materiality and direction, on model-written edits to a policy."""

from collections.abc import Iterator

from knowledge.changes import Comparison, Effect, compare_sentences
from knowledge.document.formats import Format, parse
from knowledge.document.sentences import Sentence, sentences_of
from lab import corpora
from lab.vectors import encode

SAME = "same"
AROUND = "# Privacy policy\n\nThank you for visiting.\n\n{}\n\nThat is all.\n"


def judged(held_out: bool) -> Iterator[tuple[str, Comparison]]:
    for number, (label, old, new) in enumerate(corpora.table("changes/edits.tsv")):
        if (number % 3 == 2) == held_out:
            yield label, compare_sentences(_read(old), _read(new), encode)


def _read(text: str) -> list[Sentence]:
    markdown = AROUND.format("" if text == "-" else text.replace("~", "\n"))
    return sentences_of(parse(markdown.encode(), Format.MARKDOWN))


def evaluate() -> dict[str, float]:
    cases = list(judged(held_out=True))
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
