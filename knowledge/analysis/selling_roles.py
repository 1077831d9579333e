"""The role of each sentence that has a selling word, by two models that see it differently."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import combinations

import numpy as np

from knowledge.analysis.findings import Finding
from knowledge.analysis.sales_lists import is_listed_as_sold, only_names
from knowledge.document.sentences import Kind, Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Example, LinearModel, shipped
from knowledge.models.tokens import negated, ngrams, tokens

TOPIC = "selling"  # of these findings
MODELS = ("selling", "selling_second")  # the names of their weights
LEAST_PROBABILITY = 0.03  # a less likely role is not stored
REACH = 12  # words in which to look for what is sold, and to whom
WINDOW = 4  # words on each side of a selling word
STEM = 5  # letters kept of each word
# The stems that the second model pairs with each word near them.
PIVOTS = frozenset({"sell", "sells", "selli", "sold", "sale", "sales", "rent", "donot", "cross"})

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
    "LAW": "ccpa cpra california nevada virginia colorado connecticut texas law laws state states "
    "defined defines define definition definitions statute statutes statutory broad broadly",
    "DEEM": "considered constitute constitutes deemed qualify count interpreted "
    "classified construed",
    "ADS": "advertising advertisers ads ad advertisements cookies pixels analytics behavioral",
    "MINOR": "minors minor children child 16 13 18 sixteen age teens students",
    "CONSENT": "consent permission authorization agree agrees agreed approval approve "
    "consents consented authorize authorise",
    "MONEY": "money monetary payment compensation conventional traditional paid pays pay cash "
    "traditionally ordinary everyday usual commonly",
    "DEAL": "merger acquisition assets bankruptcy reorganization acquired merge merges",
    "SPECIAL": "sensitive biometric health sms mobile phone genetic",
    "ANON": "aggregated aggregate anonymous anonymized deidentified",
    "BUYER": "parties party partners customers clients companies brokers marketers others anyone "
    "firms agencies businesses organizations organisations",
    "GIVE": "share shared disclose disclosed transfer license licensed trade provide distribute",
    "RIGHT": "right rights request opt",
    "IF": "if whether were should event",
    "BUT": "except unless without save apart excepting exception exceptions however but",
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
    QUALIFIED_DENIAL = "qualified_denial"
    MONEY_DENIAL = "money_denial"
    PARTIAL_DENIAL = "partial_denial"
    MINOR_DENIAL = "minor_denial"
    LISTED_DENIAL = "listed_denial"
    RIGHTS_RECITAL = "rights_recital"
    BUSINESS_SALE = "business_sale"
    OTHER = "other"


ADMITTING = (Role.SALE, Role.LISTED_SALE, Role.LEGAL_SALE, Role.OPT_OUT_OFFER)


def candidates(sentences: Sequence[Sentence]) -> list[int]:
    """Return the numbers of the sentences with a selling word, in them or in their lead-in.

    A list's item needs one of its own. Otherwise its lead-in speaks for it, and a long list would
    only give the models more chances to err. A heading says nothing alone, so the items and cells
    under one that names what is sold are candidates too.
    """
    return [
        number
        for number, sentence in enumerate(sentences)
        if SELLING_WORD.search(sentence.text if sentence.kind is Kind.ITEM else sentence.in_context)
        or is_listed_as_sold(sentences, number)
    ]


@dataclass(frozen=True)
class WithNeighbours:
    """A sentence, with the text just before and after it in its section."""

    sentence: Sentence
    before: str = ""
    after: str = ""


def excerpt_at(sentences: Sequence[Sentence], number: int) -> WithNeighbours:
    """Return a sentence with its neighbours. A bare cell has only its lead-in."""
    sentence = sentences[number]
    is_listed = is_listed_as_sold(sentences, number) and not SELLING_WORD.search(sentence.text)
    says_sold = sentence.kind is Kind.CELL and sentence.text.lower() == "sold"
    if says_sold or (is_listed and only_names(sentence)):  # each is an entry's way to say yes
        return WithNeighbours(replace(sentence, text="Yes", lead_in="Sold?"))
    if is_listed:
        column = sentence.lead_in if sentence.row else ""
        return WithNeighbours(replace(sentence, lead_in=f"{sentence.section} {column}".strip()))
    if sentence.kind is not Kind.PROSE and not SELLING_WORD.search(sentence.text):
        return WithNeighbours(sentence)

    def text_at(place: int) -> str:
        if not 0 <= place < len(sentences):
            return ""
        other = sentences[place]
        beside = other.section == sentence.section and other.kind is not Kind.HEADING
        return other.text if beside and other.text != sentence.lead_in else ""

    return WithNeighbours(sentence, text_at(number - 1), text_at(number + 1))


def _words(text: str) -> list[str]:
    text = text.replace("✓", "yes").replace("✔", "yes").replace("✗", "no").replace("✘", "no")
    return tokens(LINK_NAME.sub("donotsell", IDLE_NOT.sub("", text)))


def example(excerpt: WithNeighbours, vector: Vectors) -> Example:
    """Return what the first model sees: the words, and how each selling word is used."""
    sentence = excerpt.sentence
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
    around = [f"{use} {cue}" for use in uses for cue in _cues_around(excerpt)]
    return Example([ngrams(["^", *words], 3), opening, near, clauses, shape, around], vector)


def _cues_around(excerpt: WithNeighbours) -> list[str]:
    """Return the kinds of word in the heading and the neighbours, and how the next one opens."""
    heading, before, after = (
        [KIND_OF.get(word, word) for word in _words(text)]
        for text in (excerpt.sentence.section, excerpt.before, excerpt.after)
    )
    cues = [f"under {kind}" for kind in heading if kind in KINDS]
    for neighbour in (before, after):
        cues += ngrams([kind for kind in neighbour if kind in KINDS], 2)
    # A bag is scaled to unit length, so without "always" a lone cue would weigh as much as many.
    return ["always", *dict.fromkeys(cues), f"then {after[:1]}"]


def second_example(excerpt: WithNeighbours) -> Example:
    """Return what the second model sees: stems, and pairs of them, with no vector and no KINDS."""
    sentence = excerpt.sentence
    words, lead_in = (
        [word[: STEM + word.startswith("¬")] for word in negated(_words(text))]
        for text in (sentence.text, sentence.lead_in)
    )
    own = bool(SELLING_WORD.search(sentence.text))
    whole = ["^", *lead_in, *words]
    pairs = [
        f"{word} {'<' if place < position else '>'} {other}"
        for position, word in enumerate(whole)
        if word.removeprefix("¬") in PIVOTS
        for place, other in enumerate(whole)
        if abs(place - position) <= 2 * REACH
    ]
    return Example(
        [
            ngrams([f"^{own}", *words, sentence.text[-1]], 2),
            [f"{own} {term}" for term in ngrams(lead_in, 2)],
            pairs,
            [word[:STEM] for word in _words(f"{excerpt.before} {excerpt.after}")],
        ]
    )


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


def roles_by(
    models: Sequence[LinearModel], sentences: Sequence[Sentence], vectors: Mapping[int, Vectors]
) -> list[Finding]:
    """Return every role that either model thinks possible, with that model's name as the detail.

    `models` are in the order of MODELS, and `vectors` has each candidate's, by its number.
    """
    numbers = list(vectors)
    excerpts = [excerpt_at(sentences, number) for number in numbers]
    views = (list(map(example, excerpts, vectors.values())), list(map(second_example, excerpts)))
    found = []
    for name, model, examples in zip(MODELS, models, views, strict=True):
        chances = model.probabilities(examples)
        for row, column in np.argwhere(chances >= LEAST_PROBABILITY).tolist():
            chance = round(float(chances[row, column]), 3)
            found.append(Finding(TOPIC, numbers[row], model.labels[column], chance, name))
    return found


def find_roles(sentences: Sequence[Sentence], vectors: Vectors) -> list[Finding]:
    """Return every role that each sentence may have, by the shipped models."""
    chosen = {number: vectors[number] for number in candidates(sentences)}
    return roles_by(shipped_models(), sentences, chosen)


def encode_candidates(
    sentences: Sequence[Sentence], encode: Callable[[list[str]], Vectors]
) -> dict[int, Vectors]:
    """Return the vectors that `roles_by` needs, where the whole document's aren't at hand."""
    numbers = candidates(sentences)
    return dict(zip(numbers, encode([sentences[number].text for number in numbers]), strict=True))


def shipped_models() -> list[LinearModel]:
    return [shipped(name) for name in MODELS]
