"""The stance of each sentence on a practice, by the practice's trained model."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise

import numpy as np

from knowledge.analysis.findings import Finding
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import WEIGHTS, Example, LinearModel, shipped
from knowledge.models.tokens import NEGATIONS, negated, ngrams, tokens
from knowledge.taxonomy.practice import Practice, shipped_practices

WORTH_KEEPING = 0.03
STEM = 6  # letters kept of each word
WINDOW = 4  # words on each side of a cue


class Stance(StrEnum):
    """Defined, with examples, in lab/data/practices/README.md."""

    YES = "yes"
    ASIDE = "aside"
    NO = "no"
    PARTIAL_NO = "partial_no"
    OTHER = "other"


def weights_name(practice: Practice) -> str:
    return f"practice-{practice.name}"


def is_trained(practice: Practice) -> bool:
    return (
        practice.name in shipped_practices()
        and (WEIGHTS / f"{weights_name(practice)}.npz").exists()
    )


def candidates(practice: Practice, sentences: Sequence[Sentence]) -> list[int]:
    return [n for n, x in enumerate(sentences) if practice.cue.search(x.in_context.lower())]


def example(practice: Practice, sentence: Sentence, vector: Vectors) -> Example:
    words, lead_in = tokens(sentence.text), tokens(sentence.lead_in)
    plain = lead_in + words
    whole = negated(plain)
    line = " ".join(plain)
    cued = [line.count(" ", 0, match.start()) for match in practice.cue.finditer(line)]
    near = [x for at in cued for x in ngrams(whole[max(0, at - WINDOW) : at + WINDOW + 1], 3)]
    cues = sorted({plain[at][:STEM] for at in cued})
    denied = sorted({whole[at] != plain[at] for at in cued})
    after_not = next((b for a, b in pairwise(plain) if a in NEGATIONS), None)
    shape = [
        f"{sentence.kind} {min(len(words).bit_length(), 7)}",
        f"cue {any(at >= len(lead_in) for at in cued)}, lead-in {bool(lead_in)}",
        f"ends {sentence.text[-1] if sentence.text[-1] in '.:?' else ''}",
        f"{min(len(cues), 3)} cues",
        f"denied {denied}",
        f"denied {denied}, negation {after_not is not None}",
        f"not {after_not}",
        *cues,
        *(f"{cue} denied {denied}" for cue in cues),
    ]
    context = [f"§{x[:STEM]}" for x in tokens(sentence.section)] + [x[:STEM] for x in lead_in]
    phrases = ngrams([word[: STEM + 1] for word in whole[len(lead_in) :]], 2)
    return Example([phrases, near, context, shape, [word[:STEM] for word in plain]], vector)


def findings_of(
    practice: Practice, model: LinearModel, numbers: Sequence[int], examples: Sequence[Example]
) -> list[Finding]:
    found = model.probabilities(examples)
    return [
        Finding(
            practice.name, numbers[row], model.labels[column], round(float(found[row, column]), 3)
        )
        for row, column in np.argwhere(found >= WORTH_KEEPING).tolist()
        if model.labels[column] != Stance.OTHER
    ]


def find_stances(sentences: Sequence[Sentence], vectors: Vectors) -> Iterator[Finding]:
    for practice in filter(is_trained, shipped_practices().values()):
        numbers = candidates(practice, sentences)
        examples = [example(practice, sentences[n], vectors[n]) for n in numbers]
        yield from findings_of(practice, shipped(weights_name(practice)), numbers, examples)
