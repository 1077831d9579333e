"""Each sentence's risk: what it would earn alone, kept in line with the answer that it supports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bot.report.contents import PracticeLine, RatedPassage
from bot.skills.question import Skills
from bot.skills.question.practice import without_details
from bot.skills.question.sharing import RISKS, reason_of
from bot.wording import say
from knowledge.analysis.opt_outs.finding import LIKELY
from knowledge.analysis.pipeline import DISCLOSURE
from knowledge.policy import Passage, Policy
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import SEVERITY, Risk, articles_of
from knowledge.verdicts.practice import answer_from
from knowledge.verdicts.selling import read_selling


class Claim(NamedTuple):
    """The sentence with this number supports `line`, at this risk."""

    number: int
    line: PracticeLine
    risk: Risk
    reason: str


def rate_passages(
    policy: Policy, lines: Sequence[PracticeLine], skills: Skills
) -> tuple[RatedPassage, ...]:
    """A sentence that supports several answers takes the worst of their risks."""
    claims = (_within_answer(x) for line in lines for x in _claims(policy, line, skills))
    worst: dict[int, Claim] = {}
    for claim in sorted(filter(None, claims), key=lambda x: -SEVERITY[x.risk]):
        worst.setdefault(claim.number, claim)
    return tuple(_rated(passage, worst.get(passage.number)) for passage in policy.passages)


def _claims(policy: Policy, line: PracticeLine, skills: Skills) -> Iterator[Claim]:
    if line.answer is Answer.NOT_STATED:
        return
    if practice := skills.practices.get(line.name):
        practice = without_details(practice)
        by_sentence, closeness = defaultdict(list), np.zeros(len(policy.passages), np.float32)
        for evidence in skills.evidence(practice, policy):
            by_sentence[evidence.passage.number].append(evidence)
        for number, own in by_sentence.items():
            alone = answer_from(practice, own, closeness)
            if alone.answer is line.answer:
                yield Claim(number, line, alone.outcome.risk, alone.outcome.reason)
    elif line.name == "sell":
        for number in read_selling(policy).decision.grounds:
            yield Claim(number, line, line.risk, line.reason)
    elif line.name == "share":
        for x in policy.evidence(DISCLOSURE):
            if line.answer is Answer.NO:
                yield Claim(x.passage.number, line, line.risk, line.reason)
            elif (key := reason_of(x)) in RISKS and not x.detail:
                yield Claim(x.passage.number, line, RISKS[key], say(f"share.because.{key}"))
    else:
        for passage, choice in policy.opt_outs:
            if choice.probability >= LIKELY and choice.party == "first":
                yield Claim(passage.number, line, line.risk, line.reason)


def _within_answer(claim: Claim) -> Claim | None:
    """Never worse than its answer, which has weighed the rest; never low unless that is."""
    line = claim.line
    if SEVERITY[claim.risk] > SEVERITY[line.risk]:
        return claim._replace(risk=line.risk, reason=line.reason)
    return None if claim.risk is Risk.LOW and line.risk is not Risk.LOW else claim


def _rated(passage: Passage, claim: Claim | None) -> RatedPassage:
    if not claim:
        return RatedPassage(passage, passage.categories, None, "", articles_of(*passage.categories))
    categories = tuple(dict.fromkeys([claim.line.category, *passage.categories]))
    articles = articles_of(*categories)
    return RatedPassage(passage, categories, claim.risk, claim.reason, articles, claim.line.title)
