"""The stance of each sentence on a practice, by the practice's trained model."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

import numpy as np

from knowledge.analysis.findings import Finding
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import WEIGHTS, Example, LinearModel, shipped
from knowledge.models.terms import negated, ngrams, tokens
from knowledge.taxonomy.practice import Practice, shipped_practices

WORTH_KEEPING = 0.03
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
    whole = negated(lead_in + words)
    near = []
    for number, word in enumerate(whole):
        if practice.cue.match(" ".join([word.removeprefix("¬"), *whole[number + 1 : number + 2]])):
            near += ngrams(whole[max(0, number - WINDOW) : number + WINDOW + 1], 3)
    in_text = bool(practice.cue.search(sentence.text.lower()))
    shape = [
        f"{sentence.kind} {min(len(words).bit_length(), 7)}",
        f"cue {in_text}, lead-in {bool(lead_in)}",
        f"ends {sentence.text[-1] if sentence.text[-1] in '.:?' else ''}",
    ]
    context = [f"§{word[:6]}" for word in tokens(sentence.section)] + [word[:6] for word in lead_in]
    return Example(
        [ngrams([word[:7] for word in whole[len(lead_in) :]], 2), near, context, shape], vector
    )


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
