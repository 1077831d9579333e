"""What a service does with data to make money, or promises not to: the grounds of its rating."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum

from knowledge.analysis.findings import Finding
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, LinearModel, shipped
from knowledge.models.tokens import negated, ngrams, stems, tokens

USE = "uses"  # the findings' topic, and the name of the weights
LEAST_PROBABILITY = 0.15  # a less likely use is not stored
STEM = 6  # letters kept of each word
VECTOR_WORTH = 2  # beside each bag of words
CUE = re.compile(
    r"\b(?:advert|ads?\b|re-?target|re-?market|market|promot|offers|newsletter|analy|statistic"
    r"|track|across|other (?:web)?sites|broker|demographic|sources|enrich|combin|infer|profil"
    r"|segment|interests|their own|rent\b|minim|as little|end.to.end"
    r"|only (?:\w+ )?(?:collect|stor|keep|ask|need|data|information|thing))"
    r"|(?:\bno|\bnot|\bnever|n['’]t|\bwithout) (?:\w+,? ){0,4}"
    r"(?:collect|log|stor|cookie|keep|retain|sav|ask|requir|access|read|record|know\b|personal)"
)


class Use(StrEnum):
    """What a sentence says that the service does. lab/data/rating/README.md defines each use."""

    SHOWS_ADS = "shows_ads"
    GIVES_TO_MARKETERS = "gives_to_marketers"
    GIVES_TO_ADVERTISERS = "gives_to_advertisers"
    TRACKS = "tracks"
    ENRICHES = "enriches"
    PROFILES = "profiles"
    TARGETS_ADS = "targets_ads"
    MARKETING = "marketing"
    ANALYTICS = "analytics"
    TAKES_LITTLE = "takes_little"
    FORGOES_ADS = "forgoes_ads"


def find_uses(
    sentences: Sequence[Sentence], vectors: Vectors, model: LinearModel | None = None
) -> Iterator[Finding]:
    """Yield a Finding for each sentence and each use that it may state."""
    numbers = [number for number, sentence in enumerate(sentences) if is_candidate(sentence)]
    model = model or shipped(USE)
    examples = [example(sentences[number], vectors[number]) for number in numbers]
    for number, chances in zip(numbers, model.probabilities(examples).tolist(), strict=True):
        for use, chance in zip(model.labels, chances, strict=True):
            if chance >= LEAST_PROBABILITY:
                yield Finding(USE, number, use, round(chance, 3))


def is_candidate(sentence: Sentence) -> bool:
    """Return whether the sentence has the words of some use, so that the model should see it."""
    if sentence.kind is Kind.HEADING or sentence.text.endswith("?"):
        return False
    return bool(CUE.search(sentence.text.casefold()))


def example(sentence: Sentence, vector: Vectors) -> Example:
    """Return what the model sees of a sentence."""
    lead_in = tokens(sentence.lead_in)
    marked = negated(lead_in + tokens(sentence.text))[len(lead_in) :]
    words = [word[: STEM + word.startswith("¬")] for word in marked]
    context = stems(sentence.lead_in, STEM) + stems(sentence.section, STEM)
    return Example([words, ngrams(words, 2)[len(words) :], context], VECTOR_WORTH * vector)
