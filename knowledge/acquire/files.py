"""Policies on disk."""

import re
from pathlib import Path, PurePath
from urllib.parse import quote

from knowledge.document.formats import SUFFIXES, Format
from knowledge.document.page import LARGEST_PAGE, Page, check_size
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import site_of


def read_file(path: Path) -> Page:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_PAGE + 1)
    except FileNotFoundError:
        raise ReadError(Status.UNREADABLE, cause("file.missing")) from None
    except OSError as error:
        raise ReadError(
            Status.UNREADABLE, cause("file.unopenable", detail=str(error.strerror))
        ) from None
    return page_of_file(path, content)


def page_of_file(path: PurePath, content: bytes) -> Page:
    check_size(len(content))
    # Only the name is kept: replies show this address to people who have no business with the path.
    url = f"file:{quote(path.name, errors='replace')}"
    return Page(url, content, SUFFIXES.get(path.suffix.lower(), Format.TEXT))


def site_named_by(path: PurePath) -> str | None:
    """The site in a name such as "shop.example.md", or "shop.example (1).md" for a second copy."""
    known = path.suffix.lower() in SUFFIXES
    return site_of(re.sub(r"\s*\(\d+\)$", "", path.stem if known else path.name))
