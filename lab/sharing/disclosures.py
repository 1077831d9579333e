"""Train and measure the models that say who gets the data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import f1_score, precision_score, recall_score

from knowledge.analysis.disclosures import (
    LEAST_OWN_USE,
    LEAST_PROBABILITY,
    OWN_USE,
    Recipient,
    example,
    is_candidate,
    may_allow_own_use,
    needs_consent,
    predict,
)
from knowledge.document.sentences import Sentence
from knowledge.models.linear import Example, LinearModel
from lab.corpora import key, policies, table, written_sentence
from lab.fitting import fit_multi_label
from lab.sharing.labelled import FOLDS, fold_of, labelled
from lab.vectors import encode

CORPORA = ("modern", "c3pa")
NAMED = [recipient for recipient in Recipient if recipient is not Recipient.NOBODY]
WEAK = 0.6  # the target for a true but poor quote, so that a whole statement outranks it
STANCE_C = 10
RECIPIENT_C = 30
OWN_USE_C = 30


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
        for x in labelled("sharing/disclosures.tsv", CORPORA, is_candidate)
    ]
    found += [
        (written_sentence(lead_in, text), labels, None)
        for labels, lead_in, text in table("sharing/written_disclosures.tsv")
    ]
    return _as_rows(found)


def load_own_use() -> list[LabelledDisclosure]:
    """Return sentences labelled `yes` or `no`. Others' marketing is a `yes`, unless by consent."""
    rows: dict[str, tuple[Sentence, str, int | None]] = {}
    for found in labelled("sharing/disclosures.tsv", CORPORA, may_allow_own_use):
        labels = found.columns[0].split()
        unasked = Recipient.MARKETERS in labels and "consent" not in labels
        # Of advertisers and partners, these labels don't say what they may do with the data.
        if unasked or {Recipient.ADVERTISERS, Recipient.PARTNERS}.isdisjoint(labels):
            answer = "yes" if unasked else "no"
            rows[key(found.sentence)] = found.sentence, answer, fold_of(found.policy)
    for found in labelled("sharing/own_use.tsv", CORPORA, may_allow_own_use):
        rows[key(found.sentence)] = found.sentence, found.columns[0], fold_of(found.policy)
    written = table("sharing/written_own_use.tsv")
    return _as_rows([*rows.values(), *((Sentence(text), label, None) for label, text in written)])


def _as_rows(found: Sequence[tuple[Sentence, str, int | None]]) -> list[LabelledDisclosure]:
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


def fit_own_use(rows: Sequence[LabelledDisclosure]) -> LinearModel:
    targets = np.array([["yes" in row.labels] for row in rows])
    return fit_multi_label([row.example for row in rows], [OWN_USE], targets, OWN_USE_C)


def train() -> None:
    stance, recipient = fit(load())
    stance.save("disclosure_stance")
    recipient.save("disclosure_recipient")
    fit_own_use(load_own_use()).save(f"disclosure_{OWN_USE}")


def evaluate() -> dict[str, float]:
    """Cross-validate by policy, against model labels."""
    rows = load()
    models = [fit([row for row in rows if row.fold != fold]) for fold in range(FOLDS)]
    top = _marketers_top_precision(rows, models)
    figures = _sentence_figures(rows, models) | own_use_figures()
    return figures | {"disclosure_marketers_top_precision": top}


def own_use_figures() -> dict[str, float]:
    rows = load_own_use()
    truth, found = [], []
    for fold in range(FOLDS):
        held = [row for row in rows if row.fold == fold]
        model = fit_own_use([row for row in rows if row.fold != fold])
        truth += ["yes" in row.labels for row in held]
        found += list(model.probabilities([row.example for row in held])[:, 0] >= LEAST_OWN_USE)
    return {
        "disclosure_own_use_precision": float(precision_score(truth, found)),
        "disclosure_own_use_recall": float(recall_score(truth, found)),
    }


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
