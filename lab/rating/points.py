"""Fit each factor's points by ordinal logistic regression, with their signs fixed."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from knowledge.policy import Policy
from knowledge.taxonomy.risk import SEVERITY, Risk
from knowledge.verdicts.rating import (
    BASE,
    HIGH_FROM,
    MEDIUM_FROM,
    PROMISES,
    SPREADING,
    WORRIES,
    stated_factors,
)
from knowledge.verdicts.selling_rule import SaleStatus
from lab.fitting import Array
from lab.rating.labels import Case

FACTORS = (*WORRIES, *PROMISES)
POINTS_PER_LOGIT = 5
LEAST_POINTS = 2  # whatever is named as a reason must count for something
# Many factors go together, so each is drawn towards what the levels' definitions suggest.
USUAL_POINTS, GRAVE_POINTS, PULL = 6, 14, 0.02
GRAVE = (SaleStatus.SELLS, *SPREADING)
UNSURE_WORTH = 0.5  # of a clear case


def fit_points(known: Sequence[Case], policies: Sequence[Policy]) -> dict[str, int]:
    """Return the base and each factor's points. `policies` are those of the cases, in order."""
    signs = np.array([-1 if name in PROMISES else 1 for name in FACTORS])
    strengths = np.array([_strengths(policy) for policy in policies]) * signs
    levels = np.array([SEVERITY[case.risk] for case in known])
    worth = np.array([1 if case.sure else UNSURE_WORTH for case in known])
    worth = worth * len(levels) / len(SEVERITY) / np.bincount(levels)[levels]  # each level alike
    expected = np.array([GRAVE_POINTS if name in GRAVE else USUAL_POINTS for name in FACTORS])
    edges = np.array([-np.inf, MEDIUM_FROM - 0.5, HIGH_FROM - 0.5, np.inf])
    tops, bottoms = edges[levels + 1], edges[levels]
    # A policy with no promise is lifted to medium anyway, so any score below high suits it.
    lifted = (strengths >= 0).all(axis=1) & (levels < SEVERITY[Risk.HIGH])
    tops[lifted], bottoms[lifted] = HIGH_FROM - 0.5, -np.inf

    def loss(points: Array) -> float:
        scores = points[0] + strengths @ points[1:]
        below_top = expit((tops - scores) / POINTS_PER_LOGIT)
        below_bottom = expit((bottoms - scores) / POINTS_PER_LOGIT)
        surprise = -worth @ np.log(below_top - below_bottom + 1e-9)
        return float(surprise + PULL * np.sum((points[1:] - expected) ** 2))

    start = np.array([MEDIUM_FROM, *[LEAST_POINTS] * len(FACTORS)], float)
    bounds = [(0, None), *[(LEAST_POINTS, None)] * len(FACTORS)]
    base, *sizes = minimize(loss, start, method="L-BFGS-B", bounds=bounds).x
    points = zip(FACTORS, signs * sizes, strict=True)
    return {BASE: round(base)} | {str(name): round(value) for name, value in points}


def _strengths(policy: Policy) -> list[float]:
    stated = {name: strength for name, strength, _ in stated_factors(policy)}
    return [stated.get(name, 0) for name in FACTORS]
