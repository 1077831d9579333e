"""What a worker is told and what it returns: plain data, which can cross to another machine."""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Generic, Protocol, TypeVar

from knowledge.analysis.findings import Analysis, FooterLink
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.editions import UNMARKED, Edition, Offer
from knowledge.models.encoder import unpacked
from knowledge.policy import AnalysedDocument, Origin
from knowledge.sites import base_of

Result = TypeVar("Result")


@dataclass(frozen=True, kw_only=True)
class Job(Generic[Result]):
    """Work that gives a `Result`. Nobody waits for a `background` job.

    Only one that `analyses` takes one of the few places for that. The others fetch and parse, and
    may wait long for a site or a file's converter.
    """

    background: bool = False
    analyses: ClassVar[bool] = False


class RunJob(Protocol):
    def __call__(self, job: Job[Result], /) -> Result:
        """Return the job's result, from a worker or from this process. Slow; raises ReadError."""


@dataclass(frozen=True)
class StoredDocument:
    """One of a site's current documents. It has `vectors` if today's models have analysed it."""

    page: Page
    vectors: bytes | None = None


@dataclass(frozen=True)
class PageAnalysis:
    """A page's analysis, and the packed vector of each of its sentences."""

    analysis: Analysis
    vectors: bytes


@dataclass(frozen=True)
class AnalysePage(Job[PageAnalysis]):
    """Analyse a parsed page. The `known` sentences have `vectors`, and aren't encoded again.

    With a `topic`, only what a general answer on it needs is worked out.
    """

    parsed: PolicyPage
    site: str | None
    known: tuple[str, ...] = ()
    vectors: bytes = b""
    topic: str | None = None
    analyses: ClassVar[bool] = True


@dataclass(frozen=True)
class ProcessedDocument:
    """One document, and the job that analyses it. With none, it says the same as the stored one."""

    page: Page
    analysing: AnalysePage | None = None


@dataclass(frozen=True)
class OrderResult:
    """The documents, the main one first, and the linked parts that could not be fetched.

    `home` is the home page if one was fetched. `home_footer` is from it, or else from the order's.
    They are `changed` if their words aren't the stored ones, and `shrunken` if over half are gone.
    """

    documents: tuple[ProcessedDocument, ...]
    _: KW_ONLY
    home: Page | None = None
    home_footer: tuple[FooterLink, ...] = ()
    unread: tuple[str, ...] = ()
    edition: Edition = UNMARKED
    offers: tuple[Offer, ...] = ()
    changed: bool = False
    shrunken: bool = False


@dataclass(frozen=True)
class Order(Job[OrderResult]):
    """Fetch and parse a site's policy, or without `fetch` only parse what is `stored`.

    A `background` visit obeys robots.txt. With `force`, no stored part stands in for one that
    can't be read. `home` is the stored home page. `addresses` and `unread` are `StoredSite`'s.
    """

    site: str
    stored: tuple[StoredDocument, ...] = ()
    _: KW_ONLY
    home: Page | None = None
    addresses: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    edition: Edition = UNMARKED  # of what is stored
    offer: Offer | None = None  # the edition to fetch, if it is not the default
    archive: str = ""  # the address of a Wayback Machine, for the pages that the site won't give
    fetch: bool = True
    force: bool = False


@dataclass(frozen=True)
class FetchAddress(Job[list[PolicyPage]]):
    """Fetch and parse the policy at an address that someone gave."""

    url: str


@dataclass(frozen=True)
class ParsePage(Job[PolicyPage]):
    """Parse a page. With `screen`, it is refused unless it is a policy that we can read."""

    page: Page
    _: KW_ONLY
    screen: bool = False


def analysed(job: AnalysePage, run: RunJob) -> AnalysedDocument:
    """Return the document that `job` gives. Raises ReadError."""
    page, result = job.parsed.page, run(job)
    origin = Origin.ADDED if page.url.startswith("file:") else Origin.FETCHED
    base, vectors = base_of(page.url, job.site), unpacked(result.vectors)
    return AnalysedDocument(
        page.url,
        base,
        page.fetched_at,
        result.analysis,
        vectors,
        origin,
        edition=job.parsed.edition,
        archived_at=page.archived_at,
    )
