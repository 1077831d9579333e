"""Which of Sun's topics and the GDPR's concepts a policy mentions, however unkindly."""

from collections.abc import Mapping
from dataclasses import dataclass

from knowledge.analysis.gdpr import BY_KEYWORDS, CONCEPT, TEXT_MODEL
from knowledge.analysis.topics import TOPIC
from knowledge.models.linear import shipped
from knowledge.policy import Evidence, Passage, Policy
from knowledge.taxonomy.gdpr import Concept, concepts
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.topics import topics
from knowledge.verdicts.practice import judge_shipped

TOP_GRADE = 10
GROUND_WORTH = 0.5  # added to a passage's chance, if an answer in chat would quote it


@dataclass(frozen=True)
class TopicCoverage:
    """`topics` and `sub_topics` hold every name, each with its passages, best first.

    `missing` names the topics that count towards the grade and aren't covered, heaviest first.
    """

    grade: float
    topics: dict[str, list[Passage]]
    sub_topics: dict[str, list[Passage]]
    missing: list[str]
    _by_segment: dict[tuple[str, int], list[str]]

    def topics_of(self, passage: Passage) -> list[str]:
        """Return the topics of the segment that holds `passage`."""
        return self._by_segment.get(_segment(passage), [])


def topic_coverage(policy: Policy, weights: Mapping[str, float]) -> TopicCoverage:
    """Return the topics that the policy covers. Whatever a chat answer would quote counts."""
    covered: dict[str, list[Passage]] = {}
    finer: dict[str, list[Passage]] = {}
    by_segment: dict[tuple[str, int], list[str]] = {}
    for name, topic in topics().items():
        found = policy.evidence(TOPIC, [name])
        covered[name] = _passages(policy, found, topic.practices)
        finer |= {sub: [x.passage for x in found if x.detail == sub] for sub in topic.sub_topics}
        for passage in covered[name]:
            by_segment.setdefault(_segment(passage), []).append(name)
    missing = [name for name, passages in covered.items() if weights[name] and not passages]
    missing.sort(key=lambda name: -weights[name])
    share = sum(weights[name] for name in covered if covered[name]) / sum(weights.values())
    return TopicCoverage(round(TOP_GRADE * share, 1), covered, finer, missing, by_segment)


def _segment(passage: Passage) -> tuple[str, int]:
    return passage.url, passage.sentence.segment


def _passages(policy: Policy, found: list[Evidence], practices: tuple[str, ...]) -> list[Passage]:
    """Return a passage for each segment, best first."""
    worth = {x.passage: x.probability for x in found}
    for passage in dict.fromkeys(
        x for name in practices for x in judge_shipped(policy, name).passages
    ):
        worth[passage] = worth.get(passage, 0) + GROUND_WORTH
    best: dict[tuple[str, int], Passage] = {}
    for passage in sorted(worth, key=lambda x: -worth[x]):
        best.setdefault(_segment(passage), passage)
    return list(best.values())


@dataclass(frozen=True)
class ConceptCoverage:
    """`passage` is the best quote on a concept, if the policy has any.

    `by_keywords` is true where no classifier of the concept's own stands behind the result.
    """

    concept: Concept
    passage: Passage | None
    by_keywords: bool

    @property
    def found(self) -> bool:
        return self.passage is not None


def gdpr_coverage(policy: Policy) -> list[ConceptCoverage]:
    """Return all 96 concepts, in the tree's order. A concept is found if a part of it is."""
    learnt = shipped(TEXT_MODEL).labels
    best = {x.label: (x.passage, x.detail == BY_KEYWORDS) for x in policy.evidence(CONCEPT)[::-1]}
    for concept in sorted(concepts().values(), key=lambda x: -x.id.count(".")):
        unsure = concept.id not in best or best[concept.id][1]
        if unsure and concept.practice:
            verdict = judge_shipped(policy, concept.practice)
            if verdict.answer is Answer.YES:
                best[concept.id] = verdict.passages[0], False
        if concept.id in best and concept.parent and not concept.apart:
            best.setdefault(concept.parent, best[concept.id])
    coverage = []
    for concept in concepts().values():
        passage, by_keywords = best.get(concept.id, (None, concept.id not in learnt))
        coverage.append(ConceptCoverage(concept, passage, by_keywords=by_keywords))
    return coverage
