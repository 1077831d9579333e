"""Policies that a site's sitemap lists."""

import html
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress

import httpx

from knowledge.acquire.network.fetch import Visit
from knowledge.document.names import (
    ARTICLE,
    OTHER_AUDIENCE,
    OUTDATED,
    PRIVACY,
    is_supplement,
    path_words,
)
from knowledge.document.page import LARGEST_PAGE
from knowledge.errors import ReadError
from knowledge.sites import absolute_url, same_owner

MOST_MAPS = 4
MOST_POLICIES = 2
# No XML parser: nothing but the addresses is wanted, and entities can't blow a pattern up.
LOCATION = re.compile(r"<loc>\s*(?:<!\[CDATA\[)?([^<>\s\]]{1,2000})")
LIKELY_MAP = re.compile(r"(?i)page|legal|polic|static|misc")


def sitemap_links(origin: str, visit: Visit) -> list[str]:
    """Return the addresses in the site's sitemaps that look like its policy.

    The shortest come first, since deep ones are more often a tenant's or a product's.
    """
    maps = []
    with suppress(ReadError):
        maps = _own_addresses(origin, visit.robots(httpx.URL(origin)).sitemaps)
    maps.append(str(httpx.URL(origin).join("/sitemap.xml")))
    for _ in range(MOST_MAPS):
        text = _fetch_sitemap(maps.pop(0), visit) if maps else ""
        listed = [html.unescape(location) for location in LOCATION.findall(text)]
        if "<sitemapindex" in text:
            listed.sort(key=lambda url: not LIKELY_MAP.search(url))
            maps[:0] = _own_addresses(origin, listed[:MOST_MAPS])
            continue
        named = _own_addresses(origin, [url for url in listed if PRIVACY.search(url)][:500])
        if policies := [url for url in named if _is_policy(url)]:
            return sorted(policies, key=lambda url: ("/en" not in url, len(url)))[:MOST_POLICIES]
    return []


def _own_addresses(origin: str, hrefs: Iterable[str]) -> list[str]:
    return [
        url for href in hrefs if (url := absolute_url(origin, href)) and same_owner(url, origin)
    ]


def _is_policy(url: str) -> bool:
    name, path = path_words(url), httpx.URL(url).path
    another = any(pattern.search(path) for pattern in (ARTICLE, OTHER_AUDIENCE, OUTDATED))
    return (
        bool(PRIVACY.search(name))
        and len(name.split()) <= 4
        and not another
        and not is_supplement(name)
    )


def _fetch_sitemap(url: str, visit: Visit) -> str:
    """Return a sitemap's text, unzipped if need be, or "" if it can't be fetched."""
    with suppress(ReadError, zlib.error):
        content = visit.fetch(url).content
        if content.startswith(b"\x1f\x8b"):
            content = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(content, LARGEST_PAGE)
        return content.decode(errors="replace")
    return ""
