"""Site names, their owners and web addresses.

A site's name is a host without `www.` or `m.`, with its port where one was given.
"""

import ipaddress
import re
from typing import TYPE_CHECKING

from tldextract import TLDExtract

if TYPE_CHECKING:
    import httpx  # slow to import, and most questions name no address that needs it

RESERVED = ("example", "test", "invalid", "localhost", "local", "internal")
# These give strangers a subdomain each, but are missing from the public suffix list.
SHARED_HOSTS = (
    "bandcamp.com", "itch.io", "livejournal.com", "medium.com", "neocities.org", "squarespace.com",
    "substack.com", "tumblr.com", "weebly.com", "wordpress.com", "zendesk.com",
)  # fmt: skip
# These publish strangers' documents under their own name, beside their own policies.
PUBLISHERS = (
    "docs.google.com", "drive.google.com", "sites.google.com", "github.com", "gist.github.com",
    "gitlab.com", "iubenda.com", "app.termly.io", "medium.com", "notion.so", "termsfeed.com",
)  # fmt: skip
# The reserved ending of the site that stands for an imported service with no known site of its own.
NO_HOST = ".invalid"
HOST = re.compile(r"(?:[a-z0-9](?:[a-z0-9_-]{0,61}[a-z0-9])?\.)+[a-z0-9-]{2,63}")
# Nearly every address, in a form that needs no URL parser: that takes a tenth of an answer's time.
PLAIN = re.compile(r"(?:https?://)?((?:[a-z0-9]+(?:-[a-z0-9]+)*\.)+[a-z]+)(?:/[!-~]{0,999})?")
WWW = re.compile(r"^(?:www|m)\.(?=.+\.)")


# It loads its own copy of the public suffix list on first use, and never fetches one.
_split = TLDExtract(
    cache_dir=None,
    suffix_list_urls=(),
    include_psl_private_domains=True,
    extra_suffixes=RESERVED + SHARED_HOSTS,
)


def is_ip(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def is_reserved(host: str) -> bool:
    """Return whether `host` has a name that is kept for private use or for examples."""
    parts = _split(host)
    is_example = parts.domain == "example" and parts.suffix in ("com", "net", "org")
    return is_example or parts.suffix in ("", *RESERVED) or parts.suffix.endswith("arpa")


def web_url(text: str) -> "httpx.URL | None":
    """Return a typed address as a URL, or None if it is no web address. The default is https."""
    import httpx

    try:
        url = httpx.URL(text if "://" in text else f"https://{text}")
        host = url.raw_host.decode("ascii").rstrip(".")
        _ = url.host  # raises for malformed punycode
    except (httpx.InvalidURL, UnicodeError):
        return None
    is_domain = HOST.fullmatch(host) and _split(host).suffix and len(host) <= 253
    if url.scheme not in ("http", "https") or not (is_domain or is_ip(host) or host == "localhost"):
        return None
    if url.port is not None and not 0 < url.port < 65536:
        return None
    return url.copy_with(host=host, username=None, password=None, fragment=None)


def site_of(address: str) -> str | None:
    """Return the name of the site that `address` is on, or None if it is no web address.

    International names come back as punycode, so that a look-alike can't pass for another.
    """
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
    """Return the domain whose owner owns `site`. On a shared host, that is the tenant's name."""
    return _split(site).top_domain_under_public_suffix or site


def brand(site: str) -> str:
    """Return the registered domain's own label: "kettle" for shop.kettle.co.uk."""
    parts = _split(site)
    return parts.domain or parts.suffix.split(".")[0]


def same_owner(first: str, second: str) -> bool:
    """Return whether two addresses have the same registered domain."""
    return registered_domain(site_of(first) or "") == registered_domain(site_of(second) or "")


def same_author(url: str, other: str) -> bool:
    """Return whether `other` is published by the author of the page at `url`.

    That is `same_owner`, except on one of the PUBLISHERS, where `other` must lie under `url`.
    """
    if site_of(url) in PUBLISHERS:
        return other.startswith(url.rstrip("/") + "/")
    return same_owner(url, other)


def base_of(url: str, site: str | None) -> str:
    """Return where a document's links start from: `url`, or for a file its site's home page."""
    if not url.startswith("file:"):
        return url
    return f"https://{site}/" if site and not site.endswith(NO_HOST) else ""


def absolute_url(base: str, href: str) -> str | None:
    """Return the whole address of a link on the page at `base`, or None if it is no web address."""
    import httpx

    try:
        url = httpx.URL(base).join(href.strip())
    except (httpx.InvalidURL, ValueError):
        return None
    return str(url) if url.scheme in ("http", "https") and site_of(str(url)) else None


def path_of(url: str) -> str:
    """Return the path of a whole web address, with its escapes undone."""
    import httpx

    return httpx.URL(url).path


def without_fragment(url: str) -> str:
    return url.partition("#")[0]
