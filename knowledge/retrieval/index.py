"""Passages near a question's vector, through FAISS."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from knowledge.errors import Unfinished
from knowledge.models.encoder import Vectors
from knowledge.policy import Passage, Policy


def in_categories(policy: Policy, categories: Collection[str]) -> list[Passage]:
    """The passages of the segments that have any of `categories`."""
    if policy.unfinished:
        raise Unfinished
    return [x for x in policy.passages if any(name in categories for name in x.categories)]


def nearest(
    policy: Policy, vector: Vectors, among: Collection[Passage], limit: int
) -> list[tuple[Passage, float]]:
    """With their cosine similarity, best first."""
    numbers = np.array([passage.number for passage in among], int)
    return [(policy.passages[x], y) for x, y in nearest_rows(policy, vector, numbers, limit)]


def nearest_rows(
    policy: Policy, vector: Vectors, numbers: NDArray[np.int_], limit: int
) -> list[tuple[int, float]]:
    """As `nearest`, by passage number. The search is exact, and needs no index."""
    if not numbers.size:
        return []
    import faiss  # slow to import, and most questions need no search

    query, most = vector.reshape(1, -1), min(limit, len(numbers))
    scores, rows = faiss.knn(query, policy.vectors[numbers], most, faiss.METRIC_INNER_PRODUCT)
    return list(zip(numbers[rows[0]].tolist(), scores[0].tolist(), strict=True))
