"""Fit the multilingual models."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from random import Random

import numpy as np

from knowledge.analysis.disclosures import Recipient
from knowledge.analysis.multilingual import features
from knowledge.analysis.multilingual.features import Parsed
from knowledge.analysis.multilingual.models import (
    SELLING_MODELS,
    SELLING_WORDS,
    cues_of,
    examples_for,
)
from knowledge.analysis.selling_roles import Role
from knowledge.analysis.uses import Use
from knowledge.document.sentences import Sentence
from knowledge.languages.detect import ENGLISH
from knowledge.models.linear import Example, LinearModel
from knowledge.taxonomy.categories import Category
from knowledge.taxonomy.practice import shipped_practices
from lab import corpora
from lab.fitting import SEED, fit_exclusive, fit_multi_label
from lab.multilingual.labels import LABELS, Labelled, labelled, trainable
from lab.sharing.disclosures import NAMED, WEAK
from lab.vectors import encode_multilingual

C = 10.0
MIN_COUNT = 3  # examples that must have a term
ENGLISH_WEIGHT = 0.4
UNCUED_WEIGHT = 0.1
COMPOSED_WEIGHT = 0.5
ADMISSION_WEIGHT = 2.0  # real policies have few, and to miss one is the worst error
BACKGROUND = 2500  # sentences
ENGLISH_STEP = 10  # one in so many of OPP-115's sentences joins them
COMPOSED = 25  # sentences from each pattern


@cache
def _parsed(sentence: Sentence, language: str) -> Parsed:
    return features.parse(sentence, language)


def examples(name: str, rows: Sequence[Labelled]) -> list[Example]:
    vectors = encode_multilingual([row.sentence.text for row in rows])
    return examples_for(name, [_parsed(row.sentence, row.language) for row in rows], vectors)


@cache
def _sample() -> list[Labelled]:
    """Return some sentences at random, and all that have a label of any kind: those are harder."""
    by_key = trainable()
    keys = {*sorted(by_key)[:BACKGROUND], *(key for _, key, _ in corpora.table(LABELS))}
    segments = [row for row in corpora.rows("opp115/segments.jsonl.gz") if row["split"] == "train"]
    english = [Labelled(x, ENGLISH, "") for x in corpora.split_paragraphs(segments)[::ENGLISH_STEP]]
    return [by_key[key] for key in sorted(keys) if key in by_key] + english


def with_background(name: str, rows: list[Labelled], nothing: str) -> list[Labelled]:
    """Add ordinary sentences with none of the model's cues, labelled as saying `nothing`.

    A real sentence on money or on selling goods is such a one too, for the models on selling.
    """

    def is_ordinary(parsed: Parsed) -> bool:
        if name == "selling":
            return not (parsed.has(SELLING_WORDS) and parsed.has(["DATA", "TRACE", "DEAL"]))
        return not parsed.has(cues_of(name))

    known = {row.sentence for row in rows}
    return rows + [
        replace(row, label=nothing)
        for row in _sample()
        if row.sentence not in known and is_ordinary(_parsed(row.sentence, row.language))
    ]


def _weights(rows: Sequence[Labelled]) -> list[float]:
    return [ENGLISH_WEIGHT if row.language == ENGLISH else 1 for row in rows]


def fit_practice(name: str, rows: list[Labelled]) -> LinearModel:
    """Fit a practice's model. It also sees English statements with their cues hidden.

    That teaches it to know a statement by its meaning, in words that no list foresaw.
    """
    rows = with_background(name, rows, "other")
    stated = [row for row in rows if row.language == ENGLISH and row.label in ("yes", "no")]
    vectors = encode_multilingual([row.sentence.text for row in stated])
    uncued = [
        features.example(_parsed(row.sentence, ENGLISH), vector, ())
        for row, vector in zip(stated, vectors, strict=True)
    ]
    return fit_exclusive(
        examples(name, rows) + uncued,
        [row.label for row in rows + stated],
        C,
        _weights(rows) + [UNCUED_WEIGHT] * len(stated),
        MIN_COUNT,
    )


def composed_statements() -> Iterator[Labelled]:
    """Yield statements on selling that are joined from the parts in selling.toml."""
    rng = Random(SEED)
    declared = tomllib.loads((corpora.DATA / "multilingual/selling.toml").read_text("utf-8"))

    def filled(pattern: str, parts: dict[str, list[str]]) -> str:
        return re.sub(r"{(\w+)}", lambda slot: filled(rng.choice(parts[slot[1]]), parts), pattern)

    for language, own in declared.items():
        for role, patterns in own["roles"].items():
            for pattern in patterns * COMPOSED:
                text = re.sub(r" +(?=[ ,.])", "", filled(pattern, own["parts"])).replace(",.", ".")
                yield Labelled(Sentence(text[0].upper() + text[1:]), language, role)


def fit_selling(rows: list[Labelled]) -> dict[str, LinearModel]:
    rows, composed = with_background("selling", rows, "other"), list(composed_statements())
    roles = [row.label for row in rows + composed]
    weights = [
        weight * (ADMISSION_WEIGHT if row.label == Role.SALE else 1)
        for row, weight in zip(rows, _weights(rows), strict=True)
    ]
    weights += [COMPOSED_WEIGHT] * len(composed)
    return {
        name: fit_exclusive(examples(name, rows + composed), roles, 2 * C, weights, MIN_COUNT)
        for name in SELLING_MODELS
    }


def _fit_labels(name: str, rows: Sequence[Labelled], labels: Sequence[str]) -> LinearModel:
    targets = [[label in re.split("[ ,]", row.label) for label in labels] for row in rows]
    return fit_multi_label(examples(name, rows), labels, np.array(targets), 2 * C)


def fit_uses(rows: list[Labelled]) -> dict[str, LinearModel]:
    own_use = [replace(x, label="own_use" * (x.label == "yes")) for x in labelled("own_use")]
    return {
        "uses": _fit_labels("uses", with_background("uses", rows, "-"), list(Use)),
        "own_use": _fit_labels("own_use", with_background("own_use", own_use, ""), ["own_use"]),
    }


def fit_disclosures(rows: list[Labelled]) -> dict[str, LinearModel]:
    stated = [row for row in rows if row.label != "none"]
    rows = with_background("disclosure_stance", rows, "none")
    marks = [set(row.label.split()) for row in rows]
    stances = np.array([[not own.isdisjoint(NAMED), Recipient.NOBODY in own] for own in marks])
    strengths = np.array([[WEAK if "weak" in own else 1] for own in marks])
    seen = examples("disclosure_stance", rows)
    return {
        "disclosure_stance": fit_multi_label(seen, ["gives", "denies"], stances * strengths, C),
        "disclosure_recipient": _fit_labels("disclosure_recipient", stated, [*NAMED, "consent"]),
    }


def fit_opt_outs(rows: list[Labelled]) -> dict[str, LinearModel]:
    offers = [row for row in rows if row.label != "none"]
    rows = with_background("opt_out_party", rows, "none")
    models = {}
    for part, (name, some) in enumerate([("opt_out_party", rows), ("opt_out_purpose", offers)]):
        labels = [row.label.split()[part] for row in some]
        models[name] = fit_exclusive(examples(name, some), labels, C, _weights(some), MIN_COUNT)
    return models


def opp115_segments(split: str) -> list[tuple[Example, list[str]]]:
    """Return what the model of categories sees of each segment, with its categories."""
    segments = [row for row in corpora.rows("opp115/segments.jsonl.gz") if row["split"] == split]
    sentences = corpora.split_paragraphs(segments)
    vectors = encode_multilingual([sentence.text for sentence in sentences])
    found = []
    for segment, members in groupby(range(len(sentences)), lambda n: sentences[n].segment):
        numbers = list(members)
        parsed = [_parsed(sentences[number], ENGLISH) for number in numbers]
        seen = features.segment_example(parsed, vectors[numbers])
        found.append((seen, segments[segment]["majority"]))
    return found


def fit_categories() -> LinearModel:
    segments = opp115_segments("train")
    targets = np.array([[category in own for category in Category] for _, own in segments])
    return fit_multi_label([seen for seen, _ in segments], list(Category), targets, C)


def fit_all() -> Iterator[tuple[str, LinearModel]]:
    """Yield each model with its name."""
    for name in shipped_practices():
        yield name, fit_practice(name, labelled(name))
    yield from fit_selling(labelled("selling")).items()
    yield from fit_uses(labelled("uses")).items()
    yield from fit_disclosures(labelled("disclosures")).items()
    yield from fit_opt_outs(labelled("opt_outs")).items()
    yield "categories", fit_categories()
