"""Linear classifiers as plain arrays. scikit-learn trains them, in lab/; numpy runs them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).parent / "weights"

Floats = NDArray[np.float32]
Hashes = NDArray[np.uint32]


@dataclass(frozen=True)
class Example:
    """What a classifier sees: bags of terms, each weighed as its own TF-IDF vector, and numbers."""

    bags: Sequence[Sequence[str]]
    dense: Floats = field(default_factory=lambda: np.zeros(0, np.float32))


def hashed(bag: Sequence[str], number: int) -> Hashes:
    """Terms are kept only as hashes, so that the weights hold no text from a corpus."""
    return np.fromiter((crc32(term.encode(), number) for term in bag), np.uint32, len(bag))


def tfidf(example: Example, terms: Hashes, idf: Floats) -> tuple[NDArray[np.intp], Floats]:
    """Where the example's terms stand in the sorted `terms`, and their weights."""
    columns, weights = [np.zeros(0, np.intp)], [np.zeros(0, np.float32)]
    for number, bag in enumerate(example.bags):
        found, counts = np.unique(hashed(bag, number), return_counts=True)
        at = np.minimum(np.searchsorted(terms, found), len(terms) - 1)
        known = terms[at] == found
        values = ((1 + np.log(counts[known])) * idf[at[known]]).astype(np.float32)
        columns.append(at[known])
        weights.append(values / (np.linalg.norm(values) or 1))
    return np.concatenate(columns), np.concatenate(weights)


@dataclass(frozen=True)
class LinearModel:
    """Logistic regression: over exclusive labels, or one for each label if `multi_label`."""

    labels: tuple[str, ...]
    multi_label: bool
    terms: Hashes
    idf: Floats
    term_weights: Floats  # terms by labels
    dense_weights: Floats  # numbers by labels
    bias: Floats

    def scores(self, examples: Sequence[Example]) -> Floats:
        """Log-odds, as examples by labels."""
        scores = np.empty((len(examples), len(self.labels)), np.float32)
        for row, example in enumerate(examples):
            columns, values = tfidf(example, self.terms, self.idf)
            scores[row] = values @ self.term_weights[columns] + example.dense @ self.dense_weights
        return scores + self.bias

    def probabilities(self, examples: Sequence[Example]) -> Floats:
        scores = self.scores(examples)
        if self.multi_label:
            return np.exp(-np.logaddexp(0, -scores), dtype=np.float32)
        return np.exp(scores - np.logaddexp.reduce(scores, 1, keepdims=True), dtype=np.float32)

    def save(self, name: str) -> None:
        arrays = {x.name: np.asarray(getattr(self, x.name)) for x in fields(self)}
        halved = {k: v.astype(np.float16) if v.dtype.kind == "f" else v for k, v in arrays.items()}
        np.savez_compressed(WEIGHTS / f"{name}.npz", allow_pickle=False, **halved)
        shipped.cache_clear()


@cache
def shipped(name: str) -> LinearModel:
    """The weights called `name` that come with the package."""
    with np.load(WEIGHTS / f"{name}.npz", allow_pickle=False) as saved:
        return LinearModel(
            tuple(saved["labels"].tolist()),
            bool(saved["multi_label"]),
            saved["terms"],
            *(
                saved[x].astype(np.float32)
                for x in ("idf", "term_weights", "dense_weights", "bias")
            ),
        )
