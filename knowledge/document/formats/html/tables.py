"""An HTML table to the document tree's: its title, one header for each column, and its rows."""

import re
from collections.abc import Callable
from copy import deepcopy

from selectolax.lexbor import LexborNode

from knowledge.document.formats.html.icons import ANSWER
from knowledge.document.formats.html.nodes import attribute
from knowledge.document.tree import Block, Paragraph, Table, text_of
from knowledge.languages.pack import page_pattern

WIDEST_SPAN = 20
MOST_SPANNING_CELLS = 2000
LONGEST_HEADER_CELL = 250
MOST_HEADER_ROWS = 3
SELLS = page_pattern("selling_word")
DOES_MORE = re.compile(r"(?i)collect|disclos|purpose|source|\buse|\bnot\b")

Cells = list[LexborNode]
Row = list[list[Block]]
ReadBlocks = Callable[[LexborNode], list[Block]]


def table_blocks(node: LexborNode, blocks_under: ReadBlocks) -> list[Block]:
    """Return a table of data after its title, or nothing for one that only lays out the page."""
    lines = [line for group in node.iter() for line in group.iter() if line.tag == "tr"]
    grid = [[cell for cell in line.iter() if cell.tag in ("td", "th")] for line in lines]
    grid = [cells for cells in grid if _filled(cells)]
    widest = max((len(_filled(cells)) for cells in grid), default=0)
    if len(grid) < 2 or widest < 2 or node.css_first("td table, td h1, td h2, td h3 ~ h3"):
        return []
    titles = [child for child in node.iter() if child.tag == "caption"]
    while len(grid) > 2 and len(titles) < MOST_HEADER_ROWS and _is_title(grid[0]):
        titles.append(grid.pop(0)[0])
    _span_blanks(grid)
    rows = _rows(grid, blocks_under)
    height = _header_height(grid, rows)
    header = _merged(grid[:height], rows[:height]) if height else None
    opening = [block for title in titles for block in blocks_under(title)]
    if header and _asks_for_the_columns(text_of(opening), header):
        header[1:] = [[*deepcopy(opening), *name] for name in header[1:]]
    return [*opening, Table(header, rows[height:])]


def _asks_for_the_columns(title: str, header: Row) -> bool:
    """Return whether only the title says that the table lists sales, which its cells then need."""
    names = " ".join(map(text_of, header))
    is_on_sales = len(title) <= LONGEST_HEADER_CELL and SELLS.search(title)
    return bool(is_on_sales) and not SELLS.search(names) and not DOES_MORE.search(title + names)


def _filled(cells: Cells) -> Cells:
    return [cell for cell in cells if cell.text(strip=True)]


def _is_title(cells: Cells) -> bool:
    """Return whether a row is one cell across the table."""
    is_alone = len(cells) == 1 or (len(cells) > 2 and not _filled(cells[1:]))
    return is_alone and _span(cells[0], "rowspan") == 1


def _span_blanks(grid: list[Cells]) -> None:
    """Let a group's name span the blanks after it, since a PDF's table has no spans."""
    top, below = grid[:2]
    if len(top) != len(below) or len(_filled([top[0], below[0]])) == 2:
        return
    if len(_filled(below[1:])) < len(below) - 1:
        return
    for column in range(len(top) - 1, 1, -1):
        if not _filled(top[column : column + 1]) and _filled(top[1:column]):
            top[column - 1].attrs["colspan"] = str(_span(top.pop(column), "colspan") + 1)


def _rows(grid: list[Cells], blocks_under: ReadBlocks) -> list[Row]:
    """Return the cells' blocks, with empty cells where a span covers one, so columns line up."""
    rows: list[Row] = []
    for cells, columns in zip(grid, _columns(grid), strict=True):
        rows.append([[] for _ in range(columns[-1] + 1)])
        for cell, column in zip(cells, columns, strict=True):
            rows[-1][column] = blocks_under(cell)
    return rows


def _columns(grid: list[Cells]) -> list[list[int]]:
    """Return the column in which each cell starts."""
    covered: set[tuple[int, int]] = set()
    spans = sum(map(len, grid)) <= MOST_SPANNING_CELLS
    starts: list[list[int]] = [[] for _ in grid]
    for top, cells in enumerate(grid):
        column = 0
        for cell in cells:
            while (top, column) in covered:
                column += 1
            covered.update(
                (top + down, column + across)
                for down in range(_span(cell, "rowspan") if spans else 1)
                for across in range(_span(cell, "colspan") if spans else 1)
            )
            starts[top].append(column)
    return starts


def _span(cell: LexborNode, name: str) -> int:
    value = attribute(cell, name)
    return min(int(value), WIDEST_SPAN) if re.fullmatch(r"[1-9][0-9]?", value) else 1


def _header_height(grid: list[Cells], rows: list[Row]) -> int:
    """Return how many rows make the header. A cell across several columns has names under it."""
    height = 0
    while height < min(MOST_HEADER_ROWS, len(grid) - 1):
        cells, row = grid[height], rows[height]
        marked = all(cell.tag == "th" or _is_in_thead(cell) for cell in _filled(cells))
        if height:
            continues = _has_groups(grid[height - 1]) and _is_header(row)
            is_header = (marked or continues) and len(_filled(cells)) > 1 and not _answers(row)
        else:
            is_header = marked or _is_header(row) or (_has_groups(cells) and _is_header(rows[1]))
        if not is_header:
            break
        height += 1
    return height


def _is_in_thead(cell: LexborNode) -> bool:
    return bool(cell.parent and cell.parent.parent and cell.parent.parent.tag == "thead")


def _has_groups(cells: Cells) -> bool:
    return len(cells) > 1 and any(_span(cell, "colspan") > 1 for cell in _filled(cells[1:]))


def _merged(grid: list[Cells], rows: list[Row]) -> Row:
    """Return one header, in which each column has the names of all the cells above it."""
    if len(rows) == 1:
        return rows[0]
    header: Row = [[] for _ in range(max(map(len, rows)))]
    for cells, columns, row in zip(grid, _columns(grid), rows, strict=True):
        for cell, column in zip(cells, columns, strict=True):
            for name in header[column : column + _span(cell, "colspan")]:
                name += deepcopy(row[column])
    return header


def _answers(row: Row) -> bool:
    return any(ANSWER.fullmatch(text_of(cell)) for cell in row)


def _is_header(row: Row) -> bool:
    """Return whether an unmarked row reads as column names."""
    cells = [cell for cell in row if cell]
    texts = [text_of(cell) for cell in cells]
    if len(cells) < 2 or max(map(len, texts)) > LONGEST_HEADER_CELL:
        return False
    if all(isinstance(cell[0], Paragraph) and cell[0].bold for cell in cells):
        return True
    return not _answers(row) and not any(text.endswith(".") for text in texts)
