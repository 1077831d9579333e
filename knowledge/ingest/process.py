"""All that a worker does: find and fetch a policy, and analyse whatever in it is new."""

from contextlib import suppress
from dataclasses import replace

from knowledge.acquire.network.fetch import Fetcher
from knowledge.acquire.sources import fetch_policy
from knowledge.analysis.scope import name_of
from knowledge.document.formats import Format
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError
from knowledge.ingest.analysing import analyse_page, footer_of
from knowledge.ingest.orders import Order, OrderResult, ProcessedDocument
from knowledge.models.encoder import Encodes, packed, unpacked


class Processor:
    """Carries out orders, and never opens the store. Safe to share between threads."""

    def __init__(self, encoder: Encodes, fetcher: Fetcher) -> None:
        self._encoder, self._fetcher = encoder, fetcher

    def process(self, order: Order) -> OrderResult:
        """Return the site's analysed documents. Raises ReadError if there is no sound policy."""
        if order.fetch:
            return self._fetch(order)
        # Not screened again: these passed once, and must stay readable.
        pages = [PolicyPage.from_page(stored.page) for stored in order.stored]
        documents = tuple(self._analyse(parsed, order.site) for parsed in pages)
        return OrderResult(documents, home_footer=footer_of(order.home))

    def _fetch(self, order: Order) -> OrderResult:
        known = [stored.page for stored in order.stored]
        if order.home:
            known.append(order.home)
        visit = self._fetcher.visit(background=order.background, known=known)
        old = _parse_stored(order)
        pages = fetch_policy(order.site, order.addresses, [] if order.force else old, visit)
        analysed = {
            parsed.page.url: (parsed, stored.vectors)
            for parsed, stored in zip(old, order.stored, strict=False)
            if stored.vectors
        }
        documents = tuple(
            self._analyse(parsed, order.site, *analysed.get(parsed.page.url, (None, b"")))
            for parsed in pages
        )
        main = pages[0]
        footer = footer_of(main.home or order.home)
        return OrderResult(documents, home=main.home, home_footer=footer, unread=main.unread)

    def _analyse(
        self, new: PolicyPage, site: str, old: PolicyPage | None = None, old_vectors: bytes = b""
    ) -> ProcessedDocument:
        page = new.page
        if old and _says_the_same(old, new):
            # Many pages have new bytes on every visit. The stored ones stand, as one version.
            if old.page.format is page.format is Format.HTML:
                page = replace(page, content=old.page.content, charset=old.page.charset)
            return ProcessedDocument(page)
        old_texts = [sentence.text for sentence in old.sentences] if old else []
        known = dict(zip(old_texts, unpacked(old_vectors), strict=True))
        document = analyse_page(new, site, self._encoder, known)
        return ProcessedDocument(page, document.analysis, packed(document.vectors))


def _says_the_same(old: PolicyPage, new: PolicyPage) -> bool:
    return (
        old.sentences == new.sentences
        and name_of(old.title, old.sentences) == name_of(new.title, new.sentences)
        and footer_of(old.page) == footer_of(new.page)
    )


def _parse_stored(order: Order) -> list[PolicyPage]:
    with suppress(ReadError):  # a copy that this release can't parse is not worth protecting
        return [replace(PolicyPage.from_page(x.page), unread=order.unread) for x in order.stored]
    return []
