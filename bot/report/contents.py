"""What a report holds. Every `reason` follows "because", and every `says` the site's name."""

from dataclasses import dataclass

from bot.messages import Quote
from knowledge.policy import Passage
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.coverage import ConceptCoverage, TopicCoverage


@dataclass(frozen=True)
class PracticeLine:
    """The chat's answer on one practice. `title` is a heading that its `answer` replies to."""

    name: str
    title: str
    category: str
    says: str
    answer: Answer
    risk: Risk
    reason: str
    quotes: tuple[Quote, ...]


@dataclass(frozen=True)
class CategoryRisk:
    """One of OPP-115's categories, at the risk of the worst of its `practices`."""

    category: str
    risk: Risk
    reason: str
    articles: tuple[int, ...]
    practices: tuple[PracticeLine, ...]


@dataclass(frozen=True)
class RatedPassage:
    """`practice` is the title of the answer that rests on this sentence.

    If none does, it has no `risk`, which is not the same as a low one.
    """

    passage: Passage
    categories: tuple[str, ...]
    risk: Risk | None
    reason: str
    articles: tuple[int, ...]
    practice: str = ""


@dataclass(frozen=True)
class Report:
    """`practices` begins with `selling`, whose verdict is `sell`. `links` are the opt-outs.

    It is `cautious` if a linked notice that wasn't read could overturn that verdict.
    """

    selling: PracticeLine
    sell: str
    share_statement: dict[str, str] | None
    practices: tuple[PracticeLine, ...]
    risk: Risk
    reason: str
    categories: tuple[CategoryRisk, ...]
    passages: tuple[RatedPassage, ...]
    links: tuple[dict[str, str], ...]
    topics: TopicCoverage
    gdpr: tuple[ConceptCoverage, ...]
    gdpr_quotes: dict[str, Quote]  # by id, for each required concept that was found
    cautious: bool
