"""How do I opt out? The ways that a policy offers, best first."""

from dataclasses import dataclass, field

from knowledge.analysis.findings import OptOut
from knowledge.policy import Passage, Policy
from knowledge.sites import brand
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.verdict import Question, Verdict

PARTIES = ("first", "third", "browser")
PURPOSES = ("sharing", "ads", "communications", "analytics", "cookies")

Choice = tuple[Passage, OptOut]


@dataclass(frozen=True, kw_only=True)
class OptOutVerdict(Verdict):
    """`choices` are those for `purposes`, or all of them if there is none for those.

    `rights` are rights to opt out that come with no route: one for each purpose that was asked
    about and that has no way of the site's own.
    """

    purposes: list[str]
    choices: list[Choice]
    rights: list[Choice] = field(default_factory=list)


def judge_opt_out(policy: Policy, question: Question) -> OptOutVerdict:
    offered, purposes = choices_of(policy), list(question.purposes)
    if purposes == ["sharing"] and not any(way.purpose == "sharing" for _, way in offered):
        purposes.append("ads")  # what the law calls a sale is mostly targeted advertising
    wanted = [(passage, way) for passage, way in offered if not purposes or way.purpose in purposes]
    # One sentence often grants the rights to stop both sales and targeted ads.
    rights = _bare_rights(policy, [*purposes, "sharing"] if "ads" in purposes else purposes)
    passages = [passage for passage, _ in wanted or rights]
    if wanted:
        answer, claim = Answer.YES, "found_for" if purposes else "found"
        reason = "own" if wanted[0][1].party == "first" else "elsewhere"
    elif rights:
        answer, claim, reason = Answer.YES, "right", "no_route"
    else:
        answer, claim, reason = Answer.NOT_STATED, "none_for" if offered else "none", "none"
    risk = Risk.LOW if reason == "own" else Risk.MEDIUM
    choices = _varied(wanted or offered)
    return OptOutVerdict(
        question,
        answer,
        claim,
        risk,
        reason,
        passages,
        purposes=purposes,
        choices=choices,
        rights=rights,
    )


def _bare_rights(policy: Policy, purposes: list[str]) -> list[Choice]:
    """Return the surest right for each of `purposes`, or of all, that has no route of its own."""
    routed = {way.purpose for _, way in policy.opt_outs if way.has_route and way.party == "first"}
    rights = []
    for purpose in PURPOSES:
        stated = [
            (passage, way)
            for passage, way in policy.opt_outs
            if way.purpose == purpose and not way.has_route
        ]
        if stated and purpose not in routed and (not purposes or purpose in purposes):
            rights.append(max(stated, key=lambda choice: choice[1].probability))
    return rights


def choices_of(policy: Policy, *, linked: bool = False) -> list[Choice]:
    """Return each way once, or each `linked` one: the site's own first, links before advice."""
    name = brand(policy.site or "")

    def rank(choice: Choice) -> tuple[int, bool, int, bool, float]:
        way = choice[1]
        party, purpose = PARTIES.index(way.party), PURPOSES.index(way.purpose)
        sister = name not in (way.url or "")  # a group's policy has a link for each of its brands
        return party, not way.url, purpose, sister, -way.probability

    unique: dict[str, Choice] = {}
    for passage, way in sorted(policy.linked_opt_outs if linked else policy.opt_outs, key=rank):
        if way.has_route:
            unique.setdefault(way.url or passage.sentence.text, (passage, way))
    return list(unique.values())


def opt_out_links(policy: Policy) -> list[dict[str, str]]:
    """Return the ways that have an address, as the JSON field `links` has them."""
    ways = (way for _, way in choices_of(policy, linked=True))
    return [{"url": x.url, "party": x.party, "purpose": x.purpose} for x in ways if x.url]


def _varied(choices: list[Choice]) -> list[Choice]:
    """Put the best of each party and purpose before a second of any."""
    best: dict[tuple[str, str], Choice] = {}
    for passage, way in choices:
        best.setdefault((way.party, way.purpose), (passage, way))
    return list(dict.fromkeys([*best.values(), *choices]))
