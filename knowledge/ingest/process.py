"""Fulfils an order: finds and fetches a policy, and analyses whatever in it is new."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from knowledge.acquire.network.fetch import Fetcher
from knowledge.acquire.site.footer import footer_choices
from knowledge.acquire.sources import fetch_policy
from knowledge.analysis.pipeline import analyse
from knowledge.analysis.scope import name_of
from knowledge.document.formats import Format
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status, cause
from knowledge.ingest.orders import Order, Read, Result
from knowledge.models.encoder import Encodes, Vectors, packed, unpacked
from knowledge.policy import AnalysedDocument, Origin, base_of


class Processor:
    """Safe to share between threads."""

    def __init__(self, encoder: Encodes, fetcher: Fetcher) -> None:
        self._encoder, self._fetcher = encoder, fetcher

    def fulfil(self, order: Order) -> Result:
        if not order.fetch:  # only screened versions answer, and they must stay readable
            texts = (PolicyPage.parse(x.page) for x in order.stored)
            return Result(tuple(self._read(found, order.site) for found in texts))
        known = [*(x.page for x in order.stored), *filter(None, [order.home])]
        visit, old = self._fetcher.visit(order.background, known), _texts(order)
        pages = fetch_policy(order.site, order.addresses, [] if order.force else old, visit)
        earlier = {
            found.page.url: (found, stored.vectors)
            for found, stored in zip(old, order.stored, strict=False)
            if stored.vectors
        }
        read = (self._read(x, order.site, *earlier.get(x.page.url, (None, b""))) for x in pages)
        return Result(tuple(read), pages[0].home, pages[0].unread)

    def _read(
        self, found: PolicyPage, site: str, old: PolicyPage | None = None, vectors: bytes = b""
    ) -> Read:
        """Many pages have new bytes on every visit. If they say the same, the stored ones stand."""
        page = found.page
        if old and _words(old) == _words(found):
            is_html = old.page.format is page.format is Format.HTML
            if is_html and footer_choices(old.page) == footer_choices(page):
                page = replace(page, content=old.page.content, charset=old.page.charset)
            return Read(page)
        texts = [sentence.text for sentence in old.sentences] if old else []
        known = dict(zip(texts, unpacked(vectors), strict=True))
        document = analyse_page(found, site, self._encoder, known)
        return Read(page, document.analysis, packed(document.vectors))


def _words(found: PolicyPage) -> object:
    return name_of(found.title, found.sentences), found.sentences


def _texts(order: Order) -> list[PolicyPage]:
    with suppress(ReadError):  # a copy that this release can't read is not worth protecting
        return [replace(PolicyPage.parse(x.page), unread=order.unread) for x in order.stored]
    return []


def analyse_page(
    found: PolicyPage,
    site: str | None,
    encoder: Encodes,
    known: Mapping[str, Vectors] | None = None,
) -> AnalysedDocument:
    """`known` sentences aren't encoded again. No text is a ReadError: it would pass for silence."""
    if not found.sentences:
        raise ReadError(Status.UNREADABLE, cause("ingest.no_text"))
    page, base = found.page, base_of(found.page.url, site)
    texts, rows = [sentence.text for sentence in found.sentences], dict(known or {})
    new = [text for text in texts if text not in rows]
    # Rounded as in the store, so that the analysis is the same whether a vector is new or reused.
    rows |= zip(new, unpacked(packed(encoder.encode(new))) if new else (), strict=True)
    vectors = np.array([rows[text] for text in texts])
    analysis = analyse(found.title, found.sentences, vectors, base)
    origin = Origin.ADDED if page.url.startswith("file:") else Origin.FETCHED
    return AnalysedDocument(page.url, base, page.fetched_at, analysis, vectors, origin)
