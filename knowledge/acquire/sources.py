"""The places to get a policy from, in order: the live site, then its known addresses."""

from collections.abc import Sequence

from knowledge.acquire.checks import check_replacement
from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.site.finder import fetch_policy_at, find_policy
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import NO_HOST


def fetch_policy(
    site: str, addresses: Sequence[str], old: Sequence[PolicyPage], visit: Visit
) -> list[PolicyPage]:
    """Fetch the pages of a site's policy, the main one first.

    `addresses` are where an archive says that the policy is, and `old` is the stored policy. The
    site's own link is tried first, since an archive's address may be that of a past edition.
    Raises ReadError if no source gives a policy that may replace `old`.
    """
    try:
        if site.endswith(NO_HOST):
            raise ReadError(Status.UNREACHABLE, cause("network.no_host", site=site))
        pages = find_policy(site, visit)
        if addresses:  # the site may link another region's policy, which can be much shorter
            check_replacement(old, pages)
    except ReadError:
        addresses = addresses or [part.page.url for part in old[:1]]
        if not addresses:
            raise
        pages = _fetch_addresses(addresses, visit)
    check_replacement(old, pages)
    return pages


def _fetch_addresses(addresses: Sequence[str], visit: Visit) -> list[PolicyPage]:
    """Fetch the policy at the first address, and the other pages that an archive adds to it."""
    parts = {part.page.url: part for part in fetch_policy_at(addresses[0], visit)}
    for url in addresses[1:]:
        page = visit.fetch(url)
        if page.url not in parts:
            parts[page.url] = PolicyPage.from_page(page).screened()
    return list(parts.values())
