"""Fit a LinearModel with scikit-learn."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from knowledge.models.linear import Example, Floats, Hashes, LinearModel, hashed, tfidf

SEED = 0

Array = NDArray[Any]


class DesignMatrix:
    """Examples as a matrix, over the terms that at least `min_count` of them have."""

    def __init__(self, examples: Sequence[Example], min_count: int = 2) -> None:
        seen = [
            np.unique(hashed(bag, number))
            for example in examples
            for number, bag in enumerate(example.bags)
        ]
        terms, counts = np.unique(np.concatenate(seen), return_counts=True)
        kept = counts >= min_count
        self.terms: Hashes = terms[kept]
        self.idf: Floats = (np.log((1 + len(examples)) / (1 + counts[kept])) + 1).astype(np.float32)
        rows, columns, values = tfidf(examples, self.terms, self.idf)
        words = sparse.csr_matrix((values, (rows, columns)), (len(examples), len(self.terms)))
        numbers = sparse.csr_matrix(np.array([x.dense for x in examples]))
        self.matrix = sparse.hstack([words, numbers], "csr", np.float64)

    def model(
        self, labels: Sequence[str], weights: Array, bias: Array, *, multi_label: bool
    ) -> LinearModel:
        """Return a model over these terms. `weights` has a row for each label, like `coef_`."""
        by_term, by_number = np.split(weights.T.astype(np.float32), [len(self.terms)])
        return LinearModel(
            tuple(map(str, labels)),
            multi_label,
            self.terms,
            self.idf,
            by_term,
            by_number,
            bias.astype(np.float32),
        )


def fit_exclusive(
    examples: Sequence[Example],
    labels: Sequence[str],
    c: float,
    weights: Sequence[float] | None = None,
    min_count: int = 2,
) -> LinearModel:
    """Fit a model that gives each example one label, out of three or more."""
    design = DesignMatrix(examples, min_count)
    fitted = LogisticRegression(C=c, solver="newton-cg", max_iter=200, tol=1e-5)
    fitted.fit(design.matrix, labels, sample_weight=weights)
    return design.model(fitted.classes_, fitted.coef_, fitted.intercept_, multi_label=False)


def fit_multi_label(
    examples: Sequence[Example], labels: Sequence[str], targets: Array, c: float
) -> LinearModel:
    """Fit a model that gives each example any number of labels. `targets` is examples by labels."""
    design = DesignMatrix(examples)
    estimator = LogisticRegression(C=c, solver="liblinear", intercept_scaling=10, random_state=SEED)
    weights, bias = fit_soft_labels(estimator, design.matrix, np.asarray(targets, np.float64))
    return design.model(labels, weights, bias, multi_label=True)


def fit_soft_labels(
    estimator: LogisticRegression, matrix: sparse.csr_matrix, targets: Array
) -> tuple[Array, Array]:
    """Fit the estimator to each column of `targets`, and return the weights and the biases.

    A target may be a fraction, such as a share of votes. Its row then counts both for and against.
    """
    fitted = []
    for column in targets.T:
        yes, no = np.flatnonzero(column > 0), np.flatnonzero(column < 1)
        answers = np.r_[np.ones(len(yes)), np.zeros(len(no))]
        shares = np.r_[column[yes], 1 - column[no]]
        fitted.append(clone(estimator).fit(matrix[np.r_[yes, no]], answers, sample_weight=shares))
    return stacked(fitted)


def stacked(fitted: Collection[Any]) -> tuple[Array, Array]:
    """Return the weights and the biases of several two-class estimators, a row for each."""
    return np.vstack([x.coef_ for x in fitted]), np.concatenate([x.intercept_ for x in fitted])


def dense_model(labels: Sequence[str], weights: Floats, bias: Floats) -> LinearModel:
    """Return a multi-label model that sees no terms. `weights` is numbers by labels."""
    no_weights = np.zeros((0, len(labels)), np.float32)
    no_terms, no_idf = np.zeros(0, np.uint32), np.zeros(0, np.float32)
    return LinearModel(tuple(labels), True, no_terms, no_idf, no_weights, weights, bias)


def weighted_f1(truth: Sequence[str] | Array, found: Sequence[str] | Array) -> float:
    return float(f1_score(truth, found, average="weighted", zero_division=0))
