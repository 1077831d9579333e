"""The tree as PP-XML (Tang et al. 2024), and as plain text."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from knowledge.document.tree import Block, Document, ItemList, Paragraph, Section, Table, text_of

NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def as_text(document: Document) -> str:
    """Return the document with a line for each heading, paragraph, list item and table row."""
    return "\n".join(_lines(document.blocks))


def as_xml(document: Document) -> str:
    """Return the document as PP-XML. That has no tables, so each row becomes a list item."""
    policy = Element("policy")
    _add_blocks(policy, document.blocks)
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


def _add_blocks(parent: Element, blocks: list[Block]) -> None:
    lead_in = None
    for block in blocks:
        if isinstance(block, Section):
            segment = SubElement(parent, "segment")
            SubElement(segment, "title").text = block.heading.text
            _add_blocks(segment, block.blocks)
            lead_in = None
        elif isinstance(block, Paragraph):
            lead_in = SubElement(parent, "paragraph")
            lead_in.text = block.text
        else:
            _add_list(SubElement(parent, "paragraph") if lead_in is None else lead_in, block)
            lead_in = None


def _add_list(parent: Element, block: ItemList | Table) -> None:
    items = SubElement(parent, "list")
    if isinstance(block, Table):
        for row in _rows(block):
            SubElement(items, "item").text = row
        return
    for blocks in block.items:
        _fill_item(SubElement(items, "item"), blocks)


def _fill_item(item: Element, blocks: list[Block]) -> None:
    """Add `blocks` to a list item, which in PP-XML holds only text and lists."""
    for block in blocks:
        if isinstance(block, Section):
            _fill_item(item, [block.heading, *block.blocks])
        elif not isinstance(block, Paragraph):
            _add_list(item, block)
        elif len(item):
            item[-1].tail = f"{item[-1].tail or ''} {block.text}"
        else:
            item.text = f"{item.text or ''} {block.text}".lstrip()
