"""Who gets the data: the sentences in which a policy says that it gives personal data away.

One model reads a sentence's stance: does it admit a disclosure, deny them all, or neither? Another
names the recipients. A single linear model would let a recipient's name outweigh a "not".
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from knowledge.analysis.share_statement import outline, scoped
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats, LinearModel, shipped
from knowledge.models.tokens import ngrams, tokens

LEAST_PROBABILITY = 0.45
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


class Recipient(StrEnum):
    MARKETERS = "marketers"  # other companies, for their own marketing or commerce; data brokers
    ADVERTISERS = "advertisers"  # ad networks and partners, even if they collect it themselves
    PARTNERS = "partners"  # other or unnamed third parties
    AFFILIATES = "affiliates"
    PROVIDERS = "providers"  # vendors that act for the company
    AUTHORITIES = "authorities"
    BUYERS = "buyers"  # of the company or its assets
    NOBODY = "nobody"  # a general denial of sharing


@dataclass(frozen=True)
class Disclosure:
    """`sentence` is an index into the policy's sentences."""

    sentence: int
    recipient: Recipient
    probability: float
    with_consent: bool


def find_disclosures(sentences: Sequence[Sentence], vectors: Vectors) -> list[Disclosure]:
    """One for each sentence and recipient, the most probable first."""
    found = [at for at, sentence in enumerate(sentences) if is_candidate(sentence)]
    examples = [example(sentences[at], vectors[at]) for at in found]
    chances, consents = read(
        examples, shipped("disclosure_stance"), shipped("disclosure_recipient")
    )
    disclosures = [
        Disclosure(at, recipient, float(chance), with_consent(sentences[at], consent))
        for at, row, consent in zip(found, chances, consents, strict=True)
        for recipient, chance in zip(Recipient, row, strict=True)
        if chance >= LEAST_PROBABILITY
    ]
    return sorted(disclosures, key=lambda disclosure: -disclosure.probability)


def is_candidate(sentence: Sentence) -> bool:
    if sentence.kind is Kind.HEADING or sentence.text.endswith("?"):
        return False
    text = sentence.in_context.casefold()
    return bool(GIVING.search(text) or (OUTSIDER.search(text) and ALLOWING.search(text)))


def with_consent(sentence: Sentence, chance: float) -> bool:
    return bool(chance >= 0.5 and CONSENT_CUE.search(sentence.in_context.casefold()))


def example(sentence: Sentence, vector: Vectors) -> Example:
    words, lead_in = tokens(sentence.text), tokens(sentence.lead_in)
    whole = lead_in + words
    shape = [len(words) < 6, sentence.kind is Kind.CELL, bool(lead_in)]
    stems = [word[:6] for word in words] + [f"<{word[:6]}" for word in lead_in]
    return Example(
        [ngrams(scoped(whole), 2), outline(whole), stems],
        np.concatenate([1.5 * vector, np.array(shape, np.float32) / 2]),
    )


def read(
    examples: Sequence[Example], stance: LinearModel, recipient: LinearModel
) -> tuple[Floats, Floats]:
    """Probabilities: of each Recipient, as examples by recipients, and of needing consent."""
    gives, denies = stance.probabilities(examples).T
    stated = np.flatnonzero(np.maximum(gives, denies) >= LEAST_PROBABILITY)
    details = np.zeros((len(examples), len(recipient.labels)), np.float32)
    details[stated] = recipient.probabilities([examples[at] for at in stated.tolist()])
    *named, consent = details.T
    return np.column_stack([*(gives * chance for chance in named), denies]), consent
