"""What a reader is told and what it returns: plain data, which can cross to another machine."""

from collections.abc import Callable
from dataclasses import dataclass

from knowledge.analysis.findings import Analysis
from knowledge.document.page import Page


@dataclass(frozen=True)
class Stored:
    """One of a site's stored documents. It has `vectors` if today's models have read this page."""

    page: Page
    vectors: bytes | None = None


@dataclass(frozen=True)
class Order:
    """Read a site's policy, or without `fetch` only analyse what is `stored`.

    Nobody waits for a `background` order, and its visit obeys robots.txt. With `force`, even a much
    smaller policy may replace the stored one. The rest is as in `StoredSite`.
    """

    site: str
    stored: tuple[Stored, ...] = ()
    home: Page | None = None
    addresses: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    fetch: bool = True
    background: bool = False
    force: bool = False


@dataclass(frozen=True)
class Read:
    """One document. With no `analysis`, it says the same as the stored one at its address."""

    page: Page
    analysis: Analysis | None = None
    vectors: bytes = b""


@dataclass(frozen=True)
class Result:
    """The main document comes first. `home` and `unread` are as in `PolicyPage`."""

    documents: tuple[Read, ...]
    home: Page | None = None
    unread: tuple[str, ...] = ()


Fulfil = Callable[[Order], Result]  # slow, and raises ReadError
