"""Put a PDF page's pieces of text in reading order: down each column, and along each table's rows.

pdfplumber finds only tables that are ruled, and pdfminer's own analysis reads the others by column.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from itertools import pairwise

from knowledge.document.layout import CLOSED, DANGLING, tidy

GUTTER = 0.9  # of the font's size, as are the next three
BLOCK_GAP = 0.6
PIECE_GAP = 0.6
WORD_GAP = 0.15
MOST_COLUMNS = 3
LONG_COLUMN = 12  # lines
MARKER = re.compile(r"[^\w\s✓✔✗✘☑☒]|o|\(?(\d{1,2}(\.\d{1,2})*[.)]?|([a-zA-Z]|[ivxIVX]{2,4})[.)])")


@dataclass(frozen=True)
class Piece:
    """Some text on one line, or a table, with its edges measured from the page's top left.

    `runs` holds (text, href) pairs. `order` is its place in the order of writing.
    """

    left: float
    right: float
    top: float
    bottom: float
    runs: list[tuple[str, str]] = field(default_factory=list)
    order: int = 0
    bold: bool = False
    rows: list[list[Cell]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return tidy("".join(text for text, _ in self.runs)).strip()

    @property
    def size(self) -> float:
        return self.bottom - self.top


Cell = list[Piece]  # its lines
Band = list[Piece]  # pieces that stand side by side
Span = tuple[float, float]


def in_reading_order(pieces: list[Piece]) -> list[Piece]:
    """Return the whole lines and tables that `pieces` make, in the order that a person reads."""
    return [piece for column in _written_columns(pieces) for piece in _by_gutters(column)]


def with_stranded_rows(pages: list[list[Piece]]) -> list[list[Piece]]:
    """Make a table of each row that a page break parts from the rest of an unruled table.

    Alone, such a row has no gutter to show that it is one. It lines up with the other page's.
    """
    pages = list(pages)
    for number in range(1, len(pages)):
        upper, lower = (_bands(_joined(page, PIECE_GAP)) for page in pages[number - 1 : number + 1])
        foot, head = _at_the_edge(upper[::-1]), _at_the_edge(lower)
        spans = _spans(foot + head)
        if not 1 < len(spans) == len(_spans(foot)) == len(_spans(head)):
            continue
        for at, row, other in ((number - 1, foot, head), (number, head, foot)):
            is_alone = sum(len(column) > 1 for column in _columns(row, spans)) < 2
            if is_alone and not any(x.rows for x in row) and _is_table(other, spans):
                pages[at] = _with_row(pages[at], row, spans)
    return pages


def _at_the_edge(bands: list[Band]) -> list[Piece]:
    """Return the pieces of the first band, and of the next ones that keep to its columns."""
    pieces = _flat(bands[:1])
    for last, band in pairwise(bands):
        is_close = max(_gap(last, band), _gap(band, last)) <= BLOCK_GAP
        if len(_spans(pieces + band)) < len(_spans(pieces)):
            break
        if not is_close and len(_spans(band)) < 2:
            break
        pieces += band
    return pieces


def _with_row(page: list[Piece], row: list[Piece], spans: list[Span]) -> list[Piece]:
    top, bottom = min(x.top for x in row), max(x.bottom for x in row)
    table = Piece(spans[0][0], spans[-1][1], top, bottom, order=min(x.order for x in row))
    rest = [piece for piece in page if not top <= (piece.top + piece.bottom) / 2 <= bottom]
    return [*rest, replace(table, rows=[[lines_of(cell) for cell in _columns(row, spans)]])]


def _written_columns(pieces: list[Piece]) -> list[list[Piece]]:
    """Split a page where its writing goes from the foot of one long column to the next one's head.

    That holds even where a long address or a wide table juts into the gutter.
    """
    columns = _descents(pieces)
    is_columns = len(columns) <= MOST_COLUMNS and all(map(_is_long, columns[:-1]))
    return columns if is_columns else [pieces]


def _descents(pieces: list[Piece]) -> list[list[Piece]]:
    """Split `pieces` wherever their writing climbs to the right, as to the next column or cell."""
    written = sorted(pieces, key=lambda piece: piece.order)
    climbs = [
        number
        for number, (last, piece) in enumerate(pairwise(written), 1)
        if piece.bottom < last.top and piece.left > last.left
    ]
    return [written[start:end] for start, end in pairwise([0, *climbs, len(written)])]


def _is_long(column: list[Piece]) -> bool:
    """Return whether a column is longer and wider than a table's cell."""
    last = column[-1]
    aligned = [piece for piece in column if abs(piece.left - last.left) < 5 * min(last.size, 12)]
    return sum(len(piece.text.split()) > 4 for piece in aligned) > LONG_COLUMN


def _by_gutters(pieces: list[Piece]) -> list[Piece]:
    """Read `pieces` from the top, and where gutters part them, as columns or as a table."""
    bands = _bands(_joined(pieces, PIECE_GAP))
    read: list[Piece] = []
    done = at = 0
    while at < len(bands):
        start, end = _extent_of_columns(bands, at, done)
        if start == end:
            at += 1
            continue
        read += _as_written(bands[done:start])
        arranged, used = _arranged(bands[start:end], ends_page=end == len(bands))
        read += arranged
        done = start + used
        at = max(done, at + 1)
    return read + _as_written(bands[done:])


def _as_written(bands: list[Band]) -> list[Piece]:
    """Return the lines of bands that have no gutter, without mixing cells that nearly touch."""
    return [line for descent in _descents(_flat(bands)) for line in lines_of(descent)]


def lines_of(pieces: list[Piece]) -> list[Piece]:
    """Return the pieces of one column as whole lines, from the top."""
    return _joined(pieces, float("inf"))


def _joined(pieces: list[Piece], widest_gap: float) -> list[Piece]:
    """Join the neighbours on each line. A bullet or a number joins its text across any gap."""
    lines: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.top + piece.bottom):
        if lines and _is_level(lines[-1][0], piece):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    joined = []
    for line in lines:
        last, *others = sorted(line, key=lambda piece: piece.left)
        for piece in others:
            gap = (piece.left - last.right) / max(piece.size, 1)
            is_marker = bool(MARKER.fullmatch(last.text))
            if gap < widest_gap or (is_marker and gap < 4):
                space = [(" ", "")] if gap > WORD_GAP or gap < -1 else []
                last = replace(
                    max(last, piece, key=lambda piece: len(piece.text)),
                    left=last.left,
                    right=max(last.right, piece.right),
                    runs=[*last.runs, *space, *piece.runs],
                    bold=piece.bold and (last.bold or is_marker),
                )
            else:
                joined.append(last)
                last = piece
        joined.append(last)
    return joined


def _is_level(one: Piece, other: Piece) -> bool:
    apart = abs(one.top + one.bottom - other.top - other.bottom) / 2
    return not one.rows and not other.rows and apart < 0.5 * min(one.size, other.size)


def _bands(pieces: list[Piece]) -> list[Band]:
    """Cut the page across, wherever no piece is in the way."""
    bands: list[Band] = []
    bottom = 0.0
    for piece in sorted(pieces, key=lambda piece: piece.top):
        if not bands or piece.top > bottom - 0.3 * min(piece.size, 12):
            bands.append([])
            bottom = piece.bottom
        bands[-1].append(piece)
        bottom = max(bottom, piece.bottom)
    return bands


def _flat(bands: list[Band]) -> list[Piece]:
    return [piece for band in bands for piece in band]


def _spans(pieces: list[Piece]) -> list[Span]:
    """Return the left and right edges of each column, which gutters set apart."""
    spans: list[Span] = []
    for piece in sorted(pieces, key=lambda piece: piece.left):
        if spans and piece.left - spans[-1][1] < GUTTER * min(piece.size, 12):
            spans[-1] = spans[-1][0], max(spans[-1][1], piece.right)
        else:
            spans.append((piece.left, piece.right))
    return spans


def _columns(pieces: list[Piece], spans: list[Span]) -> list[list[Piece]]:
    columns: list[list[Piece]] = [[] for _ in spans]
    for piece in pieces:
        columns[_column_of(piece, spans)].append(piece)
    return columns


def _column_of(piece: Piece, spans: list[Span]) -> int:
    return bisect_right(spans, piece.left, key=lambda span: span[0]) - 1


def _gap(upper: Band, lower: Band) -> float:
    """Return the space between two bands, in heights of a line."""
    space = min(piece.top for piece in lower) - max(piece.bottom for piece in upper)
    return space / max(min(piece.size for piece in [*upper, *lower]), 1)


def _extent_of_columns(bands: list[Band], at: int, first: int) -> tuple[int, int]:
    """Return the range of bands that share a gutter with the one `at`. It is empty if none do.

    The range starts no earlier than `first`.
    """
    pieces = list(bands[at])
    if len(_spans(pieces)) < 2:
        return at, at

    def fits(band: Band) -> bool:
        left = len(_spans(pieces + band))
        return left >= (2 if len(_spans(band)) > 1 else len(_spans(pieces)))

    start, end = at, at + 1
    while end < len(bands) and fits(bands[end]):
        pieces += bands[end]
        end += 1
    while start > first and fits(above := bands[start - 1]):  # a later column may start higher
        (_, first_right), *later = _spans(pieces)
        left = min(piece.left for piece in above)
        is_aligned = any(abs(left - edge) < 2 for edge, _ in later)
        if left < first_right or not (is_aligned or _gap(above, bands[start]) <= BLOCK_GAP):
            break
        pieces += above
        start -= 1
    columns = _columns(pieces, _spans(pieces))
    # One wide gap is no gutter: justified lines have them too.
    is_tall = [len(column) > 1 or bool(column[0].rows) for column in columns]
    return (start, end) if sum(is_tall) > 1 else (at, at)


def _arranged(bands: list[Band], *, ends_page: bool) -> tuple[list[Piece], int]:
    """Read bands that share a gutter. Return the result, and how many of the bands are in it."""
    spans = _spans(_flat(bands))
    starts = [n for n in range(1, len(bands)) if _gap(bands[n - 1], bands[n]) > BLOCK_GAP]
    # These may be a heading or a short paragraph under the columns, and no part of them.
    on_the_left = [
        (start, end)
        for start, end in pairwise([*starts, len(bands)])
        if all(piece.right <= spans[0][1] for piece in _flat(bands[start:end]))
    ]
    if _is_table(_flat(bands), spans):
        used = on_the_left[0][0] if on_the_left else len(bands)
        pieces = _flat(bands[:used])
        table = Piece(spans[0][0], spans[-1][1], pieces[0].top, pieces[-1].bottom)
        return [replace(table, rows=_rows(pieces, _spans(pieces)))], used
    used = len(bands)
    if not ends_page and (used - 1, used) in on_the_left:
        used -= 1
    columns = _columns(_flat(bands[:used]), spans)
    return [piece for column in columns for piece in _by_gutters(column)], used


def _sweeps(pieces: list[Piece], spans: list[Span]) -> list[list[Piece]]:
    """Split `pieces` wherever their writing goes back to an earlier column, as at a new row."""
    sweeps: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.order):
        if not sweeps or _column_of(piece, spans) < _column_of(sweeps[-1][-1], spans):
            sweeps.append([])
        sweeps[-1].append(piece)
    return sweeps


def _is_table(pieces: list[Piece], spans: list[Span]) -> bool:
    """Return whether side-by-side text is to be read across, and not down."""
    if any(piece.rows for piece in pieces):
        return False
    prose = [_is_prose(lines_of(column)) for column in _columns(pieces, spans)]
    sweeps = _sweeps(pieces, spans)
    top = sweeps[0]
    if len(sweeps) > 1 and len(_spans(top)) == len(spans) > 2 and all(x.bold for x in top):
        return True  # under a header, one tall row may fill the page
    if max(map(len, sweeps)) > 0.7 * len(pieces) and len(sweeps) < 4:  # written down the columns
        return not any(prose)
    widths = [right - left for left, right in spans]
    is_by_line = sum(len(lines_of(sweep)) <= 2 for sweep in sweeps) > 0.6 * len(sweeps)
    return not (is_by_line and all(prose) and min(widths) > 0.6 * max(widths))


def _is_prose(lines: list[Piece]) -> bool:
    """Return whether the lines are long, and their sentences run from one to the next."""
    words = sum(len(line.text.split()) for line in lines)
    running = sum(_runs_on(upper, lower) for upper, lower in pairwise(lines))
    return words >= 3 * len(lines) and running >= len(lines) / 4


def _runs_on(upper: Piece, lower: Piece) -> bool:
    if CLOSED.search(upper.text) or lower.top - upper.bottom > BLOCK_GAP * upper.size:
        return False
    is_answer = lower.text in ("yes", "no")
    return bool(DANGLING.search(upper.text)) or (lower.text[:1].islower() and not is_answer)


def _rows(pieces: list[Piece], spans: list[Span]) -> list[list[Cell]]:
    """Return a table's rows. The order of writing shows them, if it went cell by cell."""
    groups, bands = _sweeps(pieces, spans), _bands(pieces)
    if len(groups) > 1 and any(len(sweep) > len(_spans(sweep)) for sweep in groups):
        return [[lines_of(cell) for cell in _columns(group, spans)] for group in groups]
    rows: list[list[Cell]] = []
    for band in bands:
        cells = [lines_of(cell) for cell in _columns(band, spans)]
        is_close = bool(rows) and _gap(_flat(rows[-1]), band) <= BLOCK_GAP
        if is_close and is_rest_of_row(rows[-1], cells):
            rows[-1] = [above + below for above, below in zip(rows[-1], cells, strict=True)]
        else:
            rows.append(cells)
    return rows


def is_rest_of_row(row: list[Cell], cells: list[Cell]) -> bool:
    """Return whether `cells` hold further lines of `row`, and not the next row."""
    pairs = [(above, below) for above, below in zip(row, cells, strict=True) if above and below]
    if not cells[0] or sum(map(bool, cells)) == 1:
        return True
    if all(cells) and any(below[0].text.lower() in ("yes", "no") for below in cells):
        return False
    running = sum(_runs_on(above[-1], below[0]) for above, below in pairs)
    # A column's name, such as "Sold to", may end in a word that dangles.
    starts_anew = all(cell and cell[0].text[:1].isupper() for cell in cells)
    return running > (len(pairs) / 2 if starts_anew else 0)
