"""Fit the two rankers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import minimize

from knowledge.models.linear import Example, LinearModel
from knowledge.verdicts.routes.cues import DELETION
from knowledge.verdicts.routes.features import examples_of
from knowledge.verdicts.routes.ranking import CONTACT_WEIGHTS, ROUTE_WEIGHTS
from lab.actions.cases import Case, composed_cases, is_among, is_right, labelled_cases, quote_key
from lab.fitting import Array, DesignMatrix

WORD_PENALTY, CUE_PENALTY = 0.15, 1.2  # on the squared weights
BEST_WORTH = 0.5  # of ranking the best answer first, beside ranking any acceptable one first
MIN_COUNT = 5


@dataclass(frozen=True)
class Ranking:
    """One policy's candidates for one answer, and which of them are `acceptable` and `best`."""

    examples: Sequence[Example]
    acceptable: Sequence[bool]
    best: Sequence[bool]
    weight: float


def train() -> None:
    contacts, routes = fit_both([*labelled_cases(), *composed_cases()])
    contacts.save(CONTACT_WEIGHTS)
    routes.save(ROUTE_WEIGHTS)


def fit_both(cases: Sequence[Case]) -> tuple[LinearModel, LinearModel]:
    """Return the ranker of contacts, and that of routes."""
    contacts = [x for case in cases if "contact" in case.labels for x in _of_contacts(case)]
    return _fit(contacts), _fit([_of_routes(case) for case in cases if "deletion" in case.labels])


@cache
def _of_contacts(case: Case) -> list[Ranking]:
    """Return the choice of an email address, and that of a form."""
    wanted = case.labels["contact"]
    emails = [route for route in case.found.routes if route.email]
    forms = [route for route in case.found.routes if route.url]
    return [
        Ranking(
            examples_of(case.found, routes, DELETION),
            [is_right(wanted, route) for route in routes],
            [is_among(route, wanted["best"]) for route in routes],
            case.weight,
        )
        for routes in (emails, forms)
    ]


@cache
def _of_routes(case: Case) -> Ranking:
    wanted, routes = case.labels["deletion"], case.found.routes
    contact = case.labels.get("contact", {}).get("best", ())
    contacts = [route.address for route in routes if is_among(route, contact)]
    acceptable = [x for x in routes if quote_key(x) in wanted["quotes"] and is_right(wanted, x)]
    return Ranking(
        examples_of(case.found, routes, DELETION, contacts),
        [route in acceptable for route in routes],
        [route in acceptable and quote_key(route) in wanted["best"] for route in routes],
        case.weight,
    )


def _fit(choices: Sequence[Ranking]) -> LinearModel:
    """Fit a softmax over each choice's candidates and "none", which is right if no other is."""
    choices = [choice for choice in choices if choice.examples]
    design = DesignMatrix([x for choice in choices for x in choice.examples], MIN_COUNT)
    owners = np.repeat(np.arange(len(choices)), [len(choice.examples) for choice in choices])
    acceptable = np.concatenate([choice.acceptable for choice in choices])
    best = np.concatenate([x.best if any(x.best) else x.acceptable for x in choices])
    has_none = np.bincount(owners, acceptable) == 0
    counts = np.array([choice.weight for choice in choices])
    penalties = np.where(
        np.arange(design.matrix.shape[1]) < len(design.terms), WORD_PENALTY, CUE_PENALTY
    )

    def loss(parameters: Array) -> tuple[float, Array]:
        weights, bias = parameters[:-1], parameters[-1]
        odds = np.exp(design.matrix @ weights + bias)
        total = 1 + np.bincount(owners, odds)
        value, slopes = penalties @ weights**2 / 2, np.zeros(len(odds))
        for wanted, worth in ((acceptable, 1), (best, BEST_WORTH)):
            right = has_none + np.bincount(owners, odds * wanted)
            value += worth * counts @ np.log(total / right)
            slopes += worth * counts[owners] * odds * (1 / total[owners] - wanted / right[owners])
        return value, np.r_[design.matrix.T @ slopes + penalties * weights, slopes.sum()]

    fitted = minimize(loss, np.zeros(design.matrix.shape[1] + 1), jac=True, method="L-BFGS-B").x
    return design.model(["right"], fitted[None, :-1], fitted[-1:], multi_label=True)
