"""Measure the first deletion route and the letter's address.

Whoever reads the blind set's misses must replace it.
"""

import html
import re
from collections.abc import Iterator, Sequence
from statistics import mean
from zlib import crc32

from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.ingest.analysing import analyse_page
from knowledge.policy import Policy
from knowledge.verdicts.how_to import privacy_contact, with_steps
from knowledge.verdicts.practice import judge_shipped
from knowledge.verdicts.routes.candidates import Route
from knowledge.verdicts.routes.cues import DELETION
from knowledge.verdicts.routes.ranking import find_contact, find_route
from lab import vectors
from lab.actions.cases import (
    BASE,
    SITE,
    Case,
    composed_cases,
    is_right,
    labelled_cases,
    labelled_pages,
)
from lab.actions.training import fit_both
from lab.corpora import Record
from lab.fresh import letters

FOLDS = 5

Answers = tuple[Record, dict[str, Route | None]]  # a policy's labels, and what was given


def evaluate() -> dict[str, float]:
    return _figures("actions_folds", list(_held_out(labelled_cases()))) | _blind()


def _held_out(cases: Sequence[Case]) -> Iterator[Answers]:
    """Yield the answers for each policy, from rankers that learnt from the other folds."""
    composed = composed_cases()
    for fold in range(FOLDS):
        held = [case for case in cases if crc32(case.labels["name"].encode()) % FOLDS == fold]
        contacts, routes = fit_both([*(case for case in cases if case not in held), *composed])
        for case in held:
            contact = find_contact(case.found, DELETION, contacts)
            route = find_route(case.found, DELETION, contact, routes)
            yield case.labels, {"deletion": route, "contact": contact.first}


def _blind() -> dict[str, float]:
    """Return the whole product's figures, and how many of its addresses aren't in the text."""
    cached = vectors.CachedEncoders()
    answers: list[Answers] = []
    invented = 0
    for labels, content, format in labelled_pages("blind"):
        source = content.decode(errors="replace")
        text = html.unescape(source + re.sub(r"</?\w[^<>]*>", "", source))  # a tag may split one
        page = PolicyPage.from_page(Page("file:policy", content, format))
        policy = Policy(None, [analyse_page(page, SITE, cached)])
        steps = with_steps(policy, judge_shipped(policy, DELETION)).steps
        routes, contact = steps.routes if steps else [], privacy_contact(policy)
        answers.append((labels, {"deletion": next(iter(routes), None), "contact": contact.first}))
        invented += sum(not _stands_in(text, route) for route in [*routes, *contact.routes])
    return _figures("actions_blind", answers) | {"actions_blind_invented": invented}


def _stands_in(text: str, route: Route) -> bool:
    """Return whether the text has the address, plainly, in disguise or as Cloudflare hides it."""
    address = route.address.removeprefix(BASE).split("://", 1)[-1].replace("%20", "")
    if letters(address) in letters(text.replace("%20", "")):
        return True
    disguised = letters(route.email.partition("@")[0]) in letters(route.label)
    return bool(route.email) and (
        (disguised and letters(route.label) in letters(text)) or "email-protection#" in text
    )


def _figures(prefix: str, answers: Sequence[Answers]) -> dict[str, float]:
    figures: dict[str, float] = {}
    for name in ("deletion", "contact"):
        hits = [is_right(labels[name], given[name]) for labels, given in answers if name in labels]
        figures |= {f"{prefix}_{name}_cases": len(hits), f"{prefix}_{name}_first": mean(hits)}
    return figures
