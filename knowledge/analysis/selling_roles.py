"""The role of each sentence that has a selling word."""

import re
from collections.abc import Sequence
from enum import StrEnum
from itertools import combinations

import numpy as np

from knowledge.analysis.findings import Finding
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, LinearModel, shipped
from knowledge.models.tokens import negated, ngrams, tokens

TOPIC = "selling"  # of these findings, and the name of the model's weights
LEAST_PROBABILITY = 0.03  # a less likely role is not stored
REACH = 12  # words in which to look for what is sold, and to whom
WINDOW = 4  # words on each side of a selling word

SELLING_WORD = re.compile(
    r"(?i)\b(?:(?:re-?)?(?:sell|sells|selling|sold|sale|sales)|rent(?:s|ed|ing|al)?|leas(?:es?|ed|ing)"
    r"|moneti[sz]\w+|(?:monetary|valuable) (?:consideration|compensation)|for money"
    r"|in (?:exchange|return) for (?:a fee|payment|compensation)|cross-context)\b"
    r"|[\"“‘'](?:share[sd]?|sharing)[.,]?[\"”’']"
)
# "Do Not Sell My Personal Information" names a link. Its "not" denies nothing.
LINK_NAME = re.compile(
    r"(?i:do not|don['’]t) (?i:sell|share)(?i:( or | ?/ ?| and )(share|sell))? (?i:my)\b"
    r"|(?<=[\"“‘])(?i:do not sell)|(?<![Ww][Ee] )Do[ -]Not[ -]Sell"
)
IDLE_NOT = re.compile(r"(?i)\b(but )?not (limited to|only)\b|\bor not\b")  # these deny nothing
# Words that play one part, so that what is learnt of one holds for the rest.
KINDS = {
    "SELL": "sell sells selling sold resell resells resold rent rents rented renting lease leased",
    "SALE": "sale sales",
    "NOT": "not never no neither nor none",
    "DATA": "information data details pi pii records lists list identifiers addresses profiles",
    "TRACE": "history histories habits activity behaviour behavior location locations contacts "
    "emails address names name numbers logs messages photos answers responses searches interests "
    "preferences purchases transactions recordings ids",
    "LAW": "ccpa cpra california nevada virginia colorado law laws state states defined definition",
    "DEEM": "considered constitute constitutes deemed qualify count interpreted "
    "classified construed",
    "ADS": "advertising advertisers ads ad advertisements cookies pixels analytics behavioral",
    "MINOR": "minors minor children child 16 13 18 sixteen age teens students",
    "CONSENT": "consent permission authorization agree agreed approval",
    "MONEY": "money monetary payment compensation conventional traditional",
    "DEAL": "merger acquisition assets bankruptcy reorganization acquired merge merges",
    "SPECIAL": "sensitive biometric health sms mobile phone genetic",
    "ANON": "aggregated aggregate anonymous anonymized deidentified",
    "BUYER": "parties party partners customers clients companies brokers marketers others anyone "
    "firms agencies businesses organizations organisations",
    "GIVE": "share shared disclose disclosed transfer license licensed trade provide distribute",
    "RIGHT": "right rights request opt",
    "IF": "if whether were should event",
}
# Words that may stand between a subject and its selling word, as in "we may also share or sell".
BETWEEN = {"GIVE", "SELL", "or", "and", "also", "otherwise", "use", "collect", "currently", '"'}
KIND_OF = {word: kind for kind, words in KINDS.items() for word in words.split()}


class Role(StrEnum):
    """What a sentence says about selling. lab/data/selling/README.md defines each role."""

    SALE = "sale"
    LISTED_SALE = "listed_sale"
    LEGAL_SALE = "legal_sale"
    OPT_OUT_OFFER = "opt_out_offer"
    CONSENT_ONLY = "consent_only"
    DENIAL = "denial"
    MONEY_DENIAL = "money_denial"
    PARTIAL_DENIAL = "partial_denial"
    MINOR_DENIAL = "minor_denial"
    LISTED_DENIAL = "listed_denial"
    RIGHTS_RECITAL = "rights_recital"
    BUSINESS_SALE = "business_sale"
    OTHER = "other"


def candidates(sentences: Sequence[Sentence]) -> list[int]:
    """Return the numbers of the sentences with a selling word, in them or in their lead-in."""
    return [
        number
        for number, sentence in enumerate(sentences)
        if SELLING_WORD.search(sentence.in_context)
    ]


def _words(text: str) -> list[str]:
    text = text.replace("✓", "yes").replace("✔", "yes").replace("✗", "no").replace("✘", "no")
    return tokens(LINK_NAME.sub("donotsell", IDLE_NOT.sub("", text)))


def example(sentence: Sentence, vector: Vectors) -> Example:
    """Return what the model sees of a sentence: its words, and how it uses each selling word."""
    lead_in, words = _words(sentence.lead_in), _words(sentence.text)
    whole = lead_in + words
    kinds = [KIND_OF.get(word, word) for word in whole]
    marked = [
        f"¬{kind}" if word.startswith("¬") else kind
        for word, kind in zip(negated(whole), kinds, strict=True)
    ]
    near, clauses, uses = [], [], set()
    for position, kind in enumerate(kinds):
        if kind not in ("SELL", "SALE") and whole[position] != "donotsell":
            continue
        use = marked[position]
        in_quotes = '"' in whole[max(0, position - 1) : position + 2]
        uses.add(f'{use}"' if in_quotes else use)
        clauses += _clauses(kinds[:position], use, kinds[position + 1 :])
        for view in (whole, kinds):
            before = [f"<{word}" for word in view[max(0, position - WINDOW) : position]]
            near += ngrams([*before, use, *view[position + 1 :][:WINDOW]], 3)
    present = sorted({kind for kind in kinds if kind in KINDS} - {"SELL", "SALE"})
    outline = [kind for kind in marked if kind.removeprefix("¬") in KINDS]
    own = bool(SELLING_WORD.search(sentence.text))  # or else only its lead-in has a selling word
    shape = [
        *uses,
        *(f"{use} with {kind}" for use in uses for kind in present),
        *(f"{use} with {a} and {b}" for use in uses for a, b in combinations(present, 2)),
        *ngrams(outline, 3),
        f"heading {sentence.kind is Kind.HEADING}",
        f"own {own} {min(len(words).bit_length(), 6)} {sorted(uses)}",
        f"own {own} opens {' '.join(words[:1])}",
        f"own {own} asks {sentence.lead_in.endswith('?')} {words[:1] if len(words) < 4 else ''}",
        f"ends {sentence.text[-1] if sentence.text[-1] in '.:?' else ''}",
    ]
    opening = [f"own {word}" for word in lead_in] if own else ngrams(lead_in, 2)
    return Example([ngrams(["^", *words], 3), opening, near, clauses, shape], vector)


def _clauses(before: list[str], use: str, after: list[str]) -> list[str]:
    """Return a selling word with more and less of its subject and objects: "we SELL ['DATA']"."""
    head = " ".join([kind for kind in before if kind not in BETWEEN][-2:])
    rest = [kind for kind in after if kind not in BETWEEN][:REACH]
    objects = list(dict.fromkeys(kind for kind in rest if kind in KINDS))[:2]
    clauses = []
    for subject in (head, head.rpartition(" ")[2], ""):
        clause = f"{subject} {use}"
        clauses += [clause, f"{clause} {objects[:1]}", f"{clause} {objects}"]
    return clauses


def roles_by(model: LinearModel, sentences: Sequence[Sentence], vectors: Vectors) -> list[Finding]:
    """Return every role that `model` thinks possible for each candidate, with its probability.

    `vectors` has a row for each sentence, but only the candidates' rows are used.
    """
    numbers = candidates(sentences)
    chances = model.probabilities(
        [example(sentences[number], vectors[number]) for number in numbers]
    )
    return [
        Finding(TOPIC, numbers[row], model.labels[column], round(float(chances[row, column]), 3))
        for row, column in np.argwhere(chances >= LEAST_PROBABILITY).tolist()
    ]


def find_roles(sentences: Sequence[Sentence], vectors: Vectors) -> list[Finding]:
    """Return every role that each sentence may have, by the shipped model."""
    return roles_by(shipped(TOPIC), sentences, vectors)
