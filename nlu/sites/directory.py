"""Well-known services: the site that each name and nickname stands for.

A file has the columns site, name and nicknames. Nicknames are separated by `|`. A `*` after a
name marks an ordinary word, which counts only where a sentence uses it as a name.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple, Self

from knowledge.decoding import decode
from knowledge.errors import SetupError
from knowledge.sites import brand, registered_domain, site_of
from nlu.languages.en.vocabulary import Dictionary, key_of, vocabulary
from nlu.sites.spelling import Spellings

COLUMNS = ("site", "name", "nicknames")
MAX_WORDS = 6
_EXAMPLE = "a row looks like: shop.example,Example Shop,exshop|the shop*"


class Name(NamedTuple):
    site: str
    text: str
    ordinary: bool


class Directory:
    def __init__(self, names: Sequence[Name], own: Sequence[Name] = ()) -> None:
        """`own` are the operator's. Of two names that are spelt alike, the later wins."""
        self._listed = names
        self.own = {key_of(name.text): name for name in own}
        self.names = {key_of(name.text): name for name in names} | self.own
        self.sites = frozenset(name.site for name in self.names.values())

    @classmethod
    def load(cls, extra: Path | None = None) -> Self:
        """The built-in services, then the operator's if `extra` exists. Raises SetupError."""
        lines = (files("nlu.sites") / "services.csv").read_text("utf-8").splitlines()
        # Tests check the built-in sites, since parsing them all would slow every start.
        names = [
            name
            for site, title, nicknames in csv.reader(lines[1:])
            for name in _names(site, [title, *nicknames.split("|")])
        ]
        return cls(names, _read_extra(extra) if extra is not None and extra.exists() else ())

    @cached_property
    def titles(self) -> dict[str, Name]:
        """The operator's names and each site's first. Its others may be only its products'."""
        first = {name.site: name for name in reversed(self._listed)}
        return {key_of(name.text): name for name in first.values()} | self.own

    def gives_way(self, key: str) -> bool:
        """Whether an imported service may take this name. An ordinary word has many namesakes."""
        name = self.names.get(key)
        return name is None or not (name.ordinary or key in self.own)


def _names(site: str, texts: Iterable[str]) -> list[Name]:
    return [Name(site, text.rstrip("* "), text.endswith("*")) for text in texts if text]


def _read_extra(path: Path) -> list[Name]:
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
                        raise ValueError(f'"{name.text}" already names {earlier.site}; remove one')
            except ValueError as error:
                raise SetupError(f"{path}, line {line}: {error}.") from None
    return list(names.values())


def _is_header(cells: list[str]) -> bool:
    return {"site", "name"} <= {cell.lower() for cell in cells}


def _is_title(cells: list[str], below: list[list[str]]) -> bool:
    """A row with no address that stands above the header, or is one lone cell above other rows."""
    filled = [cell for cell in cells if cell]
    if any(map(site_of, filled)):
        return False
    return any(map(_is_header, below)) or (len(filled) == 1 and bool(below))


def _row_names(cells: list[str], columns: list[str]) -> Iterator[Name]:
    row = dict(zip(columns, cells, strict=False))
    address, title = row.get("site", ""), row.get("name", "")
    site = site_of(address) if "@" not in address else None
    if site is None:
        raise ValueError(f'"{address}" is not a web address; {_EXAMPLE}')
    if not title:
        raise ValueError(f"{site} has no name; {_EXAMPLE}")
    listed = "|".join([row.get("nicknames", row.get("nickname", "")), *cells[len(columns) :]])
    for name in _names(site, [title, *map(str.strip, re.split("[|,;\n]", listed))]):
        if not key_of(name.text) or len(name.text.split()) > MAX_WORDS:
            raise ValueError(f'"{name.text}" can\'t be a name; use 1 to {MAX_WORDS} words')
        yield name


def _rows(path: Path) -> list[tuple[int, list[str]]]:
    """The rows that hold anything, with their line numbers."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise SetupError(f"{path} can't be read ({error.strerror}); fix or remove it.") from None
    text = decode(content) if content.strip(b"\xef\xbb\xbf\xff\xfe") else ""
    if "\0" in text:
        raise SetupError(f"{path} is not a text file; save it as CSV.")
    readings = []
    for delimiter in ",;\t":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise SetupError(f"{path}, line {reader.line_num}: {error}; save it as CSV.") from None
        readings.append([(line, cells) for line, cells in rows if any(cells)])
    # csv.Sniffer is misled by title rows and by commas between nicknames.
    rows = max(readings, key=lambda rows: sum(_is_split_well(cells) for _, cells in rows))
    margin = min((next(i for i, c in enumerate(cells) if c) for _, cells in rows), default=0)
    return [(line, cells[margin:]) for line, cells in rows]


def _is_split_well(cells: list[str]) -> bool:
    return len(cells) > 1 and (_is_header(cells) or any(map(site_of, cells)))


class Brands:
    """One thread may `grow` it while others read."""

    def __init__(self) -> None:
        self.stored: frozenset[str] = frozenset()
        self.sites: dict[str, tuple[str, ...]] = {}
        self.imported: dict[str, tuple[str, ...]] = {}
        self.keys, self.spellings = Dictionary([]), Spellings(())
        self._ordered: list[str] = []

    def grow(self, stored: frozenset[str], imported: Mapping[str, str]) -> None:
        """Works only on the new sites, of which there is one at a time among very many."""
        groups = defaultdict(list)
        for site in stored - self.stored:
            if not site.startswith("[") and (key := _key(brand(site))):
                groups[key].append(site)
        self.imported = {key: (site,) for name, site in imported.items() if (key := _key(name))}
        found = {x: _without_subdomains([*self.sites.get(x, ()), *groups[x]]) for x in groups}
        found |= self.imported
        new = [key for key in found if key not in self.sites]
        self.sites |= found
        self._ordered = sorted(self._ordered + new)
        self.keys, self.stored = Dictionary(self._ordered), stored
        self.spellings.add(new)


def _key(name: str) -> str | None:
    key = key_of(name)
    return None if key.isdigit() or len(key) < 2 or key in vocabulary().never_a_name else key


def _without_subdomains(sites: list[str]) -> tuple[str, ...]:
    if len(sites) == 1:
        return tuple(sites)
    return tuple(sorted(s for s in sites if (own := registered_domain(s)) == s or own not in sites))
