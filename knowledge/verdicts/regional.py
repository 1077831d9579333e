"""Puts the passages for the asker's region first, and those for other regions last."""

import re
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum

from knowledge.policy import Passage, Policy
from knowledge.regions import EU, UK, US, Region, regions_in
from knowledge.taxonomy.practice import Variant
from knowledge.verdicts.opt_out import OptOutVerdict
from knowledge.verdicts.selling import SellingVerdict
from knowledge.verdicts.verdict import AnyVerdict, SpecificVerdict, Verdict

OTHER_SIGNS = {
    UK: re.compile(r"\bUK[ -]GDPR\b"),
    EU: re.compile(r"(?<!UK[ -])\b(GDPR|DSGVO|RGPD)\b|\bEuropean\b"),
    Region("US-CA"): re.compile(r"\bC(CPA|PRA)\b|\bCalifornian"),
    Region("BR"): re.compile(r"\bLGPD\b|\bBrazilian"),
    Region("CA"): re.compile(r"\bPIPEDA\b|\bCanadian"),
    Region("AU"): re.compile(r"\bAustralian"),
    US: re.compile(r"\bState[ -](?i:privacy|specific|laws?|residents)"),
}
# Only a sentence that says whom it is for is read for regions. Others name where servers stand.
ADDRESSES_SOME = re.compile(
    r"(?i)\bresiden|\b(if|where) you (live|reside|are)\b|\b(users|customers|individuals) in\b"
)
EXCLUDES = re.compile(r"(?i)\b(outside|other than|except|not (a |an |in |located|resid))|\bnon-")
MOST_WEIGHED = 30  # passages


class Audience(IntEnum):
    """Whom a passage is for, in the order of quoting."""

    THE_ASKER = 0
    ANYONE = 1
    OTHERS = 2


def audience_of(policy: Policy, passage: Passage, region: Region) -> Audience:
    """Return whom a passage is for, by its words, or else its section or its notice's title."""
    sentence = passage.sentence
    texts = [sentence.in_context] if ADDRESSES_SOME.search(sentence.in_context) else []
    texts.append(sentence.section)
    texts += [x.analysis.name for x in policy.documents[1:] if x.url == passage.url]
    for text in texts:
        named = [*regions_in(text), *(x for x, sign in OTHER_SIGNS.items() if sign.search(text))]
        if named and not EXCLUDES.search(text):
            is_theirs = any(x.covers(region) or region.covers(x) for x in named)
            return Audience.THE_ASKER if is_theirs else Audience.OTHERS
    return Audience.ANYONE


def region_first(policy: Policy, verdict: AnyVerdict) -> AnyVerdict:
    """Return the verdict with its quotes reordered. Its answer and its risk stay as they are."""
    region = verdict.question.region
    if not region:
        return verdict

    def audience(passage: Passage) -> Audience:
        return audience_of(policy, passage, region)

    changes: dict[str, object] = {"passages": _reordered(verdict, audience)}
    if isinstance(verdict, OptOutVerdict):
        changes["choices"] = sorted(
            verdict.choices, key=lambda choice: (choice[1].party != "first", audience(choice[0]))
        )
    return replace(verdict, **changes)  # type: ignore[arg-type]


def _reordered(
    verdict: Verdict | SpecificVerdict, audience: Callable[[Passage], Audience]
) -> list[Passage]:
    """Return the passages in their new order, with any that the claim rests on still in view."""
    passages, rest = verdict.passages[:MOST_WEIGHED], verdict.passages[MOST_WEIGHED:]
    if isinstance(verdict, SpecificVerdict):  # a later passage answers the question less well
        return [*sorted(passages, key=lambda x: audience(x) is Audience.OTHERS), *rest]
    ordered = sorted(passages, key=audience)
    practice = verdict.question.practice
    outcome = practice.outcomes.get(verdict.claim) if practice else None
    if isinstance(outcome, Variant):
        grounds = [x for x in ordered if outcome.when.search(x.sentence.in_context)]
        ordered = list(dict.fromkeys([*ordered[:1], *grounds[:1], *ordered]))
    elif isinstance(verdict, SellingVerdict) and not verdict.admits_sale:
        ordered = passages  # its headline is worded from the first denial
    return [*ordered, *rest]
