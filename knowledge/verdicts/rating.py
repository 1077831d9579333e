"""A service's overall risk, from what its policy says it takes, who gets that, and what for.

The score is a base plus the points of each factor that the policy states. `./run train rating` fits
the points, which are in knowledge/models/weights/rating.toml.
"""

import math
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from knowledge.analysis.disclosures import Recipient
from knowledge.analysis.uses import USE, Use
from knowledge.document.sentences import Kind
from knowledge.models.linear import WEIGHTS
from knowledge.policy import Evidence, Passage, Policy
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.practice import deciding_passage, judge_shipped
from knowledge.verdicts.recipients import recipients
from knowledge.verdicts.selling import judge_selling
from knowledge.verdicts.selling_rule import SaleStatus
from knowledge.verdicts.verdict import UNREAD

POINTS_FILE = WEIGHTS / "rating.toml"
BASE = "base"  # the score of a policy that states no factor
MEDIUM_FROM, HIGH_FROM, TOP_SCORE = 30, 60, 100
LOCATION, BIOMETRICS, NO_SHARING = "precise_location", "biometrics", "no_sharing"
WORRIES = (
    SaleStatus.SELLS, SaleStatus.LEGAL_SALE_ONLY, Use.SHOWS_ADS, Use.GIVES_TO_MARKETERS,
    Use.GIVES_TO_ADVERTISERS, Use.TRACKS, Use.ENRICHES, Use.PROFILES, Use.TARGETS_ADS, LOCATION,
    BIOMETRICS, Use.MARKETING, Use.ANALYTICS,
)  # fmt: skip
PROMISES = (Use.TAKES_LITTLE, Use.FORGOES_ADS, SaleStatus.DOES_NOT_SELL, NO_SHARING)
NEVER_LOW = (
    SaleStatus.LEGAL_SALE_ONLY, Use.SHOWS_ADS, Use.GIVES_TO_MARKETERS, Use.GIVES_TO_ADVERTISERS
)  # fmt: skip
TARGETING = (Use.SHOWS_ADS, Use.TARGETS_ADS)
ADVERTISING = (*TARGETING, Use.GIVES_TO_MARKETERS, Use.GIVES_TO_ADVERTISERS, Use.TRACKS)
MUCH_ADVERTISING = 0.5  # their strengths together
SPREADING = (
    Use.SHOWS_ADS, Use.GIVES_TO_MARKETERS, Use.GIVES_TO_ADVERTISERS, Use.TRACKS, Use.ENRICHES
)  # fmt: skip
MANY_WAYS = 3  # of spreading data: high, however briefly the policy admits them
SURE = 0.4  # a use counts only if it has a passage this likely, to be quoted
# Passages for full strength. A business built on a use keeps coming back to it, but a short policy
# makes its promise only once or twice.
FULL_WORRY, FULL_PROMISE = 12, 2
FRAGMENT, FRAGMENT_COST = 60, 0.25  # characters; what a shorter passage or a cell loses as a quote


@dataclass(frozen=True)
class Factor:
    """One thing that the policy states, and the points that it adds. A promise's are negative."""

    name: str
    points: int
    passage: Passage


@dataclass(frozen=True)
class Rating:
    """`worries` and `promises` are weightiest first.

    `floor` names the rule that lifted the score above the sum of their points, or is "".
    """

    score: int
    base: int
    worries: list[Factor]
    promises: list[Factor]
    floor: str

    @property
    def risk(self) -> Risk:
        if self.score >= HIGH_FROM:
            return Risk.HIGH
        return Risk.MEDIUM if self.score >= MEDIUM_FROM else Risk.LOW


def rate(policy: Policy, points: Mapping[str, int] | None = None) -> Rating:
    """Return the policy's rating, by the shipped points unless others are given."""
    points = points or _shipped_points()
    worries, promises = [], []
    for name, strength, passage in stated_factors(policy):
        size = max(1, round(abs(points[name]) * strength))
        if name in PROMISES:
            promises.append(Factor(name, -size, passage))
        else:
            worries.append(Factor(name, size, passage))
    worries.sort(key=lambda factor: (factor.name != SaleStatus.SELLS, -factor.points))
    promises.sort(key=lambda factor: factor.points)
    total = points[BASE] + sum(factor.points for factor in worries + promises)
    floor, least = _floor(policy, worries, promises)
    score = min(max(total, least), TOP_SCORE)
    return Rating(score, points[BASE], worries, promises, floor if total < least else "")


def stated_factors(policy: Policy) -> Iterator[tuple[str, float, Passage]]:
    """Yield each factor that the policy states, its strength up to 1, and its best passage."""
    selling = judge_selling(policy)
    if selling.status in (*WORRIES, *PROMISES) and selling.passages and not selling.doubted:
        yield selling.status, 1, selling.passages[0]
    uses = _stated_uses(policy)
    ads = judge_shipped(policy, "targeted_ads")
    if ads.claim == Answer.NO:  # a rating must not contradict the answer to "does it target ads?"
        uses = {use: found for use, found in uses.items() if use not in TARGETING}
        uses[Use.FORGOES_ADS] = 1, ads.passages[0]
    advertising = sum(strength for use, (strength, _) in uses.items() if use in ADVERTISING)
    for use, (strength, passage) in uses.items():
        # Beside much advertising, such a promise covers only some corner of the service.
        if use not in PROMISES or advertising < MUCH_ADVERTISING:
            yield use, strength, passage
    location, biometrics = judge_shipped(policy, "location"), judge_shipped(policy, "biometrics")
    if location.claim == "precise" and (precise := deciding_passage(location)):
        yield LOCATION, 1, precise
    if biometrics.answer is Answer.YES:
        yield BIOMETRICS, 1, biometrics.passages[0]
    named = recipients(policy)
    outsiders = named.keys() & {Recipient.MARKETERS, Recipient.ADVERTISERS, Recipient.PARTNERS}
    if Recipient.NOBODY in named and not (outsiders or selling.admits_sale):
        yield NO_SHARING, 1, named[Recipient.NOBODY][0].passage


def _stated_uses(policy: Policy) -> dict[Use, tuple[float, Passage]]:
    uses = {}
    for use in Use:
        evidence = policy.evidence(USE, [use])
        if sure := [found for found in evidence if found.probability >= SURE]:
            # A table may repeat one sentence in every row.
            chances = {found.passage.sentence.text: found.probability for found in evidence}
            full = FULL_PROMISE if use in PROMISES else FULL_WORRY
            strength = math.log1p(sum(chances.values())) / math.log1p(full)
            uses[use] = min(strength, 1), max(sure, key=_worth_as_a_quote).passage
    return uses


def _floor(policy: Policy, worries: list[Factor], promises: list[Factor]) -> tuple[str, int]:
    """Return the rule that sets this policy's lowest possible score, and that score."""
    names = {factor.name for factor in worries}
    if SaleStatus.SELLS in names:
        return "sale", HIGH_FROM
    if len(names.intersection(SPREADING)) >= MANY_WAYS:
        return "spreading", HIGH_FROM
    if names.intersection(NEVER_LOW):
        return "ads", MEDIUM_FROM
    if policy.unread:
        return UNREAD, MEDIUM_FROM
    return ("", 0) if promises else ("silence", MEDIUM_FROM)


def _worth_as_a_quote(found: Evidence) -> float:
    sentence = found.passage.sentence
    is_fragment = sentence.kind is Kind.CELL or len(sentence.in_context) < FRAGMENT
    return found.probability - FRAGMENT_COST if is_fragment else found.probability


@cache
def _shipped_points() -> dict[str, int]:
    return tomllib.loads(POINTS_FILE.read_text("utf-8"))
