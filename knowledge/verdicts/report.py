"""A whole policy's verdicts, and the risk of the site, of each category and of each sentence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from knowledge.languages.detect import ENGLISH
from knowledge.policy import Passage, Policy
from knowledge.taxonomy.categories import Category
from knowledge.taxonomy.gdpr import ARTICLES
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import SEVERITY, Risk
from knowledge.verdicts import sharing
from knowledge.verdicts.coverage import (
    ConceptCoverage,
    TopicCoverage,
    gdpr_coverage,
    topic_coverage,
)
from knowledge.verdicts.judge import Judge
from knowledge.verdicts.practice import judge_practice
from knowledge.verdicts.rating import Rating, rate
from knowledge.verdicts.selling import SellingVerdict
from knowledge.verdicts.verdict import OPT_OUT, SELL, SHARE, Question, Verdict

# The most important first. Any other practice follows these.
ORDER = (
    SELL, SHARE, "targeted_ads", "bought_data", "ai_training", "biometrics", "location",
    "message_access", "public_by_default", "deletion", "retention", "government", "collect",
    "cookies", "encryption", "security", "children", OPT_OUT, "access", "change_notice",
    "breach_notice", "business_sale", "transfers", "gpc", "do_not_track", "contact",
)  # fmt: skip
# What people would choose a service by, and the rating leaves out. Routine clauses aren't here.
HIGHLIGHTED = (
    "ai_training", "message_access", "public_by_default", "deletion", "retention", "encryption",
    "government",
)  # fmt: skip


@dataclass(frozen=True)
class CategoryRisk:
    """One of OPP-115's categories, with its verdicts, worst first."""

    category: str
    verdicts: list[Verdict]

    @property
    def risk(self) -> Risk:
        return self.verdicts[0].risk


@dataclass(frozen=True)
class RatedPassage:
    """A sentence, and the verdict that it supports, at the risk that it would earn alone.

    A sentence that supports no verdict has no risk, which is not the same as a low one.
    """

    passage: Passage
    verdict: Verdict | None

    @property
    def categories(self) -> tuple[str, ...]:
        own = self.verdict.question.categories[:1] if self.verdict else ()
        return tuple(dict.fromkeys([*own, *self.passage.categories]))

    @property
    def articles(self) -> tuple[str, ...]:
        return ARTICLES.get(self.verdict.topic, ()) if self.verdict else ()


@dataclass(frozen=True)
class Report:
    """`verdicts` are by topic, selling first.

    Only an English policy has a `coverage` and `gdpr`, and verdicts on an operator's practices.
    In any other, those practices are `unchecked`.
    """

    policy: Policy
    selling: SellingVerdict
    verdicts: dict[str, Verdict]
    rating: Rating
    passages: list[RatedPassage]
    coverage: TopicCoverage | None
    gdpr: list[ConceptCoverage]
    unchecked: list[Question]

    @property
    def categories(self) -> list[CategoryRisk]:
        verdicts = _worst_first(self.verdicts.values())
        return [
            CategoryRisk(name, [x for x in verdicts if x.question.categories[0] == name])
            for name in Category
        ]

    def highlights(self, risk: Risk) -> list[Verdict]:
        """Return what the policy states at this risk, on the practices that the rating omits."""
        verdicts = (self.verdicts[topic] for topic in HIGHLIGHTED)
        return [x for x in verdicts if x.risk is risk and x.answer is not Answer.NOT_STATED]


def build_report(
    policy: Policy, judge: Judge, questions: Mapping[str, Question], weights: Mapping[str, float]
) -> Report:
    """Put each topic's usual question to the policy, so that the report and chat can't disagree."""
    asked = {topic: questions[topic] for topic in [*ORDER, *questions]}
    known = {topic: x for topic, x in asked.items() if judge.can_decide(policy, x)}
    verdicts = {topic: judge.decide(policy, question) for topic, question in known.items()}
    unchecked = [question for topic, question in asked.items() if topic not in known]
    selling = verdicts[SELL]
    assert isinstance(selling, SellingVerdict)
    passages = _rate_passages(policy, judge, verdicts.values())
    coverage, gdpr = None, []
    if policy.language == ENGLISH:
        coverage, gdpr = topic_coverage(policy, weights), gdpr_coverage(policy)
    return Report(policy, selling, verdicts, rate(policy), passages, coverage, gdpr, unchecked)


def _worst_first(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """At one level, what a policy states comes before what it leaves unsaid."""
    return sorted(verdicts, key=lambda x: (-SEVERITY[x.risk], x.answer is Answer.NOT_STATED))


def _rate_passages(policy: Policy, judge: Judge, verdicts: Iterable[Verdict]) -> list[RatedPassage]:
    """A sentence that supports several verdicts takes the worst of their risks."""
    worst: dict[int, Verdict] = {}
    for verdict in (x for x in verdicts if x.answer is not Answer.NOT_STATED):
        for passage, alone in _judged_alone(policy, judge, verdict):
            # The verdict has weighed the rest, so a sentence is never worse, nor low unless it is.
            if SEVERITY[alone.risk] > SEVERITY[verdict.risk]:
                alone = verdict
            elif alone.risk is Risk.LOW and verdict.risk is not Risk.LOW:
                continue
            earlier = worst.get(passage.number)
            if not earlier or SEVERITY[alone.risk] > SEVERITY[earlier.risk]:
                worst[passage.number] = alone
    return [RatedPassage(passage, worst.get(passage.number)) for passage in policy.passages]


def _judged_alone(
    policy: Policy, judge: Judge, verdict: Verdict
) -> Iterator[tuple[Passage, Verdict]]:
    """Yield each sentence that supports `verdict`, with the verdict that it would earn alone."""
    if verdict.question.practice:
        question, by_passage = replace(verdict.question, vector=None), defaultdict(list)
        for evidence in judge.evidence(policy, verdict.question.practice):
            by_passage[evidence.passage].append(evidence)
        for passage, own in by_passage.items():
            alone = judge_practice(policy, question, own)
            if alone.answer is verdict.answer:
                yield passage, alone
    elif verdict.topic == SHARE:
        yield from sharing.judged_alone(policy, verdict)
    elif verdict.topic == OPT_OUT:
        for passage, way in policy.opt_outs:
            if way.party == "first" and way.has_route:
                yield passage, verdict
    else:
        yield from ((passage, verdict) for passage in verdict.passages)
