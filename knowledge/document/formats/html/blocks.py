"""A DOM's text as paragraphs, headings, lists and tables."""

import re

from selectolax.lexbor import LexborNode

from knowledge.document.formats.html.inline import (
    INLINE,
    is_aside,
    is_hint,
    is_in_a_sentence,
    is_note_mark,
)
from knowledge.document.formats.html.nodes import HEADINGS, text_in
from knowledge.document.formats.html.tables import table_blocks
from knowledge.document.formats.wrapping import unwrapped
from knowledge.document.layout import CLOSED, arrange, legible
from knowledge.document.tree import Block, ItemList, Link, Paragraph, Section, text_of

BOLD = frozenset({"b", "strong", "summary", "dt"})
WEIGHT = re.compile(r"(?i)(?<![\w-])font-weight:\s*(bold|[6-9]00)?")
DEEPEST = 120  # below this, elements are read as plain text, which keeps recursion bounded
LONGEST_HEADING = 200
SHORTEST_ASIDE = 4  # words; fewer say nothing outside their sentence


def _text_length(node: LexborNode) -> int:
    return len(node.text(strip=True))


def blocks_under(node: LexborNode, depth: int) -> list[Block]:
    """Return the blocks in an element that is `depth` elements deep."""
    collector = _BlockCollector()
    collector.children(node, depth, bold=False)
    collector.end_paragraph()
    return arrange(collector.blocks)


class _BlockCollector:
    """Collects the blocks under one element, gathering inline text into paragraphs."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._text = ""
        self._links: list[Link] = []
        self._bold = True
        self._asides: list[Block] = []

    def end_paragraph(self) -> None:
        if text := self._text.rstrip():
            self.blocks.append(Paragraph(text, self._links, self._bold))
        self.blocks += self._asides
        self._text, self._links, self._bold, self._asides = "", [], True, []

    def children(self, node: LexborNode, depth: int, bold: bool, href: str = "") -> None:
        if depth > DEEPEST:
            self._write(node.text(separator=" "), bold, href)
            return
        for child in node.iter(include_text=True):
            if child.is_text_node:
                self._write(child.text_content or "", bold, href)
            elif child.is_element_node:
                self._element(child, depth + 1, bold, href)

    def _write(self, raw: str, bold: bool, href: str) -> None:
        text = legible(raw)
        if self._text[-1:] in ("", " "):
            text = text.lstrip()
        start = len(self._text)
        self._text += text
        if re.search(r"[^\W\d]", text):  # numbering is often left outside the bold
            self._bold &= bold
        if href and text:
            if self._links and (self._links[-1].href, self._links[-1].end) == (href, start):
                start = self._links.pop().start
            self._links.append(Link(href, start, len(self._text)))

    def _element(self, node: LexborNode, depth: int, bold: bool, href: str) -> None:
        tag, attributes = node.tag or "", node.attributes
        if weight := WEIGHT.search(attributes.get("style") or ""):
            bold = bool(weight[1])
        else:
            bold |= tag in BOLD or attributes.get("role") == "heading"
        mid_sentence = bool(self._text) and not CLOSED.search(self._text[-8:].rstrip())
        if mid_sentence and attributes and is_hint(node):
            return
        if mid_sentence and attributes and is_aside(node):
            if len((aside := text_in(node)).split()) >= SHORTEST_ASIDE:
                self._asides.append(Paragraph(aside))
            return
        if tag in INLINE or is_in_a_sentence(node, mid_sentence=mid_sentence):
            if tag == "a":
                href = (attributes.get("href") or "").strip()
            if tag not in INLINE and self._text[-1:] not in '(“"‘':
                self._write(" ", bold, "")  # a browser draws it apart from the word before
            if not ((attributes or tag == "sup") and is_note_mark(node, self._text)):
                self.children(node, depth, bold, href)
            return
        self.end_paragraph()
        if tag in HEADINGS and 0 < _text_length(node) <= LONGEST_HEADING:
            self.blocks += _heading(node, depth)
        elif tag in ("ul", "ol"):
            self.blocks += _list(node, depth)
        elif tag == "table" and (table := table_blocks(node, lambda x: blocks_under(x, depth + 3))):
            self.blocks += table
        elif tag == "pre":
            for line in unwrapped(node.text().splitlines()):
                self._write(line, bold, href)
                self.end_paragraph()
        else:
            self.children(node, depth, bold, href)
            self.end_paragraph()


def _heading(node: LexborNode, depth: int) -> list[Block]:
    blocks = blocks_under(node, depth)
    if not blocks:
        return []
    heading = blocks[0]
    if len(blocks) > 1 or not isinstance(heading, Paragraph):
        heading = Paragraph(text_of(blocks))
    return [Section(heading, HEADINGS[node.tag or ""], node.attributes.get("id") or "")]


def _list(node: LexborNode, depth: int) -> list[Block]:
    if any(
        child.is_text_node and (child.text_content or "").strip()
        for child in node.iter(include_text=True)
    ):
        return blocks_under(node, depth)  # a list used only to indent text
    items: list[list[Block]] = []
    for child in node.iter():
        if child.tag in ("ul", "ol") and items:  # a sub-list written beside its parent item
            items[-1] += _list(child, depth + 1) if depth < DEEPEST else blocks_under(child, depth)
        elif child.is_element_node and (blocks := blocks_under(child, depth + 1)):
            items.append(blocks)
    return [ItemList(items, numbered=node.tag == "ol")] if items else []
