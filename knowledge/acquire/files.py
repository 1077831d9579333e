"""Policies on disk."""

import re
from pathlib import Path, PurePath
from urllib.parse import quote

from knowledge.document.formats import SUFFIXES, Format
from knowledge.document.page import Page, check_size, read_bounded
from knowledge.sites import site_of


def read_file(path: Path) -> Page:
    """Return the file as a Page. Raises ReadError if it can't be opened, or is too large."""
    return page_of_file(path, read_bounded(path))


def page_of_file(path: PurePath, content: bytes) -> Page:
    """Return a file's content as a Page, in the format that its name suggests.

    Raises ReadError if it is too large.
    """
    check_size(len(content))
    # Only the name is kept: replies show this address to people who have no business with the path.
    url = f"file:{quote(path.name, errors='replace')}"
    return Page(url, content, SUFFIXES.get(path.suffix.lower(), Format.TEXT))


def site_named_by(path: PurePath) -> str | None:
    """Return the site in a file name such as "shop.example.md" or "shop.example (1).md"."""
    has_format_suffix = path.suffix.lower() in SUFFIXES
    return site_of(re.sub(r"\s*\(\d+\)$", "", path.stem if has_format_suffix else path.name))
