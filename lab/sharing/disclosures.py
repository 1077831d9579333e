"""Train and measure the models that say who gets the data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import f1_score, precision_score, recall_score

from knowledge.analysis.disclosures import (
    LEAST_PROBABILITY,
    Recipient,
    example,
    is_candidate,
    needs_consent,
    predict,
)
from knowledge.document.sentences import Sentence
from knowledge.models.linear import Example, LinearModel
from lab.corpora import key, policies, table, written_sentence
from lab.fitting import fit_multi_label
from lab.sharing.labelled import FOLDS, fold_of, labelled
from lab.vectors import encode

NAMED = [recipient for recipient in Recipient if recipient is not Recipient.NOBODY]
WEAK = 0.6  # the target for a true but poor quote, so that a whole statement outranks it
STANCE_C = 10
RECIPIENT_C = 30


@dataclass(frozen=True)
class LabelledDisclosure:
    """A labelled sentence. A written one has no fold: it is always trained on, and never scored."""

    sentence: Sentence
    example: Example
    labels: frozenset[str]
    fold: int | None

    @property
    def gives(self) -> bool:
        return not self.labels.isdisjoint(NAMED)


def load() -> list[LabelledDisclosure]:
    found: list[tuple[Sentence, str, int | None]] = [
        (x.sentence, x.columns[0], fold_of(x.policy))
        for x in labelled("sharing/disclosures.tsv", ["modern", "c3pa"], is_candidate)
    ]
    found += [
        (written_sentence(lead_in, text), labels, None)
        for labels, lead_in, text in table("sharing/written_disclosures.tsv")
    ]
    vectors = encode([sentence.text for sentence, _, _ in found])
    return [
        LabelledDisclosure(sentence, example(sentence, vector), frozenset(labels.split()), fold)
        for (sentence, labels, fold), vector in zip(found, vectors, strict=True)
    ]


def fit(rows: Sequence[LabelledDisclosure]) -> tuple[LinearModel, LinearModel]:
    """Fit the model of whether data is given, and the model of who gets it."""
    stances = np.array([[row.gives, Recipient.NOBODY in row.labels] for row in rows])
    strengths = np.array([[WEAK if "weak" in row.labels else 1] for row in rows])
    stance = fit_multi_label(
        [row.example for row in rows], ["gives", "denies"], stances * strengths, STANCE_C
    )
    stated = [row for row in rows if row.gives or Recipient.NOBODY in row.labels]
    labels = [*NAMED, "consent"]
    targets = np.array([[label in row.labels for label in labels] for row in stated])
    return stance, fit_multi_label([row.example for row in stated], labels, targets, RECIPIENT_C)


def train() -> None:
    stance, recipient = fit(load())
    stance.save("disclosure_stance")
    recipient.save("disclosure_recipient")


def evaluate() -> dict[str, float]:
    """Cross-validate by policy, against model labels."""
    rows = load()
    models = [fit([row for row in rows if row.fold != fold]) for fold in range(FOLDS)]
    top = _marketers_top_precision(rows, models)
    return _sentence_figures(rows, models) | {"disclosure_marketers_top_precision": top}


def _sentence_figures(
    rows: Sequence[LabelledDisclosure], models: Sequence[tuple[LinearModel, LinearModel]]
) -> dict[str, float]:
    truth, found, consent = [], [], []
    for fold, pair in enumerate(models):
        held = [row for row in rows if row.fold == fold]
        for row, probabilities, probability in zip(
            held, *predict([x.example for x in held], *pair), strict=True
        ):
            truth.append([recipient in row.labels for recipient in Recipient])
            found.append(probabilities >= LEAST_PROBABILITY)
            if row.gives:
                consent.append(("consent" in row.labels, needs_consent(row.sentence, probability)))
    return {
        "disclosure_precision": float(precision_score(truth, found, average="micro")),
        "disclosure_recall": float(recall_score(truth, found, average="micro")),
        "disclosure_consent_f1": float(f1_score(*zip(*consent, strict=True))),
    }


def _marketers_top_precision(
    rows: Sequence[LabelledDisclosure], models: Sequence[tuple[LinearModel, LinearModel]]
) -> float:
    """Return how often a policy's best sentence on marketers is right, where it has a label."""
    labels = {key(row.sentence): row.labels for row in rows}
    right = []
    for policy in policies("modern"):
        sentences = list(filter(is_candidate, policy.sentences))
        if not sentences:
            continue
        examples = list(map(example, sentences, encode([x.text for x in sentences])))
        probabilities, _ = predict(examples, *models[fold_of(policy)])
        column = probabilities[:, list(Recipient).index(Recipient.MARKETERS)]
        top = labels.get(key(sentences[column.argmax()]))
        if top and column.max() >= LEAST_PROBABILITY:
            right.append(Recipient.MARKETERS in top)
    return float(np.mean(right))
