"""A converter: PDF to HTML. Lines of text become paragraphs, headings and tables."""

import html
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import mode

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.utils.exceptions import PdfminerException

from knowledge.document.formats.child import Converted, damaged, encrypted, serve
from knowledge.document.formats.pdf.layout import (
    Cell,
    Piece,
    in_reading_order,
    is_rest_of_row,
    lines_of,
    with_stranded_rows,
)
from knowledge.document.formats.pdf.page import QuickPage, read_page
from knowledge.document.layout import BULLET, CLOSED, ENUMERATOR, WRAPPED_LINE
from knowledge.document.unread import PartKind, UnreadPart
from knowledge.errors import ReadError, Status, cause

LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
PAGE_NUMBER = re.compile(r"(?i)\W*(page )?#( ?(of|/) ?#)?\W*")
MARGIN_LINES = 2
LONGEST_WATERMARK = 40  # characters


def pdf_markup(content: bytes, name: str) -> Converted:
    """Return a PDF as HTML, with its unread pages. Raises ReadError if most of them are."""
    pages, slanted, unread = _read(content, name)
    pages = with_stranded_rows(_without_margins(pages))
    pieces = [piece for page in pages for piece in in_reading_order(page)]
    lost = [part.what for part in unread if part.what is not PartKind.PICTURE]
    # A scan often has a stamp or a typed cover, and reading only that would pass for silence.
    is_mostly_lost = len(pages) > 1 and len(lost) > len(pages) / 2
    if is_mostly_lost or not (pieces or slanted):
        if PartKind.GARBLED_PAGE in lost:
            raise ReadError(Status.UNREADABLE, cause("pdf.unnamed_letters"))
        raise ReadError(Status.UNREADABLE, cause("pdf.scanned"))
    asides = "".join(f"<p>{html.escape(text)}</p>" for text in slanted)
    return Converted(_Writer(pieces).markup(_with_whole_tables(pieces)) + asides, unread)


def _read(content: bytes, name: str) -> tuple[list[list[Piece]], list[str], list[UnreadPart]]:
    """Return each page's pieces, any text that runs sideways, and the unread pages."""
    pages, slanted, unread = [], [], []
    try:
        with pdfplumber.open(io.BytesIO(content)) as document:
            for found in document.pages:
                page = QuickPage(document, found.page_obj, found.page_number)
                pieces, aside, kind = read_page(page)
                page.close()
                pages.append(pieces)
                if len(aside) > LONGEST_WATERMARK and aside not in slanted:
                    slanted.append(aside)
                if kind:
                    unread.append(UnreadPart(kind, f"#page={page.page_number}"))
    except PdfminerException as error:  # which wraps whatever pdfminer raised
        if isinstance(error.args[0], PDFEncryptionError):
            raise encrypted(name) from None
        raise error.args[0] from None
    if not pages:
        raise damaged(name)
    return pages, slanted, unread


def _without_margins(pages: list[list[Piece]]) -> list[list[Piece]]:
    """Return the pages without numbers and running heads, which would interrupt sentences."""
    margins = [_margins(page) for page in pages]
    seen = Counter(mark for page in margins for mark in page)
    kept = []
    for page, marks in zip(pages, margins, strict=True):
        dropped = [
            line
            for mark, line in marks.items()
            if PAGE_NUMBER.fullmatch(mark[0]) or seen[mark] > max(1, len(pages) / 2)
        ]
        kept.append([piece for piece in page if not any(_is_on(piece, line) for line in dropped)])
    return kept


def _margins(page: list[Piece]) -> dict[tuple[str, int], Piece]:
    """Return the page's first and last lines, by their text without numbers and their height."""
    lines = lines_of(page)
    ends = [line for line in lines[:MARGIN_LINES] + lines[-MARGIN_LINES:] if not line.rows]
    return {
        (re.sub(r"\d+", "#", line.text), round(line.top)): line
        for line in ends
        if sum(_is_on(piece, line) for piece in page) < 3 or _stands_apart(line, lines)
    }


def _stands_apart(line: Piece, lines: list[Piece]) -> bool:
    """Return whether a line has room around it, which a table's repeated header doesn't."""
    return all(other is line or abs(other.top - line.top) > 2.5 * line.size for other in lines)


def _is_on(piece: Piece, line: Piece) -> bool:
    return not piece.rows and line.top <= (piece.top + piece.bottom) / 2 <= line.bottom


def _with_whole_tables(pieces: list[Piece]) -> list[Piece]:
    """Join each table that a page break cut, and give a header to one that a heading cut."""
    whole: list[Piece] = []
    header: list[Cell] = []
    for piece in pieces:
        if piece.rows and len(piece.rows[0]) == len(header):
            first = _texts(piece.rows[0])
            is_repeated = first == _texts(header)
            is_data = any(text.lower() in ("yes", "no") for text in first)
            is_header = not is_data and all(line.bold for cell in piece.rows[0] for line in cell)
            if whole[-1].rows and piece.top < whole[-1].bottom and (is_repeated or not is_header):
                rows = piece.rows[1:] if is_repeated else piece.rows
                whole[-1] = replace(piece, rows=_joined_rows(whole[-1].rows, rows))
                continue
            if is_data:
                piece = replace(piece, rows=[header, *piece.rows])
        if piece.rows:
            header = piece.rows[0]
        whole.append(piece)
    return whole


def _joined_rows(upper: list[list[Cell]], lower: list[list[Cell]]) -> list[list[Cell]]:
    """Return the rows of both parts of a table. The page may have ended inside a row."""
    if not lower or not is_rest_of_row(upper[-1], lower[0]):
        return upper + lower
    cut = [above + below for above, below in zip(upper[-1], lower[0], strict=True)]
    return [*upper[:-1], cut, *lower[1:]]


def _texts(row: list[Cell]) -> list[str]:
    return [" ".join(line.text for line in cell) for cell in row]


class _Writer:
    """Writes lines and tables as HTML, by what is usual in their document."""

    def __init__(self, pieces: list[Piece]) -> None:
        cells = [cell for piece in pieces for row in piece.rows for cell in row]
        lines = [line for line in [*pieces, *(x for cell in cells for x in cell)] if not line.rows]
        self._size = mode([round(x.size, 1) for x in lines for _ in x.text.split()] or [1.0])
        steps = [round(lower.top - upper.top) for upper, lower in pairwise(lines)]
        step = mode([step for step in steps if step > 0] or [0])
        self._spacing = min(step / max(self._size, 1), 1.6)
        self._words = set(re.findall(r"\w+", " ".join(line.text for line in lines).lower()))

    def markup(self, pieces: list[Piece]) -> str:
        parts: list[str] = []
        for is_table, group in groupby(pieces, lambda piece: bool(piece.rows)):
            if is_table:
                parts += map(self._table, group)
            else:
                parts += map(self._paragraph, self._paragraphs([x for x in group if x.text]))
        return "".join(parts)

    def _table(self, table: Piece) -> str:
        rows = ("".join(f"<td>{self.markup(cell)}</td>" for cell in row) for row in table.rows)
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"

    def _paragraphs(self, lines: list[Piece]) -> list[list[Piece]]:
        paragraphs: list[list[Piece]] = []
        for line in lines:
            if not paragraphs or not self._continues(paragraphs[-1], line):
                paragraphs.append([])
            paragraphs[-1].append(line)
        return paragraphs

    def _continues(self, paragraph: list[Piece], line: Piece) -> bool:
        last = paragraph[-1]
        if BULLET.match(line.text) or ENUMERATOR.match(line.text):
            return False
        is_open = not CLOSED.search(last.text)
        if line.text[0].islower() and is_open:
            return True
        # A bold line may stand inside a sentence, but a heading starts its own paragraph.
        is_inside = is_open and len(last.text) > WRAPPED_LINE and not paragraph[0].bold
        if abs(line.size - last.size) >= 1 or (line.bold != last.bold and not is_inside):
            return False
        if line.top <= last.top:  # at the top of the next column or page
            return is_open and len(paragraph) > 1 and line.bold == last.bold
        return line.top - last.top <= 1.2 * self._spacing * line.size

    def _paragraph(self, lines: list[Piece]) -> str:
        runs = list(lines[0].runs)
        for line in lines[1:]:
            text, href = runs[-1]
            cut = re.search(r"(\w+)[-\u2010\u00ad]$", text)
            rest = re.match(r"\w*", line.text)
            if not cut or line.text.startswith(("and ", "or ")):
                runs.append((" ", href if href == line.runs[0][1] else ""))
            elif rest and (cut[1] + rest[0]).lower() in self._words:  # the hyphen isn't the word's
                runs[-1] = text[:-1], href
            runs += line.runs
        parts = []
        for text, href in runs:
            shown = html.escape(text.translate(LIGATURES))
            parts.append(f'<a href="{html.escape(href)}">{shown}</a>' if href else shown)
        inner, size = "".join(parts), lines[0].size
        if len(lines) <= 3 and size > 1.15 * self._size and not lines[-1].text.endswith("."):
            tag = "h1" if size > 1.6 * self._size else "h2"
            return f"<{tag}>{inner}</{tag}>"
        return f"<p><b>{inner}</b></p>" if all(line.bold for line in lines) else f"<p>{inner}</p>"


if __name__ == "__main__":
    serve(pdf_markup)
