"""The same findings as in English, but for Sun's topics, the share statement and GDPR concepts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from knowledge.analysis import disclosures, selling_roles, stances, uses
from knowledge.analysis.categories import best_labels
from knowledge.analysis.disclosures import DISCLOSURE, OWN_USE, WITH_CONSENT, Recipient
from knowledge.analysis.findings import Finding
from knowledge.analysis.multilingual.features import Parsed, segment_example
from knowledge.analysis.multilingual.models import (
    SELLING_MODELS,
    SELLING_WORDS,
    chances_by,
    examples_for,
    model_of,
)
from knowledge.analysis.selling_roles import ADMITTING, Role
from knowledge.analysis.stances import Stance
from knowledge.document.sentences import Kind
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Floats
from knowledge.taxonomy.practice import shipped_practices

TOPICS = (selling_roles.TOPIC, uses.USE, DISCLOSURE, OWN_USE)  # besides the practices
# What is left of the probability of a sale or a denial that no word names. That is enough to cast
# a doubt or to be shown as the closest passage, and too little to decide anything.
UNNAMED = 0.28
HINTED = 0.39  # likewise, where it speaks only of money and of giving
# A sentence that is worded as an admission is at least so probably one, which casts a doubt, unless
# both models are sure of a harmless role. So is one that either model alone finds so probable.
SUSPECTED, SURELY_HARMLESS = 0.27, 0.9
HARMLESS = (Role.OTHER, Role.BUSINESS_SALE, Role.RIGHTS_RECITAL, Role.CONSENT_ONLY)
SOLD = ("DATA", "TRACE")
SALE_OF = 4  # words from "sale" to what is sold


def find_all(parsed: Sequence[Parsed], vectors: Vectors) -> list[Finding]:
    """Return the findings on every topic. Each sentence is judged alone, with its lead-in."""
    topics = (*TOPICS, *shipped_practices())
    return [finding for topic in topics for finding in find_on(topic, parsed, vectors)]


def find_on(topic: str, parsed: Sequence[Parsed], vectors: Vectors) -> list[Finding]:
    """Return the findings on one of TOPICS or a practice. A heading or a question has none."""
    if topic == selling_roles.TOPIC:
        found = _roles(parsed, vectors)
    elif topic == DISCLOSURE:
        found = _disclosures(parsed, vectors)
    elif topic == uses.USE:
        found = _labels(topic, parsed, vectors, uses.LEAST_PROBABILITY)
    elif topic == OWN_USE:
        found = _labels(topic, parsed, vectors, disclosures.LEAST_OWN_USE)
    else:
        found = _stances(topic, parsed, vectors)
    return [finding for finding in found if _is_statement(parsed[finding.sentence])]


def _is_statement(parsed: Parsed) -> bool:
    return parsed.sentence.kind is not Kind.HEADING and not parsed.sentence.text.endswith("?")


def _labels(
    name: str, parsed: Sequence[Parsed], vectors: Vectors, least: float
) -> Iterator[Finding]:
    labels, chances = chances_by(name, parsed, vectors)
    for row, column in np.argwhere(chances >= least).tolist():
        if labels[column] != "other":
            yield Finding(name, row, labels[column], round(float(chances[row, column]), 3))


def _stances(name: str, parsed: Sequence[Parsed], vectors: Vectors) -> Iterator[Finding]:
    """Yield the stances on a practice. All denials look alike, so one must name what it denies."""
    for found in _labels(name, parsed, vectors, stances.LEAST_PROBABILITY):
        is_denial = found.label in (Stance.NO, Stance.PARTIAL_NO)
        if is_denial and not parsed[found.sentence].has([name]):
            yield replace(found, probability=round(UNNAMED * found.probability, 3))
        else:
            yield found


def _roles(parsed: Sequence[Parsed], vectors: Vectors) -> Iterator[Finding]:
    """Yield each model's roles. OTHER goes with any, so that the rule knows that both spoke."""
    found = {name: chances_by(name, parsed, vectors) for name in SELLING_MODELS}
    harmless = np.min([_chance_of(HARMLESS, *opinion) for opinion in found.values()], 0)
    suspected = (harmless < SURELY_HARMLESS) & np.array(list(map(_is_worded_so, parsed)), bool)
    other = np.min([_chance_of([Role.OTHER], *opinion) for opinion in found.values()], 0)
    worth = np.array(list(map(_worth, parsed))) * (other <= 1 - selling_roles.LEAST_PROBABILITY)
    admitting = np.max([_chance_of(ADMITTING, *opinion) for opinion in found.values()], 0)
    suspected |= admitting * worth >= SUSPECTED
    for name, (labels, chances) in found.items():
        weighed = chances * worth[:, None]
        weighed[weighed < selling_roles.LEAST_PROBABILITY] = 0
        lacking = SUSPECTED - _chance_of(ADMITTING, labels, weighed)
        weighed[:, labels.index(Role.SALE)] += suspected * lacking.clip(0)
        for row, column in np.argwhere(weighed).tolist():
            chance = round(float(weighed[row, column]), 3)
            yield Finding(selling_roles.TOPIC, row, labels[column], chance, name)


def _chance_of(roles: Sequence[Role], labels: Sequence[str], chances: Floats) -> Floats:
    total: Floats = chances[:, [labels.index(role) for role in roles]].sum(axis=1)
    return total


def _worth(parsed: Parsed) -> float:
    if parsed.has(SELLING_WORDS):
        return 1
    is_given = parsed.has(["GIVE", "OUTSIDER", "MARKETER", "ADVERTISER"])
    return HINTED if is_given and parsed.has(["MONEY"]) else UNNAMED


def _is_worded_so(parsed: Parsed) -> bool:
    """Return whether it speaks of selling data, or of pay for it, in a clause with no negation."""
    words = parsed.own
    for place, word in enumerate(words):
        near = {kind for x in words[place : place + 1 + SALE_OF] for kind in x.kinds}
        sells = "SELL" in word.kinds and parsed.has([*SOLD, "WE"])
        is_paid = "PAID" in word.kinds and parsed.has(SOLD)
        is_a_sale = "SALE" in word.kinds and not near.isdisjoint([*SOLD, "US_LAW", "DEEM"])
        if not word.denied and (sells or is_paid or is_a_sale):
            return True
    return False


def _disclosures(parsed: Sequence[Parsed], vectors: Vectors) -> Iterator[Finding]:
    examples = examples_for("disclosure_stance", parsed, vectors)
    models = model_of("disclosure_stance"), model_of("disclosure_recipient")
    chances, consents = disclosures.predict(examples, *models)
    for row, column in np.argwhere(chances >= disclosures.LEAST_PROBABILITY).tolist():
        needs_consent = consents[row] >= 0.5 and parsed[row].has(("CONSENT", "REQUEST"))
        detail = WITH_CONSENT if needs_consent else ""
        yield Finding(DISCLOSURE, row, list(Recipient)[column], float(chances[row, column]), detail)


def categorise(parsed: Sequence[Parsed], vectors: Vectors) -> list[tuple[str, ...]]:
    """Return one or more of OPP-115's categories for each segment, best first."""
    segments = groupby(range(len(parsed)), lambda number: parsed[number].sentence.segment)
    members = [list(numbers) for _, numbers in segments]
    examples = [segment_example([parsed[n] for n in own], vectors[own]) for own in members]
    return best_labels(model_of("categories"), examples)
