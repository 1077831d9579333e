"""A PDF page's links and strike-outs, which are notes laid over its text.

pdfplumber misplaces them on a page that is both turned and offset, and fails on a malformed one.
"""

from collections.abc import Iterator
from typing import Any

from pdfminer.pdftypes import dict_value, list_value, num_value, resolve1
from pdfplumber.page import Page as PdfPage

Shape = dict[str, Any]  # a character, line, picture or link, as pdfplumber describes it


def links_on(page: PdfPage) -> Iterator[Shape]:
    """Yield the area of each link, with its `uri`."""
    for note in _notes(page):
        address = resolve1(dict_value(note.get("A", {})).get("URI"))
        if isinstance(address, bytes):
            for area in _areas(page, note):
                yield area | {"uri": address.decode(errors="replace")}


def strike_outs_on(page: PdfPage) -> Iterator[Shape]:
    """Yield each area that a reviewer has struck out."""
    for note in _notes(page):
        if getattr(note.get("Subtype"), "name", "") == "StrikeOut":
            yield from _areas(page, note)


def _notes(page: PdfPage) -> list[dict[str, Any]]:
    return [dict_value(note) for note in list_value(page.page_obj.annots or [])]


def _areas(page: PdfPage, note: dict[str, Any]) -> Iterator[Shape]:
    """Yield the note's area on each line that it covers, measured as the characters are."""
    quads = list_value(note.get("QuadPoints") or [])
    outlines = [quads[n : n + 8] for n in range(0, len(quads) - 7, 8)]
    for outline in outlines or [list_value(note.get("Rect") or [])]:
        numbers = [num_value(number) for number in outline]
        corners = [_placed(page, x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=False)]
        if corners:
            across, down = zip(*corners, strict=True)
            yield {"x0": min(across), "x1": max(across), "top": min(down), "bottom": max(down)}


def _placed(page: PdfPage, x: float, y: float) -> tuple[float, float]:
    left, bottom, right, top = page.page_obj.mediabox
    across, down = {
        90: (y - bottom, x - left),
        180: (right - x, y - bottom),
        270: (top - y, right - x),
    }.get(page.rotation, (x - left, top - y))
    return across + page.mediabox[0], down + page.mediabox[1]
