"""Which GDPR concepts a policy mentions. It is a check of coverage, not of compliance."""

from dataclasses import dataclass

from knowledge.analysis.gdpr.finding import BY_KEYWORDS, CONCEPT, TEXT_MODEL
from knowledge.analysis.grounds import grounds_of
from knowledge.models.linear import shipped
from knowledge.policy import Passage, Policy
from knowledge.taxonomy.gdpr import concepts
from knowledge.taxonomy.practice import Answer


@dataclass(frozen=True)
class ConceptCoverage:
    """`articles` are such as "13(2)(a)", and `passage` is the best quote.

    Articles 13 and 14 ask for a `required` concept, but for a `conditional` one only where it
    applies: not every company needs a data protection officer. `by_keywords` is true where no
    classifier of the concept's own stands behind the result, whether found or not.
    """

    id: str
    name: str
    parent: str | None
    articles: tuple[str, ...]
    required: bool
    conditional: bool
    passage: Passage | None
    by_keywords: bool

    @property
    def found(self) -> bool:
        return self.passage is not None


def gdpr_coverage(policy: Policy) -> list[ConceptCoverage]:
    """All 96 concepts, in the tree's order. A concept is found if a part of it is."""
    learnt = shipped(TEXT_MODEL).labels
    best = {x.label: (x.passage, x.detail == BY_KEYWORDS) for x in policy.evidence(CONCEPT)[::-1]}
    for concept in sorted(concepts().values(), key=lambda x: -x.id.count(".")):
        unsure = concept.id not in best or best[concept.id][1]
        if unsure and concept.practice:
            for passage in grounds_of(policy, concept.practice, Answer.YES)[:1]:
                best[concept.id] = passage, False
        if concept.id in best and concept.parent and not concept.apart:
            best.setdefault(concept.parent, best[concept.id])
    return [
        ConceptCoverage(
            x.id,
            x.name,
            x.parent,
            x.articles,
            x.asked is not None,
            x.asked == "if it applies",
            *best.get(x.id, (None, x.id not in learnt)),
        )
        for x in concepts().values()
    ]
