"""The share statement (Sun 2012): the sentence that gives a policy's general attitude to sharing.

One model picks the sentence, and another puts it in one of Sun's eight classes.
"""

import re
from collections.abc import Sequence
from itertools import combinations, groupby, pairwise

import numpy as np

from knowledge.analysis.findings import Finding
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, Floats, shipped
from knowledge.models.tokens import ngrams, tokens

SHARE_STATEMENT = "share_statement"
POLARITY: dict[str, str] = {
    "notsellnotshare": "positive",
    "notsell": "positive",
    "shareonlyconsent": "neutral",
    "shareforexceptionandconsent": "neutral",
    "shareforexception": "neutral",
    "notsharemarketing": "neutral",
    "nolimitshare": "negative",
    "sellshare": "negative",
}
LEAST_PROBABILITY = 0.2

# The classes differ in how a few notions are arranged, whichever words express them.
NOTIONS = {
    "NOT": "not never no neither nor none nobody nothing",
    "SELL": "sell sells selling sold sale rent rents renting rented lease leases leasing leased "
    "trade trades trading traded",
    "SHARE": "share shares sharing shared disclose discloses disclosing disclosed give gives "
    "giving given pass passes passed hand hands handed transfer transfers transferred release "
    "released reveal divulge distribute forward send sends",
    "MAY": "may might can could reserve reserves sometimes",
    "ONLY": "only solely limited",
    "EXCEPT": "except unless without save exception exceptions",
    "BUT": "but however although though",
    "CONSENT": "consent consented permission agree agreed authorize authorized authorization "
    "approval",
    "TERMS": "below following follows described herein circumstances cases situations policy "
    "notice statement outlined stated forth",
    "LAW": "law laws legal legally required necessary",
    "MARKETING": "marketing market marketers promotional advertising advertisers",
}
NOTION_OF = {word: notion for notion, words in NOTIONS.items() for word in words.split()}
ENDS_DENIAL = {"but", "however", "except", "unless", "although", "though", ";"}
CUE = re.compile(
    r"\b(?:shar(?:e|ing)|disclos(?:e|ing)|sell|sold|rent|trade|give|pass|hand(?:s|ed)?\b|releas"
    r"|reveal|divulg|transfer|provide\b.*\b(?:third|other|anyone))"
)


def classify(sentences: Sequence[Sentence], vectors: Vectors) -> list[str]:
    """Return the class of each sentence, taking it to be a share statement."""
    model = shipped("share_class")
    examples = [class_example(*pair) for pair in zip(sentences, vectors, strict=True)]
    return [model.labels[best] for best in model.scores(examples).argmax(axis=1)]


def find_share_statement(sentences: Sequence[Sentence], vectors: Vectors) -> Finding | None:
    """Return the policy's likeliest share statement with its class, or None if none is likely."""
    numbers = [number for number, sentence in enumerate(sentences) if is_candidate(sentence)]
    return statement_among(numbers, sentences, vectors)


def chances_of(numbers: Sequence[int], sentences: Sequence[Sentence], vectors: Vectors) -> Floats:
    """Return the chance that each of these candidates is the share statement."""
    examples = [finder_example(sentences, number, vectors[number]) for number in numbers]
    return shipped("share_finder").probabilities(examples)[:, 0]


def statement_among(
    numbers: Sequence[int], sentences: Sequence[Sentence], vectors: Vectors
) -> Finding | None:
    """Return the likeliest share statement of the candidates with these `numbers`."""
    chances = chances_of(numbers, sentences, vectors)
    if not numbers or chances.max() < LEAST_PROBABILITY:
        return None
    best = numbers[int(chances.argmax())]
    return Finding(SHARE_STATEMENT, best, classify([sentences[best]], vectors[best : best + 1])[0])


def is_candidate(sentence: Sentence) -> bool:
    """Return whether the sentence is prose or a list item with a word for sharing."""
    return sentence.kind in (Kind.PROSE, Kind.ITEM) and bool(CUE.search(sentence.text.casefold()))


def class_example(sentence: Sentence, vector: Vectors) -> Example:
    """Return what the model that classifies a statement sees of it."""
    words = tokens(sentence.in_context)
    return Example([ngrams(words, 2), mark_denied(words), outline(words)], vector)


def finder_example(sentences: Sequence[Sentence], number: int, vector: Vectors) -> Example:
    """Return what the model that picks the statement sees of one sentence."""
    sentence = sentences[number]
    words = tokens(sentence.text)
    opens_section = number > 0 and sentences[number - 1].kind is Kind.HEADING
    shape = [opens_section, bool(sentence.lead_in), min(len(words), 80) / 40]
    return Example(
        [ngrams(words, 2), outline(words), tokens(sentence.section)],
        np.concatenate([2 * vector, np.array(shape, np.float32) / 2]),
    )


def mark_denied(words: Sequence[str]) -> list[str]:
    """Return the words, with "!" before those between a negation and the "but" that ends it."""
    marked, denied = [], False
    for word, following in pairwise([*words, ""]):
        if word in ENDS_DENIAL:
            denied = False
        marked.append(f"!{word}" if denied else word)
        # "Not limited to" and "not only" deny nothing.
        if NOTION_OF.get(word) == "NOT" and following not in ("limited", "only"):
            denied = True
    return marked


def outline(words: Sequence[str]) -> list[str]:
    """Return the NOTIONS among the words: as n-grams in order, and as pairs at any distance."""
    notions = []
    for word in mark_denied(words):
        if notion := NOTION_OF.get(word.lstrip("!")):
            notions.append(f"!{notion}" if word.startswith("!") else notion)
    runs = [notion for notion, _ in groupby(notions)]
    pairs = [f"{a}&{b}" for a, b in combinations(sorted(set(runs)), 2)]
    return ngrams(["^", *runs, "$"], 3) + pairs
