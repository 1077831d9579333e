"""A program: a PDF on standard input, and each page's lines of text as JSON on standard output.

It runs apart because pdfminer bounds neither its time nor the streams that it inflates.
"""

import io
import json
import logging
import re
import sys
from collections.abc import Iterator
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar, LTContainer, LTItem
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import dict_value, list_value, resolve1

MOST_MEMORY = 500 * 2**20
WORD_GAP = 0.15  # of the font's size
BOLD = re.compile(r"(?i)bold|black|heavy")

Area = tuple[list[float], str]


def pages(content: bytes) -> Iterator[list[dict[str, Any]]]:
    resources = PDFResourceManager()
    device = PDFPageAggregator(resources)
    for page in PDFPage.get_pages(io.BytesIO(content)):
        PDFPageInterpreter(resources, device).process_page(page)
        areas = list(_link_areas(page))
        yield [_describe(line, areas) for line in _lines(device.get_result())]


def _characters(item: LTItem) -> Iterator[LTChar]:
    if isinstance(item, LTChar):
        yield item
    elif isinstance(item, LTContainer):
        for child in item:
            yield from _characters(child)


def _lines(page: LTItem) -> list[list[LTChar]]:
    """Group characters into lines in the order written, which keeps columns and cells whole."""
    lines: list[list[LTChar]] = []
    for char in _characters(page):
        if not lines or abs(char.y0 - lines[-1][-1].y0) > 0.6 * max(char.size, lines[-1][-1].size):
            lines.append([])
        lines[-1].append(char)
    return [line for line in lines if any(char.get_text().strip() for char in line)]


def _describe(line: list[LTChar], areas: list[Area]) -> dict[str, Any]:
    """Return the fields of a PdfLine."""
    runs: list[list[str]] = []
    for before, char in zip([line[0], *line], line, strict=False):
        x, y = (char.x0 + char.x1) / 2, (char.y0 + char.y1) / 2
        href = next(
            (
                address
                for (left, bottom, right, top), address in areas
                if left <= x <= right and bottom <= y <= top
            ),
            "",
        )
        if not runs or runs[-1][1] != href:
            runs.append(["", href])
        if char.x0 - before.x1 > WORD_GAP * char.size:
            runs[-1][0] += " "
        runs[-1][0] += char.get_text()
    letters = [char for char in line if char.get_text().isalpha()] or line
    return {
        "runs": runs,
        "y": letters[0].y0,
        "size": round(min(char.size for char in letters), 1),
        "bold": all(BOLD.search(str(char.fontname)) for char in letters),
    }


def _link_areas(page: PDFPage) -> Iterator[Area]:
    for note in map(dict_value, list_value(page.annots or [])):
        address, box = resolve1(dict_value(note.get("A", {})).get("URI")), note.get("Rect")
        if isinstance(address, bytes) and len(corners := list_value(box or [])) == 4:
            (left, right), (bottom, top) = sorted(corners[::2]), sorted(corners[1::2])
            yield [left, bottom, right, top], address.decode(errors="replace")


def main() -> None:
    logging.disable()
    if sys.platform == "linux":  # the only one that enforces it
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    try:
        result: object = list(pages(sys.stdin.buffer.read()))
    except PDFEncryptionError:
        result = "encrypted"
    except MemoryError:
        result = "large"
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main()
