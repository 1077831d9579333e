"""The document tree."""

from __future__ import annotations

from dataclasses import dataclass, field

from knowledge.document.unread import UnreadPart


@dataclass(frozen=True)
class Link:
    """A link as the page wrote it, and the span of its paragraph's text that it covers."""

    href: str
    start: int
    end: int


@dataclass
class Paragraph:
    text: str
    links: list[Link] = field(default_factory=list)
    bold: bool = False


@dataclass
class ItemList:
    items: list[list[Block]]
    numbered: bool = False


@dataclass
class Table:
    header: list[list[Block]] | None
    rows: list[list[list[Block]]]


@dataclass
class Section:
    heading: Paragraph
    level: int
    anchor: str = ""
    blocks: list[Block] = field(default_factory=list)


Block = Paragraph | ItemList | Table | Section


@dataclass
class Document:
    """A document's text, and the parts of it that its reader met and couldn't read."""

    title: str
    blocks: list[Block]
    unread: list[UnreadPart] = field(default_factory=list)


def text_of(blocks: list[Block]) -> str:
    """Return all the text under `blocks`, in reading order, on one line."""
    parts: list[str] = []
    for block in blocks:
        match block:
            case Paragraph():
                parts.append(block.text)
            case Section():
                parts += [block.heading.text, text_of(block.blocks)]
            case ItemList():
                parts += map(text_of, block.items)
            case Table():
                parts += (
                    text_of(cell) for row in [block.header or [], *block.rows] for cell in row
                )
    return " ".join(filter(None, parts))
