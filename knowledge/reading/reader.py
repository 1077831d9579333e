"""Fulfils an order: finds and fetches a policy, and analyses whatever in it is new."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from knowledge.acquire.finder import find_policy, read_policy_at
from knowledge.acquire.footer import footer_choices
from knowledge.acquire.network.fetch import Fetcher, Visit
from knowledge.acquire.reading import PolicyPage
from knowledge.analysis.scope import name_of
from knowledge.document.formats import Format
from knowledge.errors import ReadError, Status
from knowledge.models.encoder import Encodes, packed, unpacked
from knowledge.policy import NO_HOST
from knowledge.reading.analysing import analyse_page
from knowledge.reading.orders import Order, Read, Result
from knowledge.reading.replacing import check_replacement


class Reader:
    """Safe to share between threads."""

    def __init__(self, encoder: Encodes, fetcher: Fetcher) -> None:
        self._encoder, self._fetcher = encoder, fetcher

    def fulfil(self, order: Order) -> Result:
        if not order.fetch:  # only screened versions answer, and they must stay readable
            texts = (PolicyPage.stored(x.page) for x in order.stored)
            return Result(tuple(self._read(found, order.site) for found in texts))
        known = [*(x.page for x in order.stored), *filter(None, [order.home])]
        visit, old = self._fetcher.visit(order.background, known), _texts(order)
        pages = _first_sound(order.site, order.addresses, [] if order.force else old, visit)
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
        return [replace(PolicyPage.stored(x.page), unread=order.unread) for x in order.stored]
    return []


def _first_sound(
    site: str, addresses: Sequence[str], old: Sequence[PolicyPage], visit: Visit
) -> list[PolicyPage]:
    """The site's own link comes first: an archive's address may be that of a past edition."""
    try:
        if site.endswith(NO_HOST):
            raise ReadError(Status.UNREACHABLE, f"{site} is not a name on the internet")
        pages = find_policy(site, visit)
        if addresses:  # the site may link another region's policy, which can be much shorter
            check_replacement(old, pages)
    except ReadError:
        if not (addresses := addresses or [found.page.url for found in old[:1]]):
            raise
        pages = _read_all(addresses, visit)
    check_replacement(old, pages)
    return pages


def _read_all(addresses: Sequence[str], visit: Visit) -> list[PolicyPage]:
    """An archive may combine a policy from several pages."""
    parts = {x.page.url: x for x in read_policy_at(addresses[0], visit)}
    for url in addresses[1:]:
        page = visit.fetch(url)
        if page.url not in parts:
            parts[page.url] = PolicyPage.of(page)
    return list(parts.values())
