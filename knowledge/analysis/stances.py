"""The stance of each sentence on a practice, by the practice's trained model."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import pairwise

import numpy as np

from knowledge.analysis.findings import Finding
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import WEIGHTS, Example, shipped
from knowledge.models.tokens import NEGATIONS, ngrams, stems, tokens
from knowledge.taxonomy.practice import Practice, shipped_practices

LEAST_PROBABILITY = 0.03  # a less likely stance is not stored
STEM = 6  # letters kept of each word
WINDOW = 4  # words on each side of a cue
VECTOR_WEIGHT = 2.5  # against each bag of words; meaning carries over to unseen wording
ITSELF = frozenset({"we", "us", "our"})
# A clause starts at a contrast, or at a new subject. The "you" of "never show you ads" is neither.
NEW_CLAUSE = re.compile(
    r"(?i)(?=;|\b(?:but|however|although|though|except|unless|yet|whereas)\b(?! not limited)"
    r"|(?:[,(:]|\band|\bso) ?\b(?:we|you|they|it)\b)"
)
DENIAL = re.compile(
    rf"\b(?:(?:{'|'.join(sorted(NEGATIONS))})\b(?! limited| only)"
    r"|nothing|nobody|unable|rather than|instead of)\b"
)


class Stance(StrEnum):
    """What a sentence says about a practice. lab/data/practices/README.md defines each stance."""

    YES = "yes"
    ASIDE = "aside"
    NO = "no"
    PARTIAL_NO = "partial_no"
    OTHER = "other"


def weights_name(practice: Practice) -> str:
    """Return the name under which the practice's model is shipped."""
    return f"practice-{practice.name}"


def is_trained(practice: Practice) -> bool:
    """Return whether the practice is a shipped one, not an operator's, and has a shipped model."""
    return (
        practice == shipped_practices().get(practice.name)
        and (WEIGHTS / f"{weights_name(practice)}.npz").exists()
    )


def candidates(practice: Practice, sentences: Sequence[Sentence]) -> list[int]:
    """Return the numbers of the sentences with the practice's cue, in them or their lead-in."""
    return [
        number
        for number, sentence in enumerate(sentences)
        if practice.cue.search(sentence.in_context.lower())
    ]


def example(practice: Practice, sentence: Sentence, vector: Vectors) -> Example:
    """Return what the practice's model sees of a sentence."""
    marked = _with_denials_marked(sentence.in_context)
    plain = [word.removeprefix("¬") for word in marked]
    lead_in = tokens(sentence.lead_in)
    words = plain[len(lead_in) :]
    line = " ".join(plain)
    cue_positions = [line.count(" ", 0, match.start()) for match in practice.cue.finditer(line)]
    near = [
        gram
        for position in cue_positions
        for gram in ngrams(marked[max(0, position - WINDOW) : position + WINDOW + 1], 3)
    ]
    cues = sorted({plain[position][:STEM] for position in cue_positions})
    denied = sorted({marked[position] != plain[position] for position in cue_positions})
    after_not = next((b for a, b in pairwise(plain) if a in NEGATIONS), None)
    has_own_cue = any(position >= len(lead_in) for position in cue_positions)
    shape = [
        f"{sentence.kind} {min(len(words).bit_length(), 7)}",
        f"cue {has_own_cue}, lead-in {bool(lead_in)}",
        f"ends {sentence.text[-1] if sentence.text[-1] in '.:?' else ''}",
        f"{min(len(cues), 3)} cues",
        f"denied {denied}",
        f"denied {denied}, negation {after_not is not None}",
        f"not {after_not}",
        f"starts {plain[:1]}",
        f"starts {plain[:1]}, speaks of itself {not ITSELF.isdisjoint(plain)}",
        *cues,
        *(f"cue {marked[position][:STEM]}" for position in cue_positions),
        *(f"{cue} denied {denied}" for cue in cues),
    ]
    context = [f"§{stem}" for stem in stems(sentence.section, STEM)]
    context += stems(sentence.lead_in, STEM)
    if sentence.row:
        context += [f"|{stem}" for stem in stems(sentence.row.text, STEM)]
    phrases = ngrams([word[: STEM + 1] for word in marked[len(lead_in) :]], 2)
    bags = [phrases, near, context, shape, [word[:STEM] for word in plain]]
    return Example(bags, VECTOR_WEIGHT * vector)


def denies_a_cue(practice: Practice, sentence: Sentence) -> bool:
    """Return whether one of the practice's cues follows a denial in its clause."""
    denied = [word[1:] for word in _with_denials_marked(sentence.in_context) if word[0] == "¬"]
    return bool(practice.cue.search(" ".join(denied) + " "))


def _with_denials_marked(text: str) -> list[str]:
    """Return the tokens, with "¬" before each that follows a denial in its clause."""
    marked = []
    for clause in map(tokens, NEW_CLAUSE.split(text)):
        line = " ".join(clause)
        denial = DENIAL.search(line)
        start = line.count(" ", 0, denial.end()) + 1 if denial else len(clause)
        marked += clause[:start] + [f"¬{word}" for word in clause[start:]]
    return marked


def stances_on(
    practice: Practice, sentences: Sequence[Sentence], vectors: Vectors
) -> list[Finding]:
    """Return each stance on the practice, but OTHER, that its model thinks possible."""
    numbers, model = candidates(practice, sentences), shipped(weights_name(practice))
    examples = [example(practice, sentences[number], vectors[number]) for number in numbers]
    chances = model.probabilities(examples)
    return [
        Finding(
            practice.name, numbers[row], model.labels[column], round(float(chances[row, column]), 3)
        )
        for row, column in np.argwhere(chances >= LEAST_PROBABILITY).tolist()
        if model.labels[column] != Stance.OTHER
    ]


def find_stances(sentences: Sequence[Sentence], vectors: Vectors) -> Iterator[Finding]:
    """Yield the possible stances of the sentences on every trained practice."""
    for practice in filter(is_trained, shipped_practices().values()):
        yield from stances_on(practice, sentences, vectors)
