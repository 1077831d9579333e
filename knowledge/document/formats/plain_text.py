"""Plain text to the document tree, with the tables that tabs or spaces lay out in it."""

import re
from itertools import groupby

from knowledge.document.formats.html.markup import check_text
from knowledge.document.formats.wrapping import unwrapped
from knowledge.document.layout import BULLET, NUMBERING, arrange, tidy
from knowledge.document.tree import Block, Document, Paragraph, Table
from knowledge.document.unread import PartKind, UnreadPart

BETWEEN_CELLS = re.compile(r"(?<! )(?: *+\t *+| {3,}+)")
MARKDOWN_HEADING = re.compile(r"(?m)^#{1,6}[ \xa0]\S")
MARKDOWN_TABLE = re.compile(r"(?m)^\|? ?:?-{3,}:? ?\|[ :|-]+\r?$")
RULE = re.compile(r"[ \t]*+-{3}[- \t]*+")
RUNNING_CELL = re.compile(r"(?<=[a-z]{2}[\w,]) {3,}(?=[a-z]+ \w)")
ANSWERS = ("yes", "no")


def is_markdown(text: str) -> bool:
    """Return whether text that was pasted, or saved as .txt, is written in Markdown."""
    return len(MARKDOWN_HEADING.findall(text)) > 1 or bool(MARKDOWN_TABLE.search(text))


def parse_text(text: str) -> Document:
    """Return the tree of plain text. Raises ReadError if it is too long."""
    check_text(text)
    # A table stands in the text as a NUL, so that the margin is judged on all the prose.
    lines: list[str] = []
    tables: list[Table] = []
    unruled = (line for line in text.replace("\0", " ").splitlines() if not RULE.fullmatch(line))
    for _, group in groupby(unruled, lambda line: len(_cells(line))):
        alike = list(group)
        if table := _table(alike):
            tables.append(table)
            lines += ["", "\0", ""]
        else:
            lines += alike
    blocks: list[Block] = []
    for raw in unwrapped(lines):
        if raw == "\0":
            blocks.append(tables.pop(0))
        elif line := tidy(raw).strip():
            blocks.append(Paragraph(line))
    unread = [UnreadPart(PartKind.GARBLED_PAGE)] if _has_side_by_side_prose(lines) else []
    return Document("", arrange(blocks), unread)


def _has_side_by_side_prose(lines: list[str]) -> bool:
    """Return whether sentences run down aligned columns, so that reading across mixes them."""
    starts = [{found.end() for found in RUNNING_CELL.finditer(line.expandtabs())} for line in lines]
    return any(a & b & c for a, b, c in zip(starts, starts[1:], starts[2:], strict=False))


def _cells(line: str) -> list[str]:
    return [tidy(cell).strip() for cell in BETWEEN_CELLS.split(line.strip())]


def _table(lines: list[str]) -> Table | None:
    """Return the table that lines with as many cells each make, if its first row names columns."""
    header, *rows = map(_cells, lines)
    if len(header) < 2 or not rows:
        return None
    is_list = any(
        BULLET.match(f"{row[0]} ") or NUMBERING.match(f"{row[0]} a") or len(row[0]) < 4
        for row in (header, rows[0])
    )
    # Lines that run on from one another are a wrapped row, or justified prose.
    is_wrapped = any(
        cell[:1].islower() and cell not in ANSWERS for row in (header, rows[0]) for cell in row
    )
    if is_list or is_wrapped or any(c.lower() in ANSWERS or c.endswith(".") for c in header):
        return None

    def blocks(row: list[str]) -> list[list[Block]]:
        return [[Paragraph(cell)] if cell else [] for cell in row]

    return Table(blocks(header), [blocks(row) for row in rows])
