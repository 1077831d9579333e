"""Site names: a host without `www.` or `m.`, with its port where one was given."""

import ipaddress
import re
from functools import cache

import httpx
from tldextract import ExtractResult, TLDExtract

RESERVED = ("example", "test", "invalid", "localhost", "local", "internal")
# These give strangers a subdomain each, but are missing from the public suffix list.
SHARED_HOSTS = (
    "bandcamp.com", "itch.io", "livejournal.com", "medium.com", "neocities.org", "squarespace.com",
    "substack.com", "tumblr.com", "weebly.com", "wordpress.com", "zendesk.com",
)  # fmt: skip
HOST = re.compile(r"(?:[a-z0-9](?:[a-z0-9_-]{0,61}[a-z0-9])?\.)+[a-z0-9-]{2,63}")
# Nearly every address, in a form that needs no URL parser: that takes a tenth of an answer's time.
PLAIN = re.compile(r"(?:https?://)?((?:[a-z0-9]+(?:-[a-z0-9]+)*\.)+[a-z]+)(?:/[!-~]{0,999})?")
WWW = re.compile(r"^(?:www|m)\.(?=.+\.)")


@cache
def _extractor() -> TLDExtract:
    return TLDExtract(
        cache_dir=None,
        suffix_list_urls=(),
        include_psl_private_domains=True,
        extra_suffixes=RESERVED + SHARED_HOSTS,
    )


def _split(host: str) -> ExtractResult:
    return _extractor()(host)


def is_ip(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def web_url(text: str) -> httpx.URL | None:
    """A typed address as a URL, with https if it names no scheme. None if it is no web address."""
    try:
        url = httpx.URL(text if "://" in text else f"https://{text}")
        host = url.raw_host.decode("ascii").rstrip(".")
        _ = url.host  # raises for malformed punycode
    except (httpx.InvalidURL, UnicodeError):
        return None
    named = HOST.fullmatch(host) and _split(host).suffix and len(host) <= 253
    if url.scheme not in ("http", "https") or not (named or is_ip(host) or host == "localhost"):
        return None
    if url.port is not None and not 0 < url.port < 65536:
        return None
    return url.copy_with(host=host, username=None, password=None, fragment=None)


def site_of(address: str) -> str | None:
    """International names come back as punycode, so that a look-alike can't pass for another."""
    plain = PLAIN.fullmatch(address)
    if plain and len(host := plain[1]) < 64 and "://" not in address[plain.end(1) :]:
        return WWW.sub("", host) if HOST.fullmatch(host) and _split(host).suffix else None
    url = web_url(address.strip())
    if url is None:
        return None
    host = url.raw_host.decode("ascii")
    host = f"[{host}]" if ":" in host else WWW.sub("", host)
    return f"{host}:{url.port}" if url.port else host


def registered_domain(site: str) -> str:
    """The domain whose owner owns `site`. On a shared host, that is the tenant's own name."""
    return _split(site).top_domain_under_public_suffix or site


def brand(site: str) -> str:
    """The registered domain's own label: "kettle" for shop.kettle.co.uk."""
    parts = _split(site)
    return parts.domain or parts.suffix.split(".")[0]


# These publish strangers' documents under their own name, beside their own policies.
PUBLISHERS = (
    "docs.google.com", "drive.google.com", "sites.google.com", "github.com", "gist.github.com",
    "gitlab.com", "iubenda.com", "app.termly.io", "medium.com", "notion.so", "termsfeed.com",
)  # fmt: skip


def same_owner(first: str, second: str) -> bool:
    return registered_domain(site_of(first) or "") == registered_domain(site_of(second) or "")


def same_author(url: str, other: str) -> bool:
    """As `same_owner`, but on a publisher's host only what lies under `url` is its author's."""
    if site_of(url) in PUBLISHERS:
        return other.startswith(url.rstrip("/") + "/")
    return same_owner(url, other)


# The reserved ending of the site that stands for an imported service with no known site of its own.
NO_HOST = ".invalid"


def base_of(url: str, site: str | None) -> str:
    """Return where a document's links start from: `url`, or for a file its site's home page."""
    if not url.startswith("file:"):
        return url
    return f"https://{site}/" if site and not site.endswith(NO_HOST) else ""


def absolute_url(base: str, href: str) -> str | None:
    """The whole address of a link on the page at `base`, if it is a web address."""
    try:
        url = httpx.URL(base).join(href.strip())
    except (httpx.InvalidURL, ValueError):
        return None
    return str(url) if url.scheme in ("http", "https") and site_of(str(url)) else None
