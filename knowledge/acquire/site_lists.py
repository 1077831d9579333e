"""A list of sites, as text or as a spreadsheet saves it."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from knowledge.decoding import decode
from knowledge.errors import SetupError, cause
from knowledge.sites import site_of

HEADER = re.compile(r"(?i)(web ?)?(sites?|address(es)?)|domains?( name)?|hosts?|urls?")
# In a table, "#" may also head a column of ranks, or start a cell such as #N/A.
COMMENT = re.compile(r'^\s*#[^,;\t]*$|(^|\s)# [^"]*$')


@dataclass(frozen=True)
class SiteList:
    """`sites` has none twice. `skipped` has the number and text of each row that gives no site."""

    sites: list[str]
    skipped: list[tuple[int, str]]


def read_site_list(path: Path) -> SiteList:
    try:
        return parse_site_list(path.read_bytes(), str(path))
    except OSError as error:
        raise SetupError(
            cause("site_list.unopenable", file=str(path), detail=str(error.strerror))
        ) from None


def parse_site_list(content: bytes, name: str) -> SiteList:
    """Rows above the first site are a title or header. Raises SetupError if there is no site."""
    text = decode(content) if content else ""
    if "\0" in text:
        raise SetupError(cause("site_list.not_text", file=name))
    try:
        rows = max((_rows(text, delimiter) for delimiter in ",;\t| "), key=_fit)
    except csv.Error as error:
        raise SetupError(cause("site_list.not_csv", file=name, detail=str(error))) from None
    counts = Counter(i for _, cells in rows for i, cell in enumerate(cells) if _site(cell))
    if not counts:
        raise SetupError(cause("site_list.no_site", file=name))
    start = next(n for n, (_, cells) in enumerate(rows) if any(map(_site, cells)))
    header = rows[start - 1][1] if start else []
    named = [i for i, cell in enumerate(header) if HEADER.fullmatch(cell) and i in counts]
    column = max(named or counts, key=lambda i: counts[i])
    found = SiteList([], [])
    for line, cells in rows[start:]:
        # A line of nothing but sites is a list in itself.
        plain = not header and all(map(_site, filter(None, cells)))
        sites = [site for x in (cells if plain else cells[column:][:1]) if (site := _site(x))]
        found.sites.extend(sites)
        if not sites:
            found.skipped.append((line, " ".join(filter(None, cells))))
    return SiteList(list(dict.fromkeys(found.sites)), found.skipped)


def _site(cell: str) -> str | None:
    return None if re.search(r"[@\s,;|]", cell.partition("?")[0]) else site_of(cell)


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    lines = (COMMENT.sub("", line) for line in text.splitlines())
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    return [(line, cells) for line, cells in rows if any(cells)]


def _fit(rows: list[tuple[int, list[str]]]) -> int:
    """csv.Sniffer is misled by titles and by single columns, so the most sites decide."""
    return sum(any(map(_site, cells)) for _, cells in rows)
