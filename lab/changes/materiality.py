"""Train and measure the model that weighs whether a change matters.

It learns from labelled real updates and from written edits, and is cross-validated by service.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from knowledge.changes.alignment import align
from knowledge.changes.comparing import remembering
from knowledge.changes.describing import facts_of, material_among
from knowledge.changes.weighing import MODEL, ChangeFacts, example, weigh
from knowledge.document.formats import Format
from knowledge.document.sentences import Sentence
from knowledge.models.linear import LinearModel
from lab import corpora, vectors
from lab.changes.edits import SAME, as_policy
from lab.fitting import DesignMatrix
from lab.twins import find_twins

C = 3
SIZE_POWER = -0.3  # a change weighs its update's number of changes, to this power
FOLDS = 5
MATERIAL = "material"
EDIT = re.compile(r"\[([^>\]]*)>([^\]]*)\]")


@dataclass(frozen=True)
class Update:
    """Two versions' changes. `matters` has a label for each, or None where that is doubtful."""

    service: str
    label: str
    changes: list[ChangeFacts]
    matters: list[bool | None]


def _changes(old: Sequence[Sentence], new: Sequence[Sentence]) -> list[ChangeFacts]:
    encode = remembering(vectors.encode, {})
    return facts_of(old, new, align(old, new, encode).matches, encode)


@cache
def real() -> list[Update]:
    labels = {key: rest for key, *rest in corpora.table("changes/updates.tsv")}
    updates = []
    for row in corpora.rows("unlabelled/versions.jsonl.gz"):
        if labelled := labels.get(corpora.text_key(row["old"] + row["new"])):
            old, new = (
                corpora.parse_page(row[side].encode(), Format.MARKDOWN)[1]
                for side in ("old", "new")
            )
            updates.append(labelled_update(row["name"], _changes(old, new), *labelled))
    return updates


def labelled_update(
    service: str, changes: list[ChangeFacts], label: str, mattering: str, harmless: str
) -> Update:
    known = dict.fromkeys(harmless.split(), False) | dict.fromkeys(mattering.split(), True)
    keys = [corpora.text_key(f"{x.old.text} became {x.new.text}") for x in changes]
    return Update(service, label, changes, [known.get(key) for key in keys])


def written() -> Iterator[Update]:
    """Yield each written edit, and each piece of a page's furniture, as an update of its own."""
    furniture = [[SAME, f"[>{text}]"] for [text] in corpora.table("changes/furniture.tsv")]
    for label, text in corpora.table("changes/training_edits.tsv") + furniture:
        changes = _changes(as_policy(EDIT.sub(r"\1", text)), as_policy(EDIT.sub(r"\2", text)))
        matters = label != SAME
        yield Update(text, MATERIAL if matters else SAME, changes, [matters] * len(changes))


def fit(updates: Sequence[Update]) -> LinearModel:
    """Fit a model on the changes that no rule settles.

    The changes of a small update weigh more, as one of them alone decides on an alert.
    """
    rows = [
        (example(change), matters, len(update.changes) ** SIZE_POWER)
        for update in updates
        for change, matters in zip(update.changes, update.matters, strict=True)
        if matters is not None and change.settled is None
    ]
    examples, labels, weights = zip(*rows, strict=True)
    design = DesignMatrix(examples)
    fitted = LogisticRegression(C=C, solver="newton-cg").fit(design.matrix, labels, weights)
    return design.model([MATERIAL], fitted.coef_, fitted.intercept_, multi_label=True)


def train() -> None:
    fit([*real(), *written()]).save(MODEL)


def cross_validated(updates: Sequence[Update]) -> list[list[float]]:
    """Return each change's chance, from a model that saw neither its service nor a near twin."""
    texts = [" ".join(x.new.text or x.old.text for x in update.changes) for update in updates]
    twins = find_twins(texts, texts)
    chances: list[list[float]] = [[] for _ in updates]
    for kept, held in GroupKFold(FOLDS).split(updates, groups=[x.service for x in updates]):
        barred = {twin for number in held for twin in twins[number]}
        model = fit([updates[number] for number in kept if number not in barred])
        for number in held:
            chances[number] = weigh(updates[number].changes, model)
    return chances


def figures(updates: Sequence[Update], chances: Sequence[Sequence[float]]) -> dict[str, float]:
    shown = [material_among(own) for own in chances]
    alerts = [(update.label, any(own)) for update, own in zip(updates, shown, strict=True)]
    changes = [
        pair
        for update, own in zip(updates, shown, strict=True)
        for pair in zip(update.matters, own, strict=True)
    ]
    found = {
        "caught": [alert for label, alert in alerts if label == MATERIAL],
        "false_alarms": [alert for label, alert in alerts if label == SAME],
        "shown": [told for matters, told in changes if matters],
        "harmless_shown": [told for matters, told in changes if matters is False],
    }
    return {f"updates_{name}": float(np.mean(flags)) for name, flags in found.items()}


def evaluate() -> dict[str, float]:
    return figures(real(), cross_validated([*real(), *written()])[: len(real())])
