"""From an app's page in the App Store or Google Play to the address of its own policy."""

import re

from knowledge.acquire.site.leads.anchors import anchors_of
from knowledge.document.names import POLICY
from knowledge.document.page import Page
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import PUBLISHERS, absolute_url, same_owner, site_of

LISTING = re.compile(
    r"(?i)https?://((apps|itunes)\.apple\.com(:\d+)?/(.*/)?app/|play\.google\.com(:\d+)?/store/apps/)"
)


def is_listing(url: str) -> bool:
    """Return whether `url` is an app's page in the App Store or Google Play."""
    return bool(LISTING.match(url))


def app_policy_link(listing: Page) -> str:
    """Return the address of the app's policy. Raises ReadError if only the store's is linked."""
    links = [
        (anchor.label.lower(), _unwrapped(url))
        for anchor in anchors_of(listing)
        if POLICY.search(anchor.label) and (url := anchor.url)
    ]
    # Apple says "developer's privacy policy", which for its own apps is on its own domain.
    own = [url for label, url in links if label.startswith("developer")]
    own += [
        url for _, url in links if not same_owner(url, listing.url) or site_of(url) in PUBLISHERS
    ]
    if not own:
        raise ReadError(Status.NO_POLICY, cause("finder.no_app_policy"))
    return own[0]


def _unwrapped(url: str) -> str:
    """Return where a link really goes: Google sends outside links through google.com/url?q=."""
    import httpx  # slow to import

    parts = httpx.URL(url)
    return (parts.path == "/url" and absolute_url(url, parts.params.get("q", ""))) or url
