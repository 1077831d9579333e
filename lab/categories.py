"""Train and measure the classifier of OPP-115's categories.

The features and constants were chosen by cross-validation by policy over `train` and `dev`.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy import sparse
from scipy.special import logit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from knowledge.analysis import categories
from knowledge.document.sentences import Sentence
from knowledge.models.encoder import Vectors
from knowledge.models.linear import Floats, LinearModel, hashed
from lab.corpora import Record, rows, split_paragraphs, split_text
from lab.fitting import SEED, Array, DesignMatrix, dense_model, fit_soft_labels
from lab.twins import unseen
from lab.vectors import encode

LABELS = (
    "Data Retention",
    "Data Security",
    "Do Not Track",
    "First Party Collection/Use",
    "International and Specific Audiences",
    "Other",
    "Policy Change",
    "Third Party Sharing/Collection",
    "User Access, Edit and Deletion",
    "User Choice/Control",
)
ANNOTATORS = 3
FOLDS = 5
TEXT_C = 15
DECIDING_C = 3
OPENING_WEIGHT = 0.3  # so few words would otherwise count for as much as the whole segment
THRESHOLD = 0.42  # F1 peaks below an even chance


@dataclass(frozen=True)
class SegmentedPolicy:
    segments: list[Record]
    sentences: list[Sentence]
    vectors: Vectors


def train() -> None:
    policies = _policies("train", "dev")
    evidence, by_segment, by_sentence = _fit_text_models(policies)
    by_segment.save(categories.SEGMENT_MODEL)
    by_sentence.save(categories.SENTENCE_MODEL)
    segments = [row for policy in policies for row in policy.segments]
    _fit_deciding_model(evidence, _majority(segments)).save(categories.DECIDING_MODEL)


def evaluate() -> dict[str, float]:
    """Score the shipped weights on the test split, beside Alshamsan and Chaudhry's SVM on TF-IDF.

    The papers' split is by policy. `no_twins` also leaves out each segment with a twin in training.
    """
    policies = _policies("test")
    test = [row for policy in policies for row in policy.segments]
    truth = _majority(test)
    found = np.vstack([_marks(categories.categorise(x.sentences, x.vectors)) for x in policies])
    kept = unseen([row["text"] for row in test], (row["text"] for row in _segments("train", "dev")))
    results = {
        "opp115": (truth, found),
        "opp115_no_twins": (truth[kept], found[kept]),
        "opp115_baseline": (truth, _baseline(test)),
    }
    return {
        f"{name}_{average}_f1": float(f1_score(*pair, average=average))
        for name, pair in results.items()
        for average in ("micro", "macro")
    }


def _baseline(test: Sequence[Record]) -> Array:
    known = _segments("train", "dev")
    model = make_pipeline(
        TfidfVectorizer(stop_words="english"), OneVsRestClassifier(LinearSVC(random_state=SEED))
    )
    model.fit([row["text"] for row in known], _majority(known))
    return np.asarray(model.predict([row["text"] for row in test]))


def _segments(*splits: str) -> list[Record]:
    chosen = (row for row in rows("opp115/segments.jsonl.gz") if row["split"] in splits)
    return sorted(chosen, key=lambda row: (row["policy"], row["segment"]))


def _policies(*splits: str) -> list[SegmentedPolicy]:
    policies = []
    for _, members in groupby(_segments(*splits), lambda row: row["policy"]):
        segments = list(members)
        sentences = split_paragraphs(segments)
        policies.append(SegmentedPolicy(segments, sentences, encode([x.text for x in sentences])))
    return policies


def _marks(names: Sequence[Sequence[str]]) -> Array:
    """Return a matrix of segments by LABELS, with a 1 where the segment has the category."""
    return np.array([[label in found for label in LABELS] for found in names], int)


def _majority(segments: Sequence[Record]) -> Array:
    return _marks([row["majority"] for row in segments])


def _votes(row: Record, spans: Sequence[tuple[int, int]]) -> list[list[float]]:
    """Return, for each span of the segment, the share of annotators who saw each category in it."""
    voters = defaultdict(set)
    for practice in row["practices"]:
        quotes = [x["span"] for x in practice["attributes"].values() if x.get("span")]
        marked = [(at, at + len(x)) for x in quotes if (at := row["text"].find(x)) >= 0]
        touched = [
            (start, end)
            for start, end in spans
            for left, right in marked
            if min(end, right) - max(start, left) >= min(end - start, right - left) / 2
        ]
        for span in touched or spans:  # a practice that marks no words is about the whole segment
            voters[span, practice["category"]].add(practice["annotator"])
    return [[len(voters[span, label]) / ANNOTATORS for label in LABELS] for span in spans]


def _fit_text_models(
    policies: Sequence[SegmentedPolicy],
) -> tuple[Floats, LinearModel, LinearModel]:
    """Return the evidence on each segment, and the two models that score text.

    The evidence comes from fits that left its policy out, or the decider would trust it too much.
    """
    segments, sentences = zip(
        *(categories.examples(x.sentences, x.vectors) for x in policies), strict=True
    )
    corpus = [row for policy in policies for row in policy.segments]
    segment_policy, sentence_policy = (
        np.repeat(range(len(policies)), [len(x) for x in examples])
        for examples in (segments, sentences)
    )

    design = DesignMatrix([example for examples in segments for example in examples])
    openings = hashed(
        [word for examples in segments for example in examples for word in example.bags[1]], 1
    )
    scale = np.ones(design.matrix.shape[1])
    scale[np.flatnonzero(np.isin(design.terms, openings))] = OPENING_WEIGHT
    votes = np.vstack([_votes(row, [(0, len(row["text"]))]) for row in corpus])
    segment_scores, segment_model = _cross_fit(design, scale, votes, segment_policy % FOLDS)

    design = DesignMatrix([example for examples in sentences for example in examples])
    scale = np.ones(design.matrix.shape[1])
    votes = np.vstack([_votes(row, split_text(row["text"])) for row in corpus])
    sentence_scores, sentence_model = _cross_fit(design, scale, votes, sentence_policy % FOLDS)

    evidence = [
        categories.evidence(
            policy.sentences,
            segment_scores[segment_policy == number],
            sentence_scores[sentence_policy == number],
        )
        for number, policy in enumerate(policies)
    ]
    return np.vstack(evidence), segment_model, sentence_model


def _cross_fit(
    design: DesignMatrix, scale: Array, votes: Array, folds: Array
) -> tuple[Floats, LinearModel]:
    """Return each example's scores from the other folds, and a model fitted on them all."""
    matrix = design.matrix @ sparse.diags(scale)
    scores = np.empty(votes.shape, np.float32)
    for fold in range(FOLDS):
        out = folds == fold
        weights, bias = _fit(matrix[~out], votes[~out])
        scores[out] = matrix[out] @ weights.T + bias
    weights, bias = _fit(matrix, votes)
    return scores, design.model(LABELS, weights * scale, bias, multi_label=True)


def _fit(matrix: sparse.csr_matrix, votes: Array) -> tuple[Array, Array]:
    # The dual form suits many more terms than rows.
    estimator = LogisticRegression(
        C=TEXT_C, solver="liblinear", dual=True, tol=0.1, intercept_scaling=2, random_state=SEED
    )
    return fit_soft_labels(estimator, matrix, votes)


def _fit_deciding_model(evidence: Floats, truth: Array) -> LinearModel:
    """Fit a model whose scores are positive from THRESHOLD up."""
    width, count = evidence.shape[1], len(LABELS)
    weights, bias = np.zeros((width, count), np.float32), np.zeros(count, np.float32)
    for label in range(count):
        # Of the first four blocks a category sees only its own column: rare ones overfit the rest.
        seen = np.r_[label : 4 * count : count, 4 * count : width]
        model = LogisticRegression(C=DECIDING_C, solver="newton-cholesky")
        model.fit(evidence[:, seen].astype(np.float64), truth[:, label])
        weights[seen, label], bias[label] = model.coef_[0], model.intercept_[0] - logit(THRESHOLD)
    return dense_model(LABELS, weights, bias)
