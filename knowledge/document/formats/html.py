"""HTML to the document tree."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.document.formats.boilerplate import other_documents, prune
from knowledge.document.formats.embedded import embedded_markup
from knowledge.document.formats.markup import check_text, dom
from knowledge.document.layout import arrange, tidy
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

INLINE = frozenset({
    "a", "abbr", "b", "bdi", "big", "cite", "code", "del", "dfn", "em", "font", "i", "img", "ins",
    "kbd", "label", "mark", "q", "s", "small", "span", "strong", "sub", "sup", "time", "tt", "u",
    "var", "wbr", "o:p",
})  # fmt: skip
BOLD = frozenset({"b", "strong", "summary", "dt"})
WEIGHT = re.compile(r"(?i)(?<![\w-])font-weight:\s*(bold|[6-9]00)?")
HEADINGS = {f"h{level}": level for level in range(1, 7)}
DEEPEST = 120  # below this, elements are read as plain text, which keeps recursion bounded
EMPTY_PAGE = 1000  # characters; a page that scripts fill may show this much of its own
WIDEST_SPAN = 20
MOST_SPANNING_CELLS = 2000
LONGEST_HEADING = 200
LONGEST_HEADER_CELL = 250


def parse_html(markup: str) -> Document:
    """Return the tree of an HTML page, without its boilerplate. Raises ReadError if too large."""
    # Read as a browser that runs scripts reads it: as raw text, which can't spill into the page.
    page = dom(re.sub(r"(?i)(</?)noscript\b", r"\1noframes", markup))
    title = page.css_first("title")
    name = tidy(title.text()).strip() if title else ""
    scripts = [script.text() for script in page.css("script")]
    fallback = "".join(node.text() for node in page.css("noframes"))
    blocks = _content(page)
    visible = text_of(blocks)
    if len(visible) < EMPTY_PAGE:
        hidden = _content(dom(embedded_markup(scripts, fallback)))
        if len(text_of(hidden)) > 2 * len(visible):
            blocks += hidden
    return Document(name, blocks)


def _content(page: LexborHTMLParser) -> list[Block]:
    if page.body is None:
        return []
    prune(page.body)
    check_text(page.body.text(separator=" ", strip=True))
    return _policy_among(_blocks_under(page.body, 0))


def _policy_among(blocks: list[Block]) -> list[Block]:
    """Return `blocks` without the site's other documents, where only headings set them apart."""
    sections = [block for block in blocks if isinstance(block, Section)]
    if len(sections) == 1:
        sections[0].blocks = _policy_among(sections[0].blocks)
    others = other_documents(
        [(section.heading.text, text_of(section.blocks)) for section in sections]
    )
    dropped = {id(sections[number]) for number in others}
    return [block for block in blocks if id(block) not in dropped]


def _text_length(node: LexborNode) -> int:
    return len(node.text(strip=True))


def _blocks_under(node: LexborNode, depth: int) -> list[Block]:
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

    def end_paragraph(self) -> None:
        if text := self._text.rstrip():
            self.blocks.append(Paragraph(text, self._links, self._bold))
        self._text, self._links, self._bold = "", [], True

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
        text = tidy(raw)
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
        if tag in INLINE:
            if tag == "a":
                href = (attributes.get("href") or "").strip()
            self.children(node, depth, bold, href)
            return
        self.end_paragraph()
        if tag in HEADINGS and 0 < _text_length(node) <= LONGEST_HEADING:
            self.blocks += _heading(node, depth)
        elif tag in ("ul", "ol"):
            self.blocks += _list(node, depth)
        elif tag == "table" and (table := _table(node, depth)):
            self.blocks.append(table)
        elif tag == "pre":
            for line in node.text().splitlines():
                self._write(line, bold, href)
                self.end_paragraph()
        else:
            self.children(node, depth, bold, href)
            self.end_paragraph()


def _heading(node: LexborNode, depth: int) -> list[Block]:
    blocks = _blocks_under(node, depth)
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
        return _blocks_under(node, depth)  # a list used only to indent text
    items: list[list[Block]] = []
    for child in node.iter():
        if child.tag in ("ul", "ol") and items:  # a sub-list written beside its parent item
            items[-1] += _list(child, depth + 1) if depth < DEEPEST else _blocks_under(child, depth)
        elif child.is_element_node and (blocks := _blocks_under(child, depth + 1)):
            items.append(blocks)
    return [ItemList(items, numbered=node.tag == "ol")] if items else []


def _table(node: LexborNode, depth: int) -> Table | None:
    """Return a table of data, or None for one that only lays out the page."""
    lines = [line for group in node.iter() for line in group.iter() if line.tag == "tr"]
    grid = [[cell for cell in line.iter() if cell.tag in ("td", "th")] for line in lines]
    grid = [cells for cells in grid if any(map(_text_length, cells))]
    widest = max((sum(bool(_text_length(cell)) for cell in cells) for cells in grid), default=0)
    if len(grid) < 2 or widest < 2 or node.css_first("td table, td h1, td h2, td h3 ~ h3"):
        return None
    rows = _rows(grid, depth)
    marked = all(cell.tag == "th" for cell in grid[0] if _text_length(cell))
    return Table(rows[0], rows[1:]) if marked or _is_header(rows[0]) else Table(None, rows)


def _rows(grid: list[list[LexborNode]], depth: int) -> list[list[list[Block]]]:
    """Return the cells' blocks, with empty cells where a span covers one, so columns line up."""
    covered: set[tuple[int, int]] = set()
    spans = sum(map(len, grid)) <= MOST_SPANNING_CELLS
    rows = []
    for top, cells in enumerate(grid):
        row: list[list[Block]] = []
        for cell in cells:
            while (top, len(row)) in covered:
                row.append([])
            covered.update(
                (top + down, len(row) + across)
                for down in range(_span(cell, "rowspan") if spans else 1)
                for across in range(_span(cell, "colspan") if spans else 1)
            )
            row.append(_blocks_under(cell, depth + 3))
        rows.append(row)
    return rows


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()
    return min(int(value), WIDEST_SPAN) if re.fullmatch(r"[1-9][0-9]?", value) else 1


def _is_header(row: list[list[Block]]) -> bool:
    """Return whether an unmarked first row reads as column names."""
    cells = [cell for cell in row if cell]
    texts = [text_of(cell) for cell in cells]
    if len(cells) < 2 or max(map(len, texts)) > LONGEST_HEADER_CELL:
        return False
    if all(isinstance(cell[0], Paragraph) and cell[0].bold for cell in cells):
        return True
    return not any(text.endswith(".") or text.lower() in ("yes", "no") for text in texts)
