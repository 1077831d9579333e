"""Picks a policy's privacy contact and its routes to a right, with two trained rankers.

A ranker's score is a route's log-odds against the answer "the policy gives none".
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from knowledge.models.linear import Example, LinearModel
from knowledge.policy import Passage
from knowledge.verdicts.routes.candidates import PossibleRoutes, Route
from knowledge.verdicts.routes.cues import CUES, RIGHTS
from knowledge.verdicts.routes.features import OFTEN, examples_of

CONTACT_WEIGHTS, ROUTE_WEIGHTS = "route_contact", "route_right"
FAR_WORSE = 4.0  # in log-odds; beside so much better a form, an address is for something else
UNLIKELY = -3.0  # in log-odds; any likelier instruction beats no route to a right that is granted
ASIDES = frozenset(("marketing", "children", "representative", "authority", "security"))

Favour = Callable[[Passage], float]  # log-odds to add to a passage's routes


@dataclass(frozen=True)
class Contact:
    """Where a policy says to send a request about privacy."""

    email: Route | None = None
    form: Route | None = None

    @property
    def routes(self) -> list[Route]:
        return [route for route in (self.email, self.form) if route]

    @property
    def first(self) -> Route | None:
        return self.email or self.form

    @property
    def addresses(self) -> list[str]:
        return [route.address for route in self.routes]


def find_contact(
    found: PossibleRoutes, right: str, model: LinearModel, favour: Favour | None = None
) -> Contact:
    """Return the best email address and the best form for a request to use a right."""
    routes = [x for x in found.routes if x.address and _may_be_the_contact(found, x, right)]
    scored = _ranked(routes, examples_of(found, routes, right), model, favour)
    ranked = [route for route, score in scored if score > max(scored[0][1] - FAR_WORSE, 0)]
    ranked = ranked or _own_addresses(found)
    return Contact(
        next((route for route in ranked if route.email), None),
        next((route for route in ranked if route.url), None),
    )


def find_route(
    found: PossibleRoutes,
    right: str,
    contact: Contact,
    model: LinearModel,
    favour: Favour | None = None,
) -> Route | None:
    """Return the best route to a right.

    That is the privacy contact where the policy says only "contact us", or only grants the right.
    """
    granted = bool(found.granting(right))
    routes = [x for x in found.routes if granted or right in found.cues(x.passage.sentence.text)]
    routes = [route for route in routes if not _for_another(found, route, right)]
    ranked = _ranked(routes, examples_of(found, routes, right, contact.addresses), model, favour)
    if ranked and ranked[0][1] > 0:
        return _completed(ranked[0][0], contact)
    if not granted:
        return None
    instructions = (x for x, score in ranked if not x.address and score > UNLIKELY)
    return contact.first or next(instructions, None)


def _own_addresses(found: PossibleRoutes) -> list[Route]:
    """Return the company's email addresses that are for nothing special, as in a letterhead."""

    def is_for_all(route: Route) -> bool:
        sentence = route.passage.sentence
        around = f"{sentence.section} {found.before[route.passage.number]} {sentence.in_context}"
        return not ASIDES & found.cues(around.replace(route.label, ""))

    often = max(min(found.most_mentions, OFTEN), 2)  # an address names its owner once by itself
    return [
        x for x in found.routes if x.email and found.mentions[x.owner] >= often and is_for_all(x)
    ]


def _may_be_the_contact(found: PossibleRoutes, route: Route, right: str) -> bool:
    """A mailbox for one right takes requests for others too, but a form for one doesn't."""
    is_for_reports = bool({"security", "authority"} & found.cues(route.passage.sentence.text))
    return not _for_another(found, route, right) or (bool(route.email) and not is_for_reports)


def _for_another(found: PossibleRoutes, route: Route, right: str) -> bool:
    """Return whether its words are on something else: a link to delete is no way to object."""
    named = found.cues(route.passage.sentence.text)
    if right in named or "questions" in named:
        return False
    return bool(named & ASIDES) or ("all_rights" not in named and not named.isdisjoint(RIGHTS))


def _ranked(
    routes: Sequence[Route], examples: Sequence[Example], model: LinearModel, favour: Favour | None
) -> list[tuple[Route, float]]:
    """Return each address, best first, with the odds of all its passages together.

    It comes with the best of those passages.
    """
    scores = model.scores(examples)[:, 0].tolist() if examples else []
    groups: dict[str | int, list[tuple[Route, float]]] = {}
    for route, score in zip(routes, scores, strict=True):
        key = route.address.casefold() or route.passage.number
        groups.setdefault(key, []).append((route, score + (favour(route.passage) if favour else 0)))
    ranked = [
        (max(group, key=lambda x: x[1])[0], float(np.logaddexp.reduce([x[1] for x in group])))
        for group in groups.values()
    ]
    return sorted(ranked, key=lambda pair: -pair[1])


def _completed(route: Route, contact: Contact) -> Route:
    text = route.passage.sentence.in_context.lower()
    tells_how = route.address or CUES["setting"].search(text) or CUES["post"].search(text)
    if tells_how or not contact.first:
        return route
    return replace(contact.first, passage=route.passage)
