"""A policy's rated sentences, put back into paragraphs that a reader can filter."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from bot.messages import Quote
from bot.replies.html import category_name
from bot.wording import because
from knowledge.api.documents import Kind
from knowledge.api.verdicts import (
    Category,
    Passage,
    RatedPassage,
    Report,
    Risk,
    TopicCoverage,
    topics,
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

    def __init__(self, sentences: list[RatedPassage], coverage: TopicCoverage) -> None:
        first = sentences[0].passage
        self.sentences, self.url, self.section = sentences, first.url, first.sentence.section
        self.is_heading = first.sentence.kind is Kind.HEADING
        categories = list(dict.fromkeys(name for x in sentences for name in x.categories))
        self.names = [category_name(name) for name in categories]
        cited = {citation for rated in sentences for citation in rated.articles}
        self.articles = sorted(cited, key=lambda citation: (_number(citation), citation))
        verdicts = [x.verdict for x in sentences if x.verdict]
        self.reasons = list(dict.fromkeys((x.risk, because(x)) for x in verdicts))
        self.keys = sorted(
            {
                *(f"r-{risk}" for risk, _ in self.reasons),
                *(f"c-{Category(name).name}" for name in categories),
                *(f"t-{name}" for name in coverage.topics_of(first)),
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


def blocks_of(report: Report) -> list[TextBlock]:
    def place(rated: RatedPassage) -> tuple[object, ...]:
        sentence = rated.passage.sentence
        return rated.passage.url, sentence.segment, sentence.section, sentence.kind is Kind.HEADING

    return [TextBlock(list(group), report.coverage) for _, group in groupby(report.passages, place)]


def filters_of(blocks: Sequence[TextBlock]) -> list[Filter]:
    """Return the filters, with only the choices that would show something."""
    used = {key for block in blocks if not block.is_heading for key in block.keys}
    numbers = sorted({_number(citation) for block in blocks for citation in block.articles})
    offered = {
        "Risk": {f"r-{risk}": risk.capitalize() for risk in (Risk.HIGH, Risk.MEDIUM, Risk.LOW)},
        "Category": {f"c-{category.name}": category_name(category) for category in Category},
        "Topic": {f"t-{name}": topic.title for name, topic in topics().items()},
        "GDPR article": {f"a-{number}": f"Article {number}" for number in numbers},
    }
    return [
        Filter(title, {key: label for key, label in choices.items() if key in used})
        for title, choices in offered.items()
    ]


def place_of(quote: Quote, passages: Sequence[Passage]) -> str:
    """Return the id of the quote's main sentence in the page, or "" for one from a footer."""

    def fit(passage: Passage) -> tuple[bool, bool, int]:
        sentence = passage.sentence
        in_section = sentence.section.startswith(quote.section)
        return in_section, sentence.lead_in == quote.lead_in, len(sentence.text)

    within = [x for x in passages if x.sentence.text in quote.text]
    return f"s{max(within, key=fit).number}" if within else ""


def _number(citation: str) -> int:
    return int(citation.partition("(")[0])
