"""The share statement (Sun 2012): the sentence that gives a policy's general attitude to sharing.

One model picks the sentence, and another puts it in one of Sun's eight classes.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

import numpy as np

from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, shipped
from knowledge.models.tokens import ngrams, tokens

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


@dataclass(frozen=True)
class ShareStatement:
    """`sentence` is an index into the policy's sentences, and `label` a key of POLARITY."""

    sentence: int
    label: str


def classify(sentences: Sequence[Sentence], vectors: Vectors) -> list[str]:
    """The class of each sentence, taking it to be a share statement."""
    model = shipped("share_class")
    examples = [class_example(*pair) for pair in zip(sentences, vectors, strict=True)]
    return [model.labels[best] for best in model.scores(examples).argmax(axis=1)]


def find_share_statement(sentences: Sequence[Sentence], vectors: Vectors) -> ShareStatement | None:
    found = [at for at, sentence in enumerate(sentences) if is_candidate(sentence)]
    examples = [finder_example(sentences, at, vectors[at]) for at in found]
    chances = shipped("share_finder").probabilities(examples)[:, 0]
    if not found or chances.max() < LEAST_PROBABILITY:
        return None
    best = found[chances.argmax()]
    return ShareStatement(best, classify([sentences[best]], vectors[best : best + 1])[0])


def is_candidate(sentence: Sentence) -> bool:
    return sentence.kind in (Kind.PROSE, Kind.ITEM) and bool(CUE.search(sentence.text.casefold()))


def class_example(sentence: Sentence, vector: Vectors) -> Example:
    words = tokens(sentence.in_context)
    return Example([ngrams(words, 2), scoped(words), outline(words)], vector)


def finder_example(sentences: Sequence[Sentence], at: int, vector: Vectors) -> Example:
    sentence = sentences[at]
    words = tokens(sentence.text)
    opens_section = at > 0 and sentences[at - 1].kind is Kind.HEADING
    place = [opens_section, bool(sentence.lead_in), min(len(words), 80) / 40]
    return Example(
        [ngrams(words, 2), outline(words), tokens(sentence.section)],
        np.concatenate([2 * vector, np.array(place, np.float32) / 2]),
    )


def scoped(words: Sequence[str]) -> list[str]:
    """The words, with a mark on those between a negation and the turn that ends it."""
    marked, denied = [], False
    for at, word in enumerate(words):
        denied = denied and word not in ENDS_DENIAL
        marked.append(f"!{word}" if denied else word)
        if NOTION_OF.get(word) == "NOT":  # "not limited to" and "not only" deny nothing
            denied = denied or not any(x in ("limited", "only") for x in words[at + 1 : at + 2])
    return marked


def outline(words: Sequence[str]) -> list[str]:
    """The notions in order, as runs and as pairs at any distance."""
    notions = [
        "!" * word.startswith("!") + notion
        for word in scoped(words)
        if (notion := NOTION_OF.get(word.lstrip("!")))
    ]
    runs = [notion for notion, _ in groupby(notions)]
    pairs = [f"{a}&{b}" for a, b in combinations(sorted(set(runs)), 2)]
    return ngrams(["^", *runs, "$"], 3) + pairs
