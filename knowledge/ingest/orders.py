"""What a worker is told and what it returns: plain data, which can cross to another machine."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from knowledge.analysis.findings import Analysis, FooterLink
from knowledge.document.page import Page


@dataclass(frozen=True)
class StoredDocument:
    """One of a site's current documents. It has `vectors` if today's models have analysed it."""

    page: Page
    vectors: bytes | None = None


@dataclass(frozen=True)
class Order:
    """Fetch and analyse a site's policy, or without `fetch` only analyse what is `stored`.

    Nobody waits for a `background` order, and its visit obeys robots.txt. With `force`, even a much
    smaller policy may replace the stored one. `home` is the stored home page, and `addresses` and
    `unread` are as in `StoredSite`.
    """

    site: str
    stored: tuple[StoredDocument, ...] = ()
    _: KW_ONLY
    home: Page | None = None
    addresses: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    fetch: bool = True
    background: bool = False
    force: bool = False


@dataclass(frozen=True)
class ProcessedDocument:
    """One document. With no `analysis`, it says the same as the stored one at its address."""

    page: Page
    analysis: Analysis | None = None
    vectors: bytes = b""


@dataclass(frozen=True)
class OrderResult:
    """The documents, the main one first, and the linked parts that could not be fetched.

    `home` is the home page if one was fetched. `home_footer` is from it, or else from the order's.
    """

    documents: tuple[ProcessedDocument, ...]
    _: KW_ONLY
    home: Page | None = None
    home_footer: tuple[FooterLink, ...] = ()
    unread: tuple[str, ...] = ()


ProcessOrder = Callable[[Order], OrderResult]  # slow, and raises ReadError
