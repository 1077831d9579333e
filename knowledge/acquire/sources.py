"""The places to get a policy from, in order: the live site, then its known addresses."""

from collections.abc import Sequence
from contextlib import suppress

from knowledge.acquire.checks import has_shrunk, with_lost_parts
from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.site.choosing import fetch_offer
from knowledge.acquire.site.finder import fetch_policy_at, find_policy
from knowledge.acquire.site.leads.locales import is_another_edition
from knowledge.document.text import PolicyPage
from knowledge.editions import Offer
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import NO_HOST


def fetch_policy(
    site: str,
    addresses: Sequence[str],
    old: Sequence[PolicyPage],
    visit: Visit,
    offer: Offer | None = None,
) -> list[PolicyPage]:
    """Fetch the pages of a site's default edition, or of the one on `offer`, the main one first.

    `addresses` are where an archive says that the policy is, and `old` is the stored policy. The
    site's own link is tried first, since an archive's address may be that of a past edition.
    Raises ReadError if no source gives a policy.
    """
    try:
        if site.endswith(NO_HOST) and not offer:
            raise ReadError(Status.UNREACHABLE, cause("network.no_host", site=site))
        pages = fetch_offer(offer, visit) if offer else find_policy(site, visit)
        if old and is_another_edition(old[0].edition, old[0].page.url, pages[0].edition):
            return pages
        # The site may link another region's policy, which can be much shorter.
        if addresses and not offer and has_shrunk(old, pages):
            with suppress(ReadError):
                pages = _fetch_addresses(addresses, visit)
    except ReadError as first:
        addresses = addresses or [part.page.url for part in old[:1]]
        if not addresses or offer:
            raise
        try:
            pages = _fetch_addresses(addresses, visit)
        except ReadError as second:
            raise first if first.status is Status.BLOCKED else second from None
    return with_lost_parts(old, pages)


def _fetch_addresses(addresses: Sequence[str], visit: Visit) -> list[PolicyPage]:
    """Fetch the policy at the first address, and the other pages that an archive adds to it."""
    parts = {part.page.url: part for part in fetch_policy_at(addresses[0], visit)}
    for url in addresses[1:]:
        page = visit.fetch(url)
        if page.url not in parts:
            parts[page.url] = PolicyPage.from_page(page).screened()
    return list(parts.values())
