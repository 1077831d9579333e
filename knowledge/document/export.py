"""The tree as PP-XML (Tang et al. 2024), and as plain text."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from knowledge.document.tree import Block, Document, ItemList, Paragraph, Section, Table, text_of

NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def as_text(document: Document) -> str:
    """A line for each heading, paragraph, list item and table row."""
    return "\n".join(_lines(document.blocks))


def as_xml(document: Document) -> str:
    """PP-XML has no tables, so a table is a list with an item for each row."""
    policy = Element("policy")
    _fill(policy, document.blocks)
    indent(policy, "\t")
    return NOT_XML.sub("\ufffd", tostring(policy, "unicode"))


def _lines(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Paragraph():
                yield block.text
            case Section():
                yield from _lines([block.heading, *block.blocks])
            case ItemList():
                for item in block.items:
                    for number, line in enumerate(_lines(item)):
                        yield ("  " if number else "- ") + line
            case Table():
                yield from _rows(block)


def _rows(table: Table) -> list[str]:
    return [" | ".join(map(text_of, row)) for row in [table.header, *table.rows] if row]


def _fill(parent: Element, blocks: list[Block]) -> None:
    lead_in = None
    for block in blocks:
        if isinstance(block, Section):
            segment = SubElement(parent, "segment")
            SubElement(segment, "title").text = block.heading.text
            _fill(segment, block.blocks)
            lead_in = None
        elif isinstance(block, Paragraph):
            lead_in = SubElement(parent, "paragraph")
            lead_in.text = block.text
        else:
            _list(SubElement(parent, "paragraph") if lead_in is None else lead_in, block)
            lead_in = None


def _list(parent: Element, block: ItemList | Table) -> None:
    items = SubElement(parent, "list")
    if isinstance(block, Table):
        for row in _rows(block):
            SubElement(items, "item").text = row
        return
    for blocks in block.items:
        _item(SubElement(items, "item"), blocks)


def _item(item: Element, blocks: list[Block]) -> None:
    """An item holds only text and lists."""
    for block in blocks:
        if isinstance(block, Section):
            _item(item, [block.heading, *block.blocks])
        elif not isinstance(block, Paragraph):
            _list(item, block)
        elif len(item):
            item[-1].tail = f"{item[-1].tail or ''} {block.text}"
        else:
            item.text = f"{item.text or ''} {block.text}".lstrip()
