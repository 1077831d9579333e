"""The topics that a policy covers, and its grade: how much it covers, not how kind it is."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knowledge.analysis.gdpr import BY_KEYWORDS, CONCEPT, TEXT_MODEL
from knowledge.analysis.topics import TOPIC
from knowledge.decoding import decode
from knowledge.errors import SetupError
from knowledge.models.linear import shipped
from knowledge.policy import Evidence, Passage, Policy
from knowledge.taxonomy.gdpr import concepts
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.topics import topics
from knowledge.verdicts.practice import grounds_of

WEIGHTS_FILE = "grade.toml"
TOP_GRADE = 10
HEAVIEST = 1000
GROUND_WORTH = 0.5  # added to a passage's chance, if an answer in chat would quote it

Weights = Mapping[str, float]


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
        """The topics of the segment that holds `passage`."""
        return self._by_segment.get(_segment(passage), [])


def topic_coverage(policy: Policy, weights: Weights) -> TopicCoverage:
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


def title_of(name: str) -> str:
    """A topic's title, as a reader sees it."""
    return topics()[name].title


def load_weights(home: Path) -> dict[str, float]:
    """The shipped weights, overridden by those in the operator's grade.toml, if there is one."""
    weights = {name: topic.weight for name, topic in topics().items()}
    path = home / WEIGHTS_FILE
    try:
        weights |= _checked(
            tomllib.loads(decode(content) if (content := path.read_bytes()) else "")
        )
        if not any(weights.values()):
            raise ValueError("every weight is 0")
    except FileNotFoundError:
        pass
    except (OSError, ValueError) as error:
        raise SetupError(
            f"The grade's weights in {path} are not valid ({error}). "
            "Write one line for each topic, such as Location = 2.5, or remove the file."
        ) from error
    return weights


def _checked(declared: dict[str, Any]) -> dict[str, float]:
    names = {name.casefold(): name for name in topics()}
    weights: dict[str, float] = {}
    for key, weight in declared.items():
        if not (name := names.get(key.casefold())):
            raise ValueError(f"there is no topic called {key}; choose from {', '.join(topics())}")
        if name in weights:
            raise ValueError(f"{name} is given twice")

        if type(weight) not in (int, float) or not 0 <= weight <= HEAVIEST:
            raise ValueError(f"{key} must be a number from 0 to {HEAVIEST}, without quotes")
        weights[name] = float(weight)
    return weights


def _segment(passage: Passage) -> tuple[str, int]:
    return passage.url, passage.sentence.segment


def _passages(policy: Policy, found: list[Evidence], practices: tuple[str, ...]) -> list[Passage]:
    """One for each segment, best first."""
    worth = {x.passage: x.probability for x in found}
    for passage in dict.fromkeys(x for name in practices for x in grounds_of(policy, name)):
        worth[passage] = worth.get(passage, 0) + GROUND_WORTH
    best: dict[tuple[str, int], Passage] = {}
    for passage in sorted(worth, key=lambda x: -worth[x]):
        best.setdefault(_segment(passage), passage)
    return list(best.values())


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
