"""A chat's watches as CSV, which /watch takes back."""

import csv
import io
from collections.abc import Mapping, Sequence

from bot.messages import Attachment
from knowledge.store.watches import Watch

HEADER = ("site", "name", "last change", "problem")
FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def export(watches: Sequence[Watch], names: Mapping[str, str]) -> Attachment:
    text = io.StringIO()

    writer = csv.writer(text)
    writer.writerow(HEADER)
    for watch in watches:
        day = str(watch.alerted_at.date()) if watch.alerted_at else ""
        cells = (watch.site, names.get(watch.site, ""), day, watch.failure or "")
        writer.writerow(map(_inert, cells))
    # Without the BOM, Excel takes the file for a legacy encoding.
    return Attachment("watches.csv", text.getvalue().encode("utf-8-sig", "replace"))


def _inert(cell: str) -> str:
    # Some spreadsheets split at semicolons or tabs, which would start a new cell inside this one.
    cell = " ".join(cell.replace(";", ",").split())
    return f"'{cell}" if cell.startswith(FORMULA) else cell
