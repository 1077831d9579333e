"""A policy's rated sentences, put back into paragraphs that a reader can filter."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from bot.replies.html import category_name
from bot.replies.quoting import sentence_id
from bot.wording import because, risk_and_reason, say, table
from knowledge.api.documents import Kind
from knowledge.api.verdicts import (
    Category,
    Policy,
    RatedPassage,
    Report,
    Risk,
    TopicCoverage,
)


@dataclass(frozen=True)
class TextLine:
    """`label` is the header above a table's cell."""

    kind: Kind
    label: str
    sentences: list[RatedPassage]


@dataclass(frozen=True)
class Filter:
    """`choices` has a label for each key. Keys go into the style sheet, so they are our own."""

    title: str
    choices: dict[str, str]


class TextBlock:
    """A heading, or the rest of a segment. `keys` are the choices that show it."""

    def __init__(self, sentences: list[RatedPassage], coverage: TopicCoverage | None) -> None:
        first = sentences[0].passage
        self.sentences, self.url, self.section = sentences, first.url, first.sentence.section
        self.is_heading = first.sentence.kind is Kind.HEADING
        categories = list(dict.fromkeys(name for x in sentences for name in x.categories))
        self.names = [category_name(name) for name in categories]
        cited = {citation for rated in sentences for citation in rated.articles}
        self.articles = sorted(cited, key=lambda citation: (_number(citation), citation))
        verdicts = [sentence.verdict for sentence in sentences if sentence.verdict]
        reasons = ((x.risk, risk_and_reason(x.risk, because(x))) for x in verdicts)
        self.reasons = list(dict.fromkeys(reasons))
        self.keys = sorted(
            {
                *(f"r-{verdict.risk}" for verdict in verdicts),
                *(f"c-{Category(name).name}" for name in categories),
                *(f"t-{name}" for name in (coverage.topics_of(first) if coverage else ())),
                *(f"a-{_number(citation)}" for citation in self.articles),
            }
        )

    @property
    def paragraphs(self) -> list[TextLine]:
        found: list[TextLine] = []
        for rated in self.sentences:
            sentence = rated.passage.sentence
            label = sentence.lead_in if sentence.kind is Kind.CELL else ""
            # Only an item's first sentence has the list's lead-in.
            opens = sentence.kind is Kind.ITEM and sentence.lead_in
            if opens or not found or (found[-1].kind, found[-1].label) != (sentence.kind, label):
                found.append(TextLine(sentence.kind, label, []))
            found[-1].sentences.append(rated)
        return found


class PolicyText:
    """With no `report`, nothing is rated. `ids` has the id of each sentence that isn't a repeat."""

    def __init__(self, policy: Policy, report: Report | None) -> None:
        rated = report.passages if report else [RatedPassage(x, None) for x in policy.passages]
        coverage = report.coverage if report else None
        self.blocks = [TextBlock(list(group), coverage) for _, group in groupby(rated, _block_of)]
        self.language = policy.language
        self.filters = _filters(self.blocks) if report else []
        firsts = {sentence_id(passage): passage.number for passage in reversed(policy.passages)}
        self.ids = {number: name for name, number in firsts.items()}


def _block_of(rated: RatedPassage) -> tuple[object, ...]:
    sentence = rated.passage.sentence
    return rated.passage.url, sentence.segment, sentence.section, sentence.kind is Kind.HEADING


def _filters(blocks: Sequence[TextBlock]) -> list[Filter]:
    """Return the filters, with only the choices that would show something."""
    used = {key for block in blocks if not block.is_heading for key in block.keys}
    numbers = sorted({_number(citation) for block in blocks for citation in block.articles})
    offered = {
        "risk": {f"r-{x}": say(f"pages.risk.{x}") for x in (Risk.HIGH, Risk.MEDIUM, Risk.LOW)},
        "category": {f"c-{category.name}": category_name(category) for category in Category},
        "topic": {f"t-{name}": title for name, title in table("checklist.topics").items()},
        "article": {f"a-{number}": say("pages.text.article", number=number) for number in numbers},
    }
    return [
        Filter(say(f"pages.filters.{name}"), {x: y for x, y in choices.items() if x in used})
        for name, choices in offered.items()
    ]


def _number(citation: str) -> int:
    return int(citation.partition("(")[0])
