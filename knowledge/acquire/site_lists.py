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
    """The sites of a list, each once, and the number and text of each row that gives no site."""

    sites: list[str]
    skipped: list[tuple[int, str]]


def read_site_list(path: Path) -> SiteList:
    """Return the sites listed in a file. Raises SetupError if it can't be read, or lists none."""
    try:
        return parse_site_list(path.read_bytes(), str(path))
    except OSError as error:
        raise SetupError(
            cause("site_list.unopenable", file=str(path), detail=str(error.strerror))
        ) from None


def parse_site_list(content: bytes, name: str) -> SiteList:
    """Return the sites in a text or CSV file. Raises SetupError, citing `name`, if there is none.

    Rows above the first site are taken for a title or header.
    """
    text = decode(content) if content else ""
    if "\0" in text:
        raise SetupError(cause("site_list.not_text", file=name))
    try:
        rows = max((_rows(text, delimiter) for delimiter in ",;\t| "), key=_rows_with_sites)
    except csv.Error as error:
        raise SetupError(cause("site_list.not_csv", file=name, detail=str(error))) from None
    counts = Counter(i for _, cells in rows for i, cell in enumerate(cells) if _site_in(cell))
    if not counts:
        raise SetupError(cause("site_list.no_site", file=name))
    start = next(n for n, (_, cells) in enumerate(rows) if any(map(_site_in, cells)))
    header = rows[start - 1][1] if start else []
    headed = [i for i, cell in enumerate(header) if HEADER.fullmatch(cell) and i in counts]
    column = max(headed or counts, key=lambda i: counts[i])
    site_list = SiteList([], [])
    for line, cells in rows[start:]:
        # A line of nothing but sites is a list in itself.
        only_sites = not header and all(map(_site_in, filter(None, cells)))
        sites = [
            site
            for cell in (cells if only_sites else cells[column:][:1])
            if (site := _site_in(cell))
        ]
        site_list.sites.extend(sites)
        if not sites:
            site_list.skipped.append((line, " ".join(filter(None, cells))))
    return SiteList(list(dict.fromkeys(site_list.sites)), site_list.skipped)


def _site_in(cell: str) -> str | None:
    return None if re.search(r"[@\s,;|]", cell.partition("?")[0]) else site_of(cell)


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    """Return the line number and cells of each row that is neither blank nor a comment."""
    lines = (COMMENT.sub("", line) for line in text.splitlines())
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    return [(line, cells) for line, cells in rows if any(cells)]


def _rows_with_sites(rows: list[tuple[int, list[str]]]) -> int:
    """Count the rows with a site, to choose the delimiter: titles mislead csv.Sniffer."""
    return sum(any(map(_site_in, cells)) for _, cells in rows)
