"""Fit the two models of knowledge/analysis/gdpr.py."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import LinearSVC

from knowledge.analysis import gdpr as finding
from knowledge.models.linear import Example, Floats, LinearModel, hashed
from knowledge.taxonomy.gdpr import concepts
from lab.fitting import SEED, Array, DesignMatrix, dense_model, stacked
from lab.gdpr.corpus import GoppcPolicy, policies

FOLDS = frozenset(range(5))
FEWEST = 60  # examples of a concept, for it to be learnt
MIN_COUNT = 4
C = 0.3
TITLE_WEIGHT = 0.6  # of the section title's terms, beside the block's own
VECTOR_SHARE = 0.3  # of a score; the rest comes from the terms
STEP = 64  # term weights are rounded to such fractions, so that they compress


def train() -> None:
    fit_text_model(FOLDS).save(finding.TEXT_MODEL)
    fit_deciding_model(FOLDS).save(finding.DECIDING_MODEL)


@cache
def labels() -> tuple[str, ...]:
    """Return the concepts with enough examples, but for 19, which marks whatever fits no other."""
    counts = Counter(
        concept for policy in policies() for votes in policy.votes for concept in set.union(*votes)
    )
    return tuple(x for x in concepts() if counts[x] >= FEWEST and x != "19")


def truth(chosen: Sequence[GoppcPolicy]) -> Array:
    """Return blocks by labels. A block has a concept if either annotator gave it or a part."""
    merged = [set.union(*votes) for policy in chosen for votes in policy.votes]
    return np.array([[label in listed for label in labels()] for listed in merged])


@cache
def fit_text_model(folds: frozenset[int]) -> LinearModel:
    """Fit an SVM on the terms, blended with a ridge regression on the vectors."""
    chosen = [x for x in policies() if x.fold in folds]
    examples = [example for policy in chosen for example in policy.blocks.block_examples]
    design, marks = DesignMatrix([Example(x.bags) for x in examples], MIN_COUNT), truth(chosen)
    in_titles = hashed(list({term for example in examples for term in example.bags[1]}), 1)
    scale = np.where(np.isin(design.terms, in_titles), TITLE_WEIGHT, 1)
    matrix = design.matrix @ sparse.diags(scale)
    svms = [LinearSVC(C=C, dual=True, tol=0.1, random_state=SEED).fit(matrix, y) for y in marks.T]
    ridge = Ridge().fit(np.array([x.dense for x in examples]), 2.0 * marks - 1)
    svm_weights, svm_bias = stacked(svms)
    by_term = (1 - VECTOR_SHARE) * svm_weights * scale
    weights = np.hstack([np.round(STEP * by_term) / STEP, VECTOR_SHARE * ridge.coef_])
    bias = (1 - VECTOR_SHARE) * svm_bias + VECTOR_SHARE * ridge.intercept_
    return design.model(labels(), weights, bias, multi_label=True)


def fit_deciding_model(folds: frozenset[int]) -> LinearModel:
    """Fit the model that weighs the text model's scores.

    Each policy's scores come from a text model that hasn't seen it, or they'd be trusted too much.
    """
    chosen = [x for x in policies() if x.fold in folds]
    by_policy = [evidence(policy, fit_text_model(folds - {policy.fold})) for policy in chosen]
    rows = np.vstack(by_policy).astype(np.float64)
    marks, count = truth(chosen), len(labels())
    weights, bias = np.zeros((rows.shape[1], count), np.float32), np.zeros(count, np.float32)
    for column, label in enumerate(labels()):
        # A concept sees only its own columns and its parent's: rare ones overfit the rest.
        family = [
            n for n, other in enumerate(labels()) if other in (label, concepts()[label].parent)
        ]
        seen = [*(kind * count + n for kind in range(finding.KINDS) for n in family), -2, -1]
        model = LogisticRegression(solver="newton-cholesky").fit(rows[:, seen], marks[:, column])
        weights[seen, column], bias[column] = model.coef_[0], model.intercept_[0]
    return dense_model(labels(), weights, bias)


def evidence(policy: GoppcPolicy, model: LinearModel) -> Floats:
    return finding.evidence(policy.blocks, labels(), model.scores(policy.blocks.block_examples))
