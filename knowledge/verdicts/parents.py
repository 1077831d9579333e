"""A parent's view: what a policy says on each point of knowledge/taxonomy/parents.toml."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from importlib.resources import files
from typing import Any

from knowledge.document.sentences import Kind
from knowledge.languages.detect import ENGLISH
from knowledge.policy import Passage, Policy
from knowledge.verdicts.age import CHILDREN, age_limits, judge_age
from knowledge.verdicts.how_to import privacy_contact
from knowledge.verdicts.practice import judge_shipped
from knowledge.verdicts.routes.candidates import Route, routes_in
from knowledge.verdicts.verdict import Question, SpecificVerdict, Verdict

ADULT = 18
AGE, DELETION = "age", "deletion"
ON_CHILDREN = re.compile(
    r"\b(child(ren)?|kids?|minors?(?! (change|update))|teen\w*|young(er)? (people|users?|players?)"
    r"|parents?(?! (compan|(and|or) (affil|subsid)|entit|corp|org))|parental|guardians?"
    r"|grown-up|coppa|(under|below|younger than)[ -](the age of )?"
    r"(1[3-8]|thirteen|sixteen|eighteen))\b"
)
ON_ABUSE = re.compile(r"abuse|exploit|csam|harm to")  # of children, which is no point for a parent
TO_THE_READER = re.compile(r"\byour (personal )?(data|information)")  # and so not about a child
IN_A_SECTION = 0.5  # beside 1 for a sentence that itself speaks of children
LONG = 100  # characters that cost a quote as much as one hint gains it


@dataclass(frozen=True)
class Point:
    """The policy's words on one point. A `general` passage is on all users, not on children."""

    passage: Passage | None
    general: bool = False


@dataclass(frozen=True, kw_only=True)
class ParentVerdict(SpecificVerdict):
    """The verdict on an age, if one was given. `route` is how to have a child's data deleted."""

    points: dict[str, Point] = field(default_factory=dict)
    route: Route | None = None
    checked: bool = True  # whether any point but the age was looked for


def is_for_a_parent(question: Question) -> bool:
    if question.topic != CHILDREN:
        return False
    return question.form == "for_a_child" if question.age is None else question.age < ADULT


def judge_for_a_parent(policy: Policy, question: Question, wider: Verdict) -> ParentVerdict:
    """Return the parent's view. `wider` is the general verdict on children."""
    if question.age is None:
        limits = [passage for _, passage in age_limits(policy, wider)]
        on_age = SpecificVerdict(question, None, "open", limits[:1])
    else:
        on_age = judge_age(policy, question, wider)
    points = {AGE: Point(next(iter(on_age.passages), None))}
    known = {x.name: getattr(on_age, x.name) for x in fields(on_age)}
    if policy.language != ENGLISH:  # the points are found by English words
        on_age_or_children = points[AGE].passage or next(iter(wider.passages), None)
        route = privacy_contact(policy).first
        return ParentVerdict(
            **known, points={AGE: Point(on_age_or_children)}, route=route, checked=False
        )
    on_children = _on_children(policy)
    for name, declared in _points().items():
        used = [point.passage for point in points.values()]
        passage = _best(on_children, declared, used)
        points[name] = Point(passage) if passage else _in_general(policy, declared)
    return ParentVerdict(**known, points=points, route=_route(policy, points[DELETION].passage))


@cache
def _points() -> dict[str, Any]:
    return tomllib.loads(files("knowledge.taxonomy").joinpath("parents.toml").read_text("utf-8"))


def _on_children(policy: Policy) -> dict[Passage, float]:
    """Return the passages on children, each with how plainly it is on them."""
    found = {}
    for passage in policy.passages:
        sentence = passage.sentence
        text = sentence.in_context.lower()
        if sentence.kind is Kind.HEADING or ON_ABUSE.search(text) or text.endswith(("?", ":")):
            continue
        if ON_CHILDREN.search(text):
            found[passage] = 1.0
        elif ON_CHILDREN.search(sentence.section.lower()) and not TO_THE_READER.search(text):
            found[passage] = IN_A_SECTION
    return found


def _best(
    on_children: Mapping[Passage, float],
    declared: Mapping[str, Any],
    used: Collection[Passage | None],
) -> Passage | None:
    merits = {}
    for passage, plainness in on_children.items():
        text = passage.sentence.in_context.lower()
        is_aside = "unless" in declared and re.search(declared["unless"], text)
        if re.search(declared["cue"], passage.sentence.text.lower()) and not is_aside:
            hints = sum(bool(re.search(hint, text)) for hint in declared["hints"])
            merits[passage] = 2 * plainness + hints - _length(passage) / LONG - (passage in used)
    return max(merits, key=merits.__getitem__, default=None)


def _length(passage: Passage) -> int:
    """Return about how long its quote is: a table's cell brings its row."""
    row = passage.sentence.row
    return len(row.header + row.text) if row else len(passage.sentence.in_context)


def _in_general(policy: Policy, declared: Mapping[str, Any]) -> Point:
    found = [x for name in declared["in_general"] for x in judge_shipped(policy, name).passages]
    if not found and "general_cue" in declared:
        cue = re.compile(declared["general_cue"])
        found = [x for x in policy.passages if cue.search(x.sentence.in_context.lower())]
    return Point(found[0], general=True) if found else Point(None)


def _route(policy: Policy, passage: Passage | None) -> Route | None:
    """Return the address in the words on deleting a child's data or beside them, or the contact."""
    if passage:
        base = policy.bases[passage.url]
        around = policy.passages[max(passage.number - 1, 0) : passage.number + 2]
        beside = [x for x in around if x.sentence.segment == passage.sentence.segment]
        own = routes_in(passage, base) + [x for y in beside for x in routes_in(y, base) if x.email]
        if own:
            return next((route for route in own if route.email), own[0])
    return privacy_contact(policy).first
