"""A survey's rows for programs and spreadsheets."""

from collections.abc import Iterable

from bot.replies.spreadsheet import as_csv
from knowledge.api.store import VerdictRow

COLUMNS = (
    "site", "answer", "sell", "risk", "quote", "url", "sure", "region", "fetched_at", "credit"
)  # fmt: skip
CREDIT = "Open Terms Archive contributors, ODC-BY 1.0"


def as_fields(row: VerdictRow) -> dict[str, str | bool | None]:
    own = (row.site, row.answer, row.sell, row.risk, row.quote, row.url, bool(row.sure))
    source = (row.region, row.fetched_at, CREDIT if row.recorded else None)
    return dict(zip(COLUMNS, (*own, *source), strict=True))


def as_spreadsheet(rows: Iterable[VerdictRow]) -> bytes:
    cells = ([_cell(value) for value in as_fields(row).values()] for row in rows)
    return as_csv([COLUMNS, *cells])


def _cell(value: str | bool | None) -> str:
    return str(value).lower() if isinstance(value, bool) else value or ""
