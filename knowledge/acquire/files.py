"""Policies on disk."""

import re
from pathlib import Path, PurePath
from urllib.parse import quote

from knowledge.document.formats import SUFFIXES, Format, packed_format
from knowledge.document.formats.child import unsupported
from knowledge.document.page import LARGEST_FILE, Page, check_size, read_bounded
from knowledge.sites import site_of

# Their bytes pass for text, or for any zip. Other files are refused by their bytes, when parsed.
OTHER_SUFFIXES = frozenset({
    ".csv", ".doc", ".epub", ".fodt", ".gdoc", ".ipynb", ".json", ".key", ".numbers", ".pages",
    ".ppt", ".ps", ".svg", ".tex", ".tsv", ".url", ".warc", ".webloc", ".xls", ".xml", ".yaml",
})  # fmt: skip


def read_file(path: Path) -> Page:
    """Return the file as a Page. Raises ReadError if it can't be opened, or is too large."""
    return page_of_file(path, read_bounded(path))


def page_of_file(path: PurePath, content: bytes) -> Page:
    """Return a file's content as a Page, in the format that its name suggests.

    Raises ReadError if it is too large, or is named as a format that we don't read.
    """
    check_size(len(content), LARGEST_FILE)
    suffix = path.suffix.lower()
    # Many programs export a web page or RTF under the name .doc.
    if suffix in OTHER_SUFFIXES and not (packed_format(content) or _is_web_page(content)):
        raise unsupported(suffix[1:].upper())
    # Only the name is kept: replies show this address to people who have no business with the path.
    url = f"file:{quote(path.name, errors='replace')}"
    return Page(url, content, SUFFIXES.get(suffix, Format.TEXT))


def _is_web_page(content: bytes) -> bool:
    return bool(re.match(rb"(?i)\W*<(!doctype html|html)\b", content[:1000]))


def site_named_by(path: PurePath) -> str | None:
    """Return the site in a file name such as "shop.example.md" or "shop.example (1).md"."""
    has_format_suffix = path.suffix.lower() in SUFFIXES
    return site_of(re.sub(r"\s*\(\d+\)$", "", path.stem if has_format_suffix else path.name))
