"""The steps to delete one's data, get a copy or object: where to go, how long, and what stays."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar
from weakref import WeakKeyDictionary

from knowledge.document.sentences import Kind
from knowledge.languages.detect import ENGLISH
from knowledge.models.linear import shipped
from knowledge.policy import Passage, Policy
from knowledge.regions import Region
from knowledge.taxonomy.practice import Answer
from knowledge.verdicts.regional import Audience, audience_of
from knowledge.verdicts.routes.candidates import PossibleRoutes, Route, candidates_in, granted
from knowledge.verdicts.routes.cues import ACCESS, DELETION, OBJECTION, RIGHTS, cues_in
from knowledge.verdicts.routes.multilingual import contact_in
from knowledge.verdicts.routes.ranking import (
    CONTACT_WEIGHTS,
    ROUTE_WEIGHTS,
    Contact,
    Favour,
    find_contact,
    find_route,
)
from knowledge.verdicts.routes.steps import Steps
from knowledge.verdicts.verdict import OPT_OUT, Question, Verdict

MAY_OBJECT = re.compile(r"(?i)\b(right|can|may|entitled)\b[^.]{0,80}\bobject(ion)?\b(?! to any ch)")
PERIOD = re.compile(
    r"(?i)\b(within|up to|(later|more) than|takes?)\b[^.;]{0,30}?"
    r"\b(\d+|an?|one|two|three|ten|fifteen|thirty|forty-five)\b[^.;]{0,20}?\b(hour|day|week|month)s?\b"
)
ANSWERING = re.compile(r"(?i)\b(respon[ds]|repl(y|ies)|answer|fulfil|complete|process|honou?r)")
AFTERWARDS = re.compile(
    r"(?i)\b(after|even|when|once|upon|if|following|despite|notwithstanding)\b"
    r"(?! you do not)[^.;,]{0,60}"
    r"\b(delet|eras|clos|cancel|terminat|deactivat|gone)"
)
KEEPING = re.compile(r"(?i)\b(retain|keep|kept|hold on|remain|persist|back-?ups?|residual|copies)")
# These speak of someone else's data, or of something other than a request.
BESIDE_THE_POINT = frozenset(("children", "complaint", "authority"))
UNASKED = re.compile(r"(?i)\b(inactiv|not logged|automatically|cookie|newsletter|fee\b|twice)")
NEAR = 25  # passages; a sentence this close to the route is about it
FAVOUR = {Audience.THE_ASKER: 0.5, Audience.ANYONE: 0.0, Audience.OTHERS: -1.5}  # in log-odds

SomeVerdict = TypeVar("SomeVerdict", bound=Verdict)

_candidates: WeakKeyDictionary[Policy, PossibleRoutes] = WeakKeyDictionary()


def privacy_contact(policy: Policy, right: str = DELETION, region: Region | None = None) -> Contact:
    """Return where the policy says to send a request, or a question on privacy."""
    if policy.language != ENGLISH:
        return contact_in(policy)
    return find_contact(
        _candidates_of(policy), right, shipped(CONTACT_WEIGHTS), _favouring(policy, region)
    )


def with_steps(policy: Policy, verdict: SomeVerdict) -> SomeVerdict:
    """Return the verdict with the steps to take, if it is on something that a person can do."""
    if policy.language != ENGLISH:  # the rankers and the patterns here read only English
        return verdict
    if verdict.topic == OPT_OUT:
        return _objecting(policy, verdict)
    if verdict.topic not in (DELETION, ACCESS) or verdict.answer is not Answer.YES:
        return verdict
    return replace(verdict, steps=_steps(policy, verdict.topic, verdict.question.region))


def asks_to_object(question: Question) -> bool:
    return question.topic == OPT_OUT and bool(RIGHTS[OBJECTION].search(question.text.lower()))


def promise_of(policy: Policy, right: str, region: Region | None) -> Passage | None:
    """Return the sentence that best grants a right over all of the asker's data."""
    if policy.language != ENGLISH:
        return None
    found = _candidates_of(policy)

    def merit(number: int) -> float:
        sentence = policy.passages[number].sentence
        named = found.cues(sentence.in_context)
        if right not in named or not applies_to(policy, policy.passages[number], region):
            return 0
        is_whole = bool({"data", "account"} & named) and sentence.kind is not Kind.HEADING
        return is_whole * (
            found.grants[right][number] - ("feature" in named) / 2 - len(sentence.in_context) / 2000
        )

    best = max(found.granting(right), key=merit, default=None)
    return policy.passages[best] if best is not None and merit(best) > 0 else None


def applies_to(policy: Policy, passage: Passage, region: Region | None) -> bool:
    """Return whether a passage is for adults anywhere, or for those in the asker's region."""
    named = cues_in(f"{passage.sentence.section} {passage.sentence.in_context}")
    audience = audience_of(policy, passage, region) if region else Audience.ANYONE
    is_for_all = audience is Audience.ANYONE and "region" not in named
    return "children" not in named and (is_for_all or audience is Audience.THE_ASKER)


def _favouring(policy: Policy, region: Region | None) -> Favour | None:
    return (lambda passage: FAVOUR[audience_of(policy, passage, region)]) if region else None


def _objecting(policy: Policy, verdict: SomeVerdict) -> SomeVerdict:
    """Add the steps to object, if that was asked and the policy grants it."""
    if not asks_to_object(verdict.question):
        return verdict
    granting = [policy.passages[x] for x in _candidates_of(policy).granting(OBJECTION)]
    if not granting:
        return verdict
    steps = _steps(policy, OBJECTION, verdict.question.region)
    passages = [steps.promise or granting[0], *verdict.passages]
    return replace(verdict, answer=Answer.YES, passages=passages, steps=steps)


def _steps(policy: Policy, right: str, region: Region | None) -> Steps:
    contact, favour = privacy_contact(policy, right, region), _favouring(policy, region)
    first = find_route(_candidates_of(policy), right, contact, shipped(ROUTE_WEIGHTS), favour)
    first = first or contact.first
    routes = [first] if first else []
    routes += [route for route in contact.routes if first and route.address != first.address][:1]
    timing = _best(policy, first, PERIOD, lambda text, named: _times(text, named, right))
    kept = _best(policy, first, KEEPING, _keeps) if right == DELETION else None
    return Steps(right, routes, promise_of(policy, right, region), timing, kept)


def _times(text: str, named: frozenset[str], right: str) -> float:
    """Return how well a sentence with a period in it says how long a request takes."""
    if right == DELETION and {DELETION, "account"} <= named and AFTERWARDS.search(text):
        return 0 if KEEPING.search(text) else 2
    on_a_request = "request" in text.lower() and (right in named or named.isdisjoint(RIGHTS))
    return on_a_request and bool(ANSWERING.search(text)) and "marketing" not in named


def _keeps(text: str, named: frozenset[str]) -> float:
    """Return how well a sentence on keeping data says what outlasts a deletion."""
    if not AFTERWARDS.search(text) or {"account", "data"}.isdisjoint(named):
        return 0
    return 1 + ("account" in named) / 2 + ("retention" in named) / 2 - ("feature" in named) / 2


def _best(
    policy: Policy,
    route: Route | None,
    cue: re.Pattern[str],
    fit: Callable[[str, frozenset[str]], float],
) -> Passage | None:
    """Return the sentence with `cue` that fits best. Those near the route, and short ones, win."""
    merits = {}
    for passage in policy.passages:
        text = passage.sentence.in_context
        if not cue.search(passage.sentence.text) or UNASKED.search(text) or text.endswith("?"):
            continue
        named = cues_in(text)
        if named.isdisjoint(BESIDE_THE_POINT) and (merit := fit(text, named)):
            near = route is not None and abs(passage.number - route.passage.number) <= NEAR
            regional = "region" in named | cues_in(passage.sentence.section)
            merits[passage] = merit + near - regional / 2 - len(text) / 500
    return max(merits, key=merits.__getitem__, default=None)


def _candidates_of(policy: Policy) -> PossibleRoutes:
    if (known := _candidates.get(policy)) is not None:
        return known
    grants = {
        right: granted((x.passage.number, x.label, x.probability) for x in policy.evidence(right))
        for right in (DELETION, ACCESS)
    }
    objecting = (x.number for x in policy.passages if MAY_OBJECT.search(x.sentence.in_context))
    grants[OBJECTION] = dict.fromkeys(objecting, 1.0)
    found = _candidates[policy] = candidates_in(policy.passages, policy.bases, grants)
    return found
