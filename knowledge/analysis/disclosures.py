"""Who gets the data: the sentences in which a policy says that it gives personal data away.

One model finds a sentence's stance: does it admit a disclosure, deny them all, or neither? Another
names the recipients. A single linear model would let a recipient's name outweigh a "not". A third
finds where recipients, whoever they are, may use the data for their own ends.
"""

import re
from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from knowledge.analysis.findings import Finding
from knowledge.analysis.share_statement import mark_denied, outline
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats, LinearModel, shipped
from knowledge.models.tokens import ngrams, tokens

DISCLOSURE = "disclosure"
WITH_CONSENT = "with_consent"  # a finding's detail
LEAST_PROBABILITY = 0.45
LEAST_OWN_USE = 0.6
STEM = 6  # letters kept of each word
GIVING = re.compile(
    r"\b(?:shar(?:e|ing)|disclos|sell|sold|rent(?:s|ed)?\b|trade[sd]?\b|transfer|giv(?:e|ing)"
    r"|pass(?:es|ed)?\b|hand(?:s|ed)?\b|sen[dt]|releas|reveal|exchang|recipient|merge|acquir)"
)
# These verbs are too common to count unless the sentence also names someone else.
ALLOWING = re.compile(
    r"\b(?:provide[sd]?\b|collect|allow|permit|lets?\b|access|availab|cookie|behalf|receive|get)"
)
OUTSIDER = re.compile(
    r"\b(?:third.part|partner|advertisers|(?:ad|advertising) (?:network|compan)|broker|marketers"
    r"|affiliate|providers|vendor|(?:other|outside) (?:compan|business|organi)|enforcement"
    r"|authorities|police)"
)
CONSENT_CUE = re.compile(
    r"\b(?:consent|permi[st]|agree|authori[sz]|approv|opt(?:s|ed)?.in|request|ask|direct|instruct"
    r"|choose|elect|tell|say)"
)
OWN_USE = "own_use"  # the topic of findings on recipients who use the data for their own ends
OWN_USE_CUE = re.compile(
    r"(?i)\b(?:own|independent\w*|controllers?|themselves|their|any purpose|see fit|train)\b"
)


class Recipient(StrEnum):
    MARKETERS = "marketers"  # other companies, for their own marketing or commerce; data brokers
    ADVERTISERS = "advertisers"  # ad networks and partners, even if they collect it themselves
    PARTNERS = "partners"  # other or unnamed third parties
    AFFILIATES = "affiliates"
    PROVIDERS = "providers"  # vendors that act for the company
    AUTHORITIES = "authorities"
    BUYERS = "buyers"  # of the company or its assets
    NOBODY = "nobody"  # a general denial of sharing


FOR_GAIN = (Recipient.MARKETERS, Recipient.ADVERTISERS)


def find_disclosures(sentences: Sequence[Sentence], vectors: Vectors) -> list[Finding]:
    """Return a finding for each sentence and Recipient, the most probable first."""
    numbers = [number for number, sentence in enumerate(sentences) if is_candidate(sentence)]
    return disclosures_among(numbers, sentences, vectors)


def disclosures_among(
    numbers: Sequence[int], sentences: Sequence[Sentence], vectors: Vectors
) -> list[Finding]:
    """Return the findings of the candidates with these `numbers`, the most probable first."""
    examples = [example(sentences[number], vectors[number]) for number in numbers]
    chances, consents = predict(
        examples, shipped("disclosure_stance"), shipped("disclosure_recipient")
    )
    disclosures = []
    for number, row, consent in zip(numbers, chances, consents, strict=True):
        detail = WITH_CONSENT if needs_consent(sentences[number], consent) else ""
        disclosures += [
            Finding(DISCLOSURE, number, recipient, float(chance), detail)
            for recipient, chance in zip(Recipient, row, strict=True)
            if chance >= LEAST_PROBABILITY
        ]
    return sorted(disclosures, key=lambda disclosure: -disclosure.probability)


def find_own_use(sentences: Sequence[Sentence], vectors: Vectors) -> list[Finding]:
    """Return the sentences that let others use the data for their own ends, with no consent."""
    numbers = [number for number, sentence in enumerate(sentences) if may_allow_own_use(sentence)]
    examples = [example(sentences[number], vectors[number]) for number in numbers]
    chances = shipped(f"disclosure_{OWN_USE}").probabilities(examples)[:, 0].tolist()
    return [
        Finding(OWN_USE, number, OWN_USE, round(chance, 3))
        for number, chance in zip(numbers, chances, strict=True)
        if chance >= LEAST_OWN_USE
    ]


def may_allow_own_use(sentence: Sentence) -> bool:
    return bool(OWN_USE_CUE.search(sentence.text)) and is_candidate(sentence)


def is_candidate(sentence: Sentence) -> bool:
    """Return whether the sentence has the words of a disclosure, so the models should see it."""
    if sentence.kind is Kind.HEADING or sentence.text.endswith("?"):
        return False
    text = sentence.in_context.casefold()
    return bool(GIVING.search(text) or (OUTSIDER.search(text) and ALLOWING.search(text)))


def needs_consent(sentence: Sentence, chance: float) -> bool:
    """Return whether a disclosure needs consent: by the model's `chance`, and by its words."""
    return bool(chance >= 0.5 and CONSENT_CUE.search(sentence.in_context.casefold()))


def example(sentence: Sentence, vector: Vectors) -> Example:
    """Return what both models see of a sentence."""
    words, lead_in = tokens(sentence.text), tokens(sentence.lead_in)
    whole = lead_in + words
    shape = [len(words) < 6, sentence.kind is Kind.CELL, bool(lead_in)]
    stemmed = [word[:STEM] for word in words] + [f"<{word[:STEM]}" for word in lead_in]
    return Example(
        [ngrams(mark_denied(whole), 2), outline(whole), stemmed],
        np.concatenate([1.5 * vector, np.array(shape, np.float32) / 2]),
    )


def predict(
    examples: Sequence[Example], stance: LinearModel, recipient: LinearModel
) -> tuple[Floats, Floats]:
    """Return each example's probabilities: one for each Recipient, and that of needing consent."""
    gives, denies = stance.probabilities(examples).T
    stated = np.flatnonzero(np.maximum(gives, denies) >= LEAST_PROBABILITY)
    details = np.zeros((len(examples), len(recipient.labels)), np.float32)
    details[stated] = recipient.probabilities([examples[row] for row in stated.tolist()])
    *named, consent = details.T
    return np.column_stack([*(gives * chance for chance in named), denies]), consent
