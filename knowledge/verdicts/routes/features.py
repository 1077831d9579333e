"""What the rankers see of a possible route. The right's own words are masked, so that what they
learn from deletion also serves for getting a copy.
"""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from knowledge.models.linear import Example
from knowledge.models.tokens import ngrams, stems
from knowledge.verdicts.routes.candidates import PossibleRoutes, Route
from knowledge.verdicts.routes.cues import CUES, RIGHTS

STEM = 6  # letters
WINDOW = 60  # characters before a link, which say what that link of several is for
NEAR = 25  # passages; a list of rights ends this soon before the way to use them
OFTEN = 5  # passages; an owner that is named so often is the company itself


def examples_of(
    found: PossibleRoutes, routes: Sequence[Route], right: str, contacts: Sequence[str] = ()
) -> list[Example]:
    """Return an example for each route. `contacts` are the addresses of the privacy contact."""
    granting = found.granting(right)
    return [_example(found, route, right, granting, contacts) for route in routes]


def _example(
    found: PossibleRoutes, route: Route, right: str, granting: list[int], contacts: Sequence[str]
) -> Example:
    sentence, number = route.passage.sentence, route.passage.number
    text, before = sentence.text, found.before[number]
    start = max(text.find(route.label), 0) if route.label else 0
    window = text[max(start - WINDOW, 0) : start + len(route.label)]
    name = route.email.partition("@")[0] or re.sub(r"^\w+://|\?.*", "", route.url)
    name = " ".join([re.sub(r"[\W_]+", " ", name), route.label if route.url else ""])
    in_text, in_name = _cues(found, text, right), _cues(found, name, right)
    earlier = granting[: bisect_right(granting, number)]
    chances = found.grants[right]
    mentions = found.mentions[route.owner]
    numbers = [
        bool(route.email),
        bool(route.url),
        not route.address and number in found.addressed,
        bool(route.address) and route.address in contacts,
        math.log1p(found.uses[route.address.casefold()]) / 2 * bool(route.email),
        math.log1p(found.uses[route.address.casefold()]) / 2 * bool(route.url),
        min(mentions, OFTEN) / OFTEN,
        bool(route.address) and mentions == found.most_mentions,
        bool(route.url) and not found.emails,
        bool(route.email) / max(found.emails, 1),
        "#" in route.url,
        bool(route.url) and not route.url.partition("//")[2].strip("/").count("/"),
        number / len(found.passages),
        len(text) < WINDOW,
        bool(granting),
        2 * chances.get(number, 0),
        chances.get(number - 1, 0),
        chances.get(number, 0) * in_text["account"],
        bool(earlier) and number - earlier[-1] <= NEAR,
        in_text["right"] and in_text["offer"],
        in_text["right"] and in_text["account"] and in_text["setting"],
        in_text["all_rights"] and bool(route.address),
        in_text["right"] and bool(route.address),
        in_text["questions"] and in_text["privacy"],
        in_text["setting"] and not route.address,
        in_text["contact"] and not route.address,
        *in_text.values(),
        *in_name.values(),
        *_cues(found, window, right).values(),
        *_cues(found, before, right).values(),
        *_cues(found, sentence.section, right).values(),
    ]
    marked = text.replace(route.label, f" LINK {route.label}", 1) if route.label else text
    bags = [ngrams(_words(marked, right), 2), _words(name, right), _words(sentence.section, right)]
    return Example(bags, np.array(numbers, np.float32))


def _cues(found: PossibleRoutes, text: str, right: str) -> dict[str, bool]:
    named = found.cues(text)
    return {
        "right": right in named,
        "another_right": right not in named and not named.isdisjoint(RIGHTS),
        **{name: name in named for name in CUES},
    }


def _words(text: str, right: str) -> list[str]:
    for name, cue in RIGHTS.items():
        text = cue.sub(" 1 " if name == right else " 2 ", text.lower())
    return stems(text, STEM)
