"""Linear classifiers as plain arrays. scikit-learn trains them, in lab/; numpy runs them."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from knowledge.errors import SetupError, cause

WEIGHTS = Path(__file__).parent / "weights"

Floats = NDArray[np.float32]
Hashes = NDArray[np.uint32]
Places = NDArray[np.intp]


@dataclass(frozen=True)
class Example:
    """What a classifier sees: bags of terms, each weighed as its own TF-IDF vector, and numbers."""

    bags: Sequence[Sequence[str]]
    dense: Floats = field(default_factory=lambda: np.zeros(0, np.float32))


def hashed(bag: Sequence[str], number: int) -> Hashes:
    """Return the hash of each term. Weights keep only these, and so no text from a corpus."""
    return np.fromiter(_hashes(bag, number), np.uint32, len(bag))


def _hashes(bag: Sequence[str], number: int) -> Iterator[int]:
    return map(zlib.crc32, map(str.encode, bag), repeat(number))


def tfidf(examples: Sequence[Example], terms: Hashes, idf: Floats) -> tuple[Places, Places, Floats]:
    """Return a sparse matrix of examples by the sorted `terms`: its rows, columns and values."""
    bags = [(row, n, bag) for row, x in enumerate(examples) for n, bag in enumerate(x.bags)]
    hashes = np.fromiter(chain.from_iterable(_hashes(bag, n) for _, n, bag in bags), np.uint64)
    owners = np.repeat(np.arange(len(bags), dtype=np.uint64), [len(bag) for *_, bag in bags])
    pairs, counts = np.unique(hashes << 32 | owners, return_counts=True)
    found = (pairs >> 32).astype(np.uint32)
    columns = np.minimum(np.searchsorted(terms, found), len(terms) - 1)
    known = terms[columns] == found
    columns, owner = columns[known], (pairs[known] & 0xFFFFFFFF).astype(np.intp)
    values = (1 + np.log(counts[known])) * idf[columns]
    values /= np.sqrt(np.bincount(owner, values**2))[owner]
    rows = np.array([row for row, *_ in bags], np.intp)[owner]
    return rows, columns, values.astype(np.float32)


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
        """Return the log-odds, as examples by labels."""
        rows, columns, values = tfidf(examples, self.terms, self.idf)
        height, width = len(examples), len(self.labels)
        parts = self.term_weights.take(columns, axis=0).astype(np.float32) * values[:, None]
        cells = (width * rows)[:, None] + np.arange(width)
        words = np.bincount(cells.ravel(), parts.ravel(), height * width).reshape(height, width)
        numbers = np.reshape([x.dense for x in examples], (height, len(self.dense_weights)))
        # Not `@`: on so small a product, BLAS's threads spin for longer than they work.
        dense = np.einsum("en,nl->el", numbers, self.dense_weights)
        return np.asarray(words + dense + self.bias, np.float32)

    def probabilities(self, examples: Sequence[Example]) -> Floats:
        scores = self.scores(examples)
        if self.multi_label:
            return np.exp(-np.logaddexp(0, -scores), dtype=np.float32)
        return np.exp(scores - np.logaddexp.reduce(scores, 1, keepdims=True), dtype=np.float32)

    def save(self, name: str | Path) -> None:
        """Write the weights that `shipped(name)` loads."""
        arrays = {x.name: np.asarray(getattr(self, x.name)) for x in fields(self)}
        halved = {k: v.astype(np.float16) if v.dtype.kind == "f" else v for k, v in arrays.items()}
        np.savez_compressed(_path_of(name), allow_pickle=False, **halved)
        shipped.cache_clear()


def _path_of(name: str | Path) -> Path:
    return name if isinstance(name, Path) else WEIGHTS / f"{name}.npz"


@cache
def shipped(name: str | Path) -> LinearModel:
    """Return weights that come with the package: by their name in weights/, or by their path."""
    saved = arrays_in(_path_of(name))
    return LinearModel(
        tuple(saved["labels"].tolist()),
        bool(saved["multi_label"]),
        *(saved[x] for x in ("terms", "idf", "term_weights")),  # large, so left as float16
        *(saved[x].astype(np.float32) for x in ("dense_weights", "bias")),
    )


def arrays_in(path: Path) -> dict[str, NDArray[Any]]:
    try:
        with np.load(path, allow_pickle=False) as saved:
            return dict(saved)
    except (OSError, ValueError, EOFError, BadZipFile, zlib.error) as error:
        raise SetupError(cause("models.damaged_weights", path=str(path))) from error
