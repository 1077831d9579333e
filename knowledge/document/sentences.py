"""The tree in reading order: sentences, each with the context that its meaning depends on."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from knowledge.document.splitting import LONGEST_QUOTE, quotable_spans, sentence_spans
from knowledge.document.tree import (
    Block,
    Document,
    ItemList,
    Link,
    Paragraph,
    Section,
    Table,
    text_of,
)
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import page_pattern, text_pattern

UNFINISHED = re.compile(r"[^.!\"”)]$")
YES_OR_NO = page_pattern("yes_or_no")
ASKS = re.compile(rf"\?$|{page_pattern('selling_word').pattern}")
SHORT_ITEM = 200  # shorter list items share their lead-in's segment, as in OPP-115
SHORT_CELL = 160  # a shorter cell is one statement, whatever its line breaks
WIDEST_ROW = 30  # cells
FRAGMENT = 40  # a shorter opening line, such as "None.", leans on its heading


class Kind(StrEnum):
    PROSE = "prose"
    HEADING = "heading"
    ITEM = "item"
    CELL = "cell"


@dataclass(frozen=True, slots=True)
class Row:
    """The cells around a sentence, as many as fit a quote, and the header above those cells."""

    text: str
    header: str


@dataclass(frozen=True, slots=True)
class Sentence:
    """An unbroken passage of the document, of at most LONGEST_QUOTE characters.

    `lead_in` is the passage that it completes: a list's opening line, a column's header or a
    question. Sentences with the same `segment` form one paragraph-sized unit. `links` holds
    (text, href) pairs. In a `numbered` list, the page shows a number that `text` lacks.
    """

    text: str
    kind: Kind = Kind.PROSE
    lead_in: str = ""
    section: str = ""
    anchor: str = ""
    segment: int = 0
    links: tuple[tuple[str, str], ...] = ()
    row: Row | None = None
    numbered: bool = False

    @property
    def in_context(self) -> str:
        return f"{self.lead_in} {self.text}" if self.lead_in else self.text


def sentences_of(document: Document, language: str = ENGLISH) -> list[Sentence]:
    """Return the document's sentences in reading order."""
    collector = _SentenceCollector(language)
    collector.blocks(document.blocks, Sentence(""), own_segments=True)
    return collector.sentences


def prose_of(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Return the sentences that are neither headings nor fragments."""
    return [s for s in sentences if s.kind is not Kind.HEADING and len(s.text) > 25]


class _SentenceCollector:
    """Collects a tree's sentences.

    Each method takes `context`, a blank sentence that carries the section, kind and lead-in. With
    `own_segments`, each block starts a new segment.
    """

    def __init__(self, language: str) -> None:
        self._language = language
        self.sentences: list[Sentence] = []
        self._segment = 0

    def _new_segment(self) -> None:
        last = self.sentences[-1] if self.sentences else None
        if last and last.segment == self._segment and last.kind is not Kind.HEADING:
            self._segment += 1

    def blocks(self, blocks: list[Block], context: Sentence, *, own_segments: bool) -> None:
        for number, block in enumerate(blocks):
            if number and context.kind is not Kind.CELL:
                context = replace(context, lead_in="")
            if own_segments and not isinstance(block, ItemList):
                self._new_segment()
            match block:
                case Paragraph():
                    self._paragraph(block, context)
                case Section():
                    self._section(block, context, own_segments=own_segments)
                case ItemList():
                    self._list(block, context, own_segments=own_segments)
                case Table():
                    self._table(block, context)

    def _section(self, section: Section, context: Sentence, *, own_segments: bool) -> None:
        if context.kind is Kind.CELL:
            self.blocks([section.heading, *section.blocks], context, own_segments=own_segments)
            return
        anchor = section.anchor or context.anchor
        context = replace(context, section=section.heading.text, anchor=anchor)
        self._paragraph(section.heading, replace(context, kind=Kind.HEADING))
        self.blocks(section.blocks, replace(context, lead_in=""), own_segments=own_segments)

    def _paragraph(self, paragraph: Paragraph, context: Sentence) -> None:
        text, lead_in = paragraph.text, context.lead_in
        for span in sentence_spans(text, self._language):
            lead_in = lead_in or self._question(text[slice(*span)], context)
            for start, end in quotable_spans(text, *span):
                if not re.search(r"\w|[✓✔✗✘]", piece := text[start:end]):
                    continue
                first = bisect_right(paragraph.links, start, key=lambda link: link.end)
                after = bisect_left(paragraph.links, end, key=lambda link: link.start)
                links = tuple(
                    (text[link.start : link.end].strip(), link.href)
                    for link in paragraph.links[first:after]
                )
                self.sentences.append(
                    replace(
                        context, text=piece, lead_in=lead_in, segment=self._segment, links=links
                    )
                )
                if start == span[0] and not lead_in:
                    lead_in = piece  # the rest of an overlong sentence leans on its opening
            lead_in = context.lead_in if context.kind is Kind.CELL else ""

    def _question(self, text: str, context: Sentence) -> str:
        """Return the question or heading just before `text` if `text` answers it, or else ""."""
        if not self.sentences or context.kind in (Kind.HEADING, Kind.CELL) or text.endswith("?"):
            return ""
        last = self.sentences[-1]
        if len(text) < FRAGMENT:
            leans = last.kind is Kind.HEADING or last.text.endswith("?")
        else:
            answers = text_pattern(self._language, "answers").match(text)
            leans = last.text.endswith("?") and bool(answers)
        return last.text if leans and last.segment >= self._segment - 1 else ""

    def _introduction(self, context: Sentence) -> str:
        """Return the lead-in of the list or table that starts here."""
        last = self.sentences[-1] if self.sentences else None
        if not last or last.kind is Kind.CELL:
            return context.lead_in
        announces = text_pattern(self._language, "introduces").search(last.text)
        return last.text if announces or UNFINISHED.search(last.text) else context.lead_in

    def _list(self, block: ItemList, context: Sentence, *, own_segments: bool) -> None:
        if context.kind is not Kind.CELL:
            context = replace(context, kind=Kind.ITEM, lead_in=self._introduction(context))
        context = replace(context, numbered=block.numbered)
        for item in block.items:
            long = own_segments and len(text_of(item)) > SHORT_ITEM
            self.blocks(item, context, own_segments=long)

    def _table(self, table: Table, context: Sentence) -> None:
        header = [text_of(cell) for cell in table.header or []]
        context = replace(context, kind=Kind.CELL, lead_in=self._introduction(context))
        for row in table.rows:
            self._new_segment()
            cells = [text_of(cell) for cell in row]
            names = (header + [""] * len(cells))[: len(cells)]
            for column, cell in enumerate(row):
                name = names[column] if header else cells[0] if column else ""
                if _answers_its_row(cells[0], name, cells[column]):
                    name = cells[0]
                lead_in = name if 0 < len(name) <= LONGEST_QUOTE else context.lead_in
                around = replace(context, lead_in=lead_in, row=_row(cells, names, column))
                whole = len(cell) > 1 and len(cells[column]) <= SHORT_CELL
                self.blocks(
                    [_as_one_paragraph(cell)] if whole else cell, around, own_segments=False
                )


def _answers_its_row(first: str, header: str, cell: str) -> bool:
    """Return whether a bare yes or no is in a table turned on its side, with a question per row."""
    return bool(YES_OR_NO.fullmatch(cell) and ASKS.search(first) and not ASKS.search(header))


def _as_one_paragraph(cell: list[Block]) -> Paragraph:
    """Join a cell's blocks into one paragraph, keeping its links."""
    links: list[Link] = []
    for number, block in enumerate(cell, 1):
        if isinstance(block, Paragraph):
            shift = len(text_of(cell[:number])) - len(block.text)
            links += [Link(link.href, link.start + shift, link.end + shift) for link in block.links]
    return Paragraph(text_of(cell), links)


def _row(cells: list[str], names: list[str], column: int) -> Row | None:
    """Return the cell with as many of those before it as fit a quote: they say what it is about."""
    for first in range(max(column - WIDEST_ROW, 0), column):
        text, header = (
            " | ".join(filter(None, line[first : column + 1])) for line in (cells, names)
        )
        if max(len(text), len(header)) <= LONGEST_QUOTE:
            return Row(text, header)
    return None
