"""Rewrite the tables that a page builds from other elements as real ones."""

import html
import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile

from selectolax.lexbor import LexborNode

from knowledge.document.formats.html.icons import ANSWER, Icons
from knowledge.document.formats.html.nodes import (
    after,
    attribute,
    elements_in,
    text_in,
    with_wrappers,
    words_in,
)

ARIA_TABLE = ":is([role=table], [role=grid], [role=treegrid]):not(table)"
ARIA_CELL = "[role=cell], [role=gridcell], [role=columnheader], [role=rowheader]"
NOT_A_ROW = "table, table *, svg, svg *, nav *, p, p *, select, a, button, body"
ROW_NAME = re.compile(r"\b(?:row|tr|tablerow)\b")
WIDEST = 12
TITLE_ROWS = 2  # that may stand above a header and look like it
MOST_CELLS = 2000
LONGEST_NAME = 120  # of a column

Cells = list[LexborNode]


def rebuild_grids(body: LexborNode, icons: Icons) -> None:
    """Make a `table` of each ARIA table, run of like rows, and flat grid of yes and no."""
    for table in reversed(body.css(ARIA_TABLE)):
        rows = [] if table.css_first("tr") else table.css("[role=row]")
        if len(rows) > 1 and all(len(row.css("[role=row]")) == 1 for row in rows):
            _replace(rows, [row.css(ARIA_CELL) or elements_in(row) for row in rows])
    _join_split_tables(body)
    taken = {node.mem_id for node in body.css(NOT_A_ROW)}
    found, searched = [], set[int]()
    for node in body.traverse():
        if node.mem_id in taken or not node.is_element_node:
            continue
        if (
            grid := _labelled_rows(node)
            or _rows_from(node, icons, searched)
            or _flat_grid(node, icons)
        ):
            found.append(grid)
            taken.update(inner.mem_id for row in grid[0] for inner in row.traverse())
    for rows, cells in found:
        _replace(rows, cells)


def _join_split_tables(body: LexborNode) -> None:
    """Give a table its header back, where that is a table of its own so that it stays in view."""
    for header, table in pairwise(body.css("table")):
        names, first = header.css("th"), table.css_first("tr")
        is_only_names = len(header.css("tr")) == 1 and not header.css_first("td")
        fits = first and len(elements_in(first)) == len(names) and not table.css_first("th")
        if is_only_names and first and fits and len(header.css("table")) == 1:
            row = header.css("tr")[0]
            first.insert_before(row)
            row.decompose()


def _replace(rows: list[LexborNode], grid: list[Cells]) -> None:
    """Put a table of the cells in the first of `rows`, and remove the others."""
    lines = "".join(f"<tr>{''.join(map(_as_cell, cells))}</tr>" for cells in grid)
    if all(map(_label_of, grid[0])) and any(_label_of(x) != text_in(x) for x in grid[0]):
        lines = "".join(f"<th>{html.escape(_label_of(cell))}" for cell in grid[0]) + lines
    for row in rows[1:]:
        row.decompose()
    rows[0].inner_html = f"<table>{lines}</table>"


def _as_cell(node: LexborNode) -> str:
    tag = "th" if attribute(node, "role") == "columnheader" else "td"
    spans = [(name, attribute(node, f"aria-{name}")) for name in ("colspan", "rowspan")]
    marks = "".join(f" {name}={span}" for name, span in spans if span.isdigit())
    return f"<{tag}{marks}>{node.html}</{tag}>"


def _rows_from(
    node: LexborNode, icons: Icons, searched: set[int]
) -> tuple[list[LexborNode], list[Cells]] | None:
    """Return the rows and cells of the table whose header is `node`, if it is one.

    `searched` gathers the rows of runs that made no table, so that a long run is searched once.
    """
    header = _cells_of(node)
    if not 2 <= len(header) <= WIDEST:
        return None
    first = with_wrappers(node)
    following = list(islice(after(first), 1))
    if not following or first.mem_id in searched or not _is_header(header, icons):
        return None
    # The rows follow the header, or are wrapped together in its neighbour.
    for candidates in (after(first), elements_in(following[0])):
        rows = list(takewhile(lambda row: len(_unwrapped_cells(row)) == len(header), candidates))
        grid = list(map(_unwrapped_cells, rows))
        named = len(rows) > 1 and all(ROW_NAME.search(words_in(x, "class")) for x in rows)
        if _has_answers(grid, icons) or (named and _is_plain(header, icons)):
            return [node, *rows], [header, *grid]
        searched.update(row.mem_id for row in rows[TITLE_ROWS:])
    return None


def _labelled_rows(node: LexborNode) -> tuple[list[LexborNode], list[Cells]] | None:
    """Return the rows that start at `node`, if each cell names its column for a style to show."""
    names = list(map(_label_of, _cells_of(node)))
    if not (2 <= len(names) <= WIDEST and all(names)) or node.css_first("a, button, input"):
        return None
    rows = [node, *takewhile(lambda x: list(map(_label_of, _cells_of(x))) == names, after(node))]
    return rows, list(map(_cells_of, rows))


def _label_of(cell: LexborNode) -> str:
    return attribute(cell, "data-label") or attribute(cell, "data-th")


def _flat_grid(node: LexborNode, icons: Icons) -> tuple[list[LexborNode], list[Cells]] | None:
    """Return the cells of a CSS grid that has no rows. Its columns of yes and no give its width."""
    cells = _cells_of(node)
    if not 6 <= len(cells) <= MOST_CELLS or not any(_is_answer(x, icons) for x in cells[-WIDEST:]):
        return None
    for width in range(2, WIDEST + 1):
        header, *grid = (cells[start : start + width] for start in range(0, len(cells), width))
        if len(cells) % width == 0 and _is_header(header, icons) and _has_answers(grid, icons):
            return [node], [header, *grid]
    return None


def _cells_of(node: LexborNode) -> Cells:
    """Return the node's children, or none if it has text of its own, which no row does."""
    return [] if node.is_text_node or node.text(deep=False).strip() else elements_in(node)


def _unwrapped_cells(row: LexborNode) -> Cells:
    cells = _cells_of(row)
    while len(cells) == 1:
        cells = _cells_of(cells[0])
    return cells


def _is_header(cells: Cells, icons: Icons) -> bool:
    for column, name in enumerate(_texts(cells, icons)):
        if len(name) > LONGEST_NAME or ANSWER.fullmatch(name) or (column and not name):
            return False
    return not any(cell.css_first("h1, h2, table") for cell in cells)


def _is_plain(header: Cells, icons: Icons) -> bool:
    """Return whether the cells can only be column names, and not a page's layout."""
    has_more = any(cell.css_first("a, button, h3, h4, input") for cell in header)
    return not has_more and not any(name.endswith((".", ":")) for name in _texts(header, icons))


def _has_answers(grid: list[Cells], icons: Icons) -> bool:
    """Return whether the first column names things, and another is mostly yes or no."""
    if not grid or any(_is_answer(row[0], icons) for row in grid):
        return False
    columns = list(zip(*grid, strict=True))[1:]
    return any(2 * sum(_is_answer(x, icons) for x in column) > len(grid) for column in columns)


def _is_answer(cell: LexborNode, icons: Icons) -> bool:
    return not cell.css_first("button, a") and bool(ANSWER.fullmatch(icons.text_of(cell)))


def _texts(cells: Cells, icons: Icons) -> Iterator[str]:
    return map(icons.text_of, cells)
