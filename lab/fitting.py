"""Fit a LinearModel with scikit-learn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from knowledge.models.linear import Example, Floats, Hashes, LinearModel, hashed, tfidf

SEED = 0


class Design:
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
        self, labels: Sequence[str], weights: NDArray[Any], bias: NDArray[Any], multi_label: bool
    ) -> LinearModel:
        """`weights` has a row for each label, as scikit-learn's `coef_` does."""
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
    """One label for each example, out of three or more."""
    design = Design(examples, min_count)
    fitted = LogisticRegression(C=c, solver="newton-cg", max_iter=200, tol=1e-5)
    fitted.fit(design.matrix, labels, sample_weight=weights)
    return design.model(fitted.classes_, fitted.coef_, fitted.intercept_, multi_label=False)


def fit_multi_label(
    examples: Sequence[Example],
    labels: Sequence[str],
    targets: NDArray[Any],
    c: float,
    min_count: int = 2,
) -> LinearModel:
    """`targets` is examples by labels. A fraction, such as a share of votes, is a soft label."""
    design = Design(examples, min_count)
    fitted = []
    for column in np.asarray(targets, np.float64).T:
        yes, no = np.flatnonzero(column > 0), np.flatnonzero(column < 1)
        model = LogisticRegression(C=c, solver="liblinear", intercept_scaling=10, random_state=SEED)
        model.fit(
            design.matrix[np.r_[yes, no]],
            np.r_[np.ones(len(yes)), np.zeros(len(no))],
            sample_weight=np.r_[column[yes], 1 - column[no]],
        )
        fitted.append(model)
    weights = np.vstack([model.coef_ for model in fitted])
    bias = np.concatenate([model.intercept_ for model in fitted])
    return design.model(labels, weights, bias, multi_label=True)
