"""Rows as a CSV file, in which no cell can act as a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def as_csv(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    # Without the BOM, Excel takes the file for a legacy encoding.
    return text.getvalue().encode("utf-8-sig", "replace")


def _inert(cell: str) -> str:
    # Some spreadsheets split at semicolons or tabs, which would start a new cell inside this one.
    pieces = " ".join(cell.split()).split(";")
    return ";".join(f"'{x}" if x.lstrip('" ').startswith(FORMULA) else x for x in pieces)
