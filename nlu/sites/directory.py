"""Well-known services: the site that each name and nickname stands for.

A file has the columns site, name and nicknames. Nicknames are separated by `|`. A `*` after a
name marks an ordinary word, which counts only where a sentence uses it as a name.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple, Self

from knowledge.decoding import decode
from knowledge.errors import SetupError, cause
from knowledge.sites import site_of
from nlu.languages.keys import key_of

COLUMNS = ("site", "name", "nicknames")
MOST_WORDS = 6


class Name(NamedTuple):
    """A name or nickname of a site. It is `ordinary` if it is also an everyday word."""

    site: str
    text: str
    ordinary: bool


class Directory:
    """The built-in names and the operator's, each under its key (see `key_of`)."""

    def __init__(self, names: Sequence[Name], own: Sequence[Name] = ()) -> None:
        """`own` are the operator's. Of two names that are spelt alike, the later wins."""
        self._listed = names
        self.own = {key_of(name.text): name for name in own}
        self.names = {key_of(name.text): name for name in names} | self.own
        self.sites = frozenset(name.site for name in self.names.values())

    @classmethod
    def load(cls, extra: Path | None = None) -> Self:
        """Return the built-in services, with the operator's if the file `extra` exists.

        Raises SetupError if that file can't be read or has a bad row.
        """
        lines = (files("nlu.sites") / "services.csv").read_text("utf-8").splitlines()
        # Tests check the built-in sites, since parsing them all would slow every start.
        names = [
            name
            for site, title, nicknames in csv.reader(lines[1:])
            for name in _names(site, [title, *nicknames.split("|")])
        ]
        return cls(names, _read_extra(extra) if extra is not None and extra.exists() else ())

    @cached_property
    def service_names(self) -> dict[str, str]:
        """Each site's first name, or the operator's first for it."""
        return {name.site: name.text for name in reversed([*self.own.values(), *self._listed])}

    @cached_property
    def titles(self) -> dict[str, Name]:
        """The operator's names and each site's first name. Its others may only name products."""
        first = {name.site: name for name in reversed(self._listed)}
        return {key_of(name.text): name for name in first.values()} | self.own

    def gives_way(self, key: str) -> bool:
        """Return whether an imported service's name wins over the directory's.

        It never wins over the operator's, or over an ordinary word, which has many namesakes.
        """
        name = self.names.get(key)
        return name is None or not (name.ordinary or key in self.own)


def _names(site: str, texts: Iterable[str]) -> list[Name]:
    return [Name(site, text.rstrip("* "), text.endswith("*")) for text in texts if text]


def _read_extra(path: Path) -> list[Name]:
    """Return the names in the operator's file. Raises SetupError, with the line at fault."""
    columns = list(COLUMNS)
    names: dict[str, Name] = {}
    rows = _rows(path)
    for index, (line, cells) in enumerate(rows):
        if not names and _is_header(cells):
            columns = [cell.lower() for cell in cells]
        elif names or not _is_title(cells, [below for _, below in rows[index + 1 : index + 5]]):
            try:
                for name in _row_names(cells, columns):
                    earlier = names.setdefault(key_of(name.text), name)
                    if earlier.site != name.site:
                        raise SetupError(
                            cause("directory.name_taken", name=name.text, site=earlier.site)
                        )
            except SetupError as error:
                raise SetupError(
                    cause("directory.bad_row", path=str(path), line=line, why=error.cause)
                ) from None
    return list(names.values())


def _is_header(cells: list[str]) -> bool:
    return {"site", "name"} <= {cell.lower() for cell in cells}


def _is_title(cells: list[str], below: list[list[str]]) -> bool:
    """Return whether a row has no address and is above the header, or a lone cell above rows."""
    filled = [cell for cell in cells if cell]
    if any(map(site_of, filled)):
        return False
    return any(map(_is_header, below)) or (len(filled) == 1 and bool(below))


def _row_names(cells: list[str], columns: list[str]) -> Iterator[Name]:
    row = dict(zip(columns, cells, strict=False))
    address, title = row.get("site", ""), row.get("name", "")
    site = site_of(address) if "@" not in address else None
    if site is None:
        raise SetupError(cause("directory.no_address", address=address))
    if not title:
        raise SetupError(cause("directory.no_name", site=site))
    listed = "|".join([row.get("nicknames", row.get("nickname", "")), *cells[len(columns) :]])
    for name in _names(site, [title, *map(str.strip, re.split("[|,;\n]", listed))]):
        if not key_of(name.text) or len(name.text.split()) > MOST_WORDS:
            raise SetupError(cause("directory.bad_name", name=name.text, most=MOST_WORDS))
        yield name


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    """Return the rows that hold anything, with their line numbers, whatever the delimiter."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise SetupError(
            cause("directory.unreadable", path=str(path), why=str(error.strerror))
        ) from None
    text = decode(content) if content.strip(b"\xef\xbb\xbf\xff\xfe") else ""
    if "\0" in text:
        raise SetupError(cause("directory.not_text", path=str(path)))
    attempts = []
    for delimiter in ",;\t":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise SetupError(
                cause("directory.not_csv", path=str(path), line=reader.line_num, why=str(error))
            ) from None
        attempts.append([(line, cells) for line, cells in rows if any(cells)])
    # csv.Sniffer is misled by title rows and by commas between nicknames.
    rows = max(attempts, key=lambda rows: sum(_is_split_well(cells) for _, cells in rows))
    margin = min(
        (next(column for column, value in enumerate(cells) if value) for _, cells in rows),
        default=0,
    )
    return [(line, cells[margin:]) for line, cells in rows]


def _is_split_well(cells: list[str]) -> bool:
    return len(cells) > 1 and (_is_header(cells) or any(map(site_of, cells)))
