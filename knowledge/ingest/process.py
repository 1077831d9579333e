"""All that a worker does: find and fetch a policy, and analyse whatever in it is new."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import cast

from knowledge.acquire.archives.wayback import ArchiveVisit
from knowledge.acquire.checks import has_shrunk, says_the_same
from knowledge.acquire.network.fetch import Fetcher, Visit
from knowledge.acquire.site.finder import fetch_policy_at
from knowledge.acquire.sources import fetch_policy
from knowledge.analysis.scope import name_of
from knowledge.document.formats import Format
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError
from knowledge.ingest.analysing import analyse_page, footer_of
from knowledge.ingest.orders import (
    AnalysePage,
    FetchAddress,
    Job,
    Order,
    OrderResult,
    PageAnalysis,
    ParsePage,
    ProcessedDocument,
    Result,
)
from knowledge.models.encoder import Encoders, packed, unpacked


class Processor:
    """Runs jobs, and never opens the store. Safe to share between threads."""

    def __init__(self, encoder: Encoders, fetcher: Fetcher) -> None:
        self._encoder, self._fetcher = encoder, fetcher

    def run(self, job: Job[Result]) -> Result:
        """Return the job's result. Raises ReadError if there is no sound policy."""
        result: object
        match job:
            case Order():
                result = self._fetch(job) if job.fetch else _parse_again(job)
            case FetchAddress():
                result = fetch_policy_at(job.url, self._fetcher.visit())
            case ParsePage():
                parsed = PolicyPage.from_page(job.page)
                result = parsed.screened() if job.screen else parsed
            case AnalysePage():
                known = dict(zip(job.known, unpacked(job.vectors), strict=True))
                document = analyse_page(job.parsed, job.site, self._encoder, known, job.topic)
                result = PageAnalysis(document.analysis, packed(document.vectors))
        return cast(Result, result)

    def _fetch(self, order: Order) -> OrderResult:
        old = _parse_stored(order)
        with self._visiting(order) as visit:
            pages = fetch_policy(
                order.site, order.addresses, [] if order.force else old, visit, order.offer
            )
        reusable = {
            parsed.page.url: (parsed, stored.vectors)
            for parsed, stored in zip(old, order.stored, strict=False)
            if stored.vectors
        }
        documents = tuple(
            _to_analyse(parsed, order, *reusable.get(parsed.page.url, (None, b"")))
            for parsed in pages
        )
        main = pages[0]
        footer = footer_of(main.home or order.home)
        return OrderResult(
            documents,
            home=main.home,
            home_footer=footer,
            unread=main.unread,
            edition=main.edition,
            offers=main.offers,
            changed=bool(old) and not says_the_same(old, pages),
            shrunken=has_shrunk(old, pages),
        )

    @contextmanager
    def _visiting(self, order: Order) -> Iterator[Visit]:
        if not order.archive:
            known = [*(stored.page for stored in order.stored), *filter(None, [order.home])]
            live = [page for page in known if not page.archived_at]
            yield self._fetcher.visit(background=order.background, known=live)
            return
        visit = ArchiveVisit(self._fetcher, order.archive, background=order.background)
        try:
            yield visit
        finally:
            if visit.failure:  # what was read before it may be only a part of the policy
                raise visit.failure


def _parse_again(order: Order) -> OrderResult:
    # Not screened again: these passed once, and must stay readable.
    pages = [PolicyPage.from_page(stored.page) for stored in order.stored]
    documents = tuple(_to_analyse(parsed, order) for parsed in pages)
    return OrderResult(documents, home_footer=footer_of(order.home))


def _to_analyse(
    new: PolicyPage, order: Order, old: PolicyPage | None = None, old_vectors: bytes = b""
) -> ProcessedDocument:
    page = new.page
    if old and _needs_no_analysis(old, new):
        # Many pages have new bytes on every visit. The stored ones stand, as one version.
        if old.page.format is page.format is Format.HTML:
            page = replace(page, content=old.page.content, charset=old.page.charset)
        return ProcessedDocument(page)
    known = tuple(sentence.text for sentence in old.sentences) if old else ()
    parsed = replace(new, home=None, offers=())
    return ProcessedDocument(
        page, AnalysePage(parsed, order.site, known, old_vectors, background=order.background)
    )


def _needs_no_analysis(old: PolicyPage, new: PolicyPage) -> bool:
    return (
        old.sentences == new.sentences
        and old.skipped == new.skipped
        and name_of(old.title, old.sentences) == name_of(new.title, new.sentences)
        and footer_of(old.page) == footer_of(new.page)
    )


def _parse_stored(order: Order) -> list[PolicyPage]:
    with suppress(ReadError):  # a copy that this release can't parse is not worth protecting
        return [
            replace(PolicyPage.from_page(x.page), unread=order.unread, edition=order.edition)
            for x in order.stored
        ]
    return []
