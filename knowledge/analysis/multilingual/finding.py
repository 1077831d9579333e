"""The same findings as in English, but for Sun's topics, the share statement and GDPR concepts."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from knowledge.analysis import disclosures, selling_roles, stances, uses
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
from knowledge.analysis.selling_roles import Role
from knowledge.document.sentences import Kind
from knowledge.models.encoder import Vectors
from knowledge.taxonomy.practice import shipped_practices

TOPICS = (selling_roles.TOPIC, uses.USE, DISCLOSURE, OWN_USE)  # besides the practices
# A sale can be admitted in any words. These roles reassure, so they need a word for selling.
NEED_A_SELLING_WORD = (
    Role.DENIAL, Role.QUALIFIED_DENIAL, Role.MONEY_DENIAL, Role.LISTED_DENIAL, Role.CONSENT_ONLY,
    Role.PARTIAL_DENIAL, Role.MINOR_DENIAL,
)  # fmt: skip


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
    else:
        bars = {uses.USE: uses.LEAST_PROBABILITY, OWN_USE: disclosures.LEAST_OWN_USE}
        found = _labels(topic, parsed, vectors, bars.get(topic, stances.LEAST_PROBABILITY))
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


def _roles(parsed: Sequence[Parsed], vectors: Vectors) -> Iterator[Finding]:
    """Yield each model's roles, with OTHER too: the rule must know that both have spoken."""
    for name in SELLING_MODELS:
        labels, chances = chances_by(name, parsed, vectors)
        matters = chances[:, labels.index(Role.OTHER)] <= 1 - selling_roles.LEAST_PROBABILITY
        for row, column in np.argwhere(chances >= selling_roles.LEAST_PROBABILITY).tolist():
            role, names_selling = labels[column], parsed[row].has(SELLING_WORDS)
            if (matters[row] or not row) and (names_selling or role not in NEED_A_SELLING_WORD):
                chance = round(float(chances[row, column]), 3)
                yield Finding(selling_roles.TOPIC, row, role, chance, name)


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
    model = model_of("categories")
    return [
        tuple(model.labels[column] for column in np.argsort(-row)[: max(1, int((row > 0).sum()))])
        for row in model.scores(examples)
    ]
