"""Refuses what another site could make a visitor's browser send."""

from http import HTTPStatus
from urllib.parse import urlsplit

from aiohttp import hdrs, web

from adapters.web.incoming import Refusal
from knowledge.errors import cause
from knowledge.sites import is_ip

HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with none at all, a browser would hide a form's Origin
    "Vary": "Accept, Accept-Encoding, Accept-Language, Cookie",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow",  # a crawler that follows links would set off fetches
}


def check_host(request: web.Request, pages_url: str) -> None:
    """Raise Refusal for a host name that isn't ours. Only a server on loopback needs this.

    A stranger's page can point its own name at 127.0.0.1, and then read whatever answers to it.
    """
    try:
        host = (urlsplit(f"//{request.host}").hostname or "").rstrip(".")
    except ValueError:
        host = ""
    is_local = is_ip(host) or host.rpartition(".")[2] == "localhost"
    if not is_local and host != urlsplit(pages_url).hostname:
        raise Refusal(HTTPStatus.MISDIRECTED_REQUEST, cause("web.host", host=host[:100]))


def check_origin(request: web.Request, pages_url: str) -> None:
    """Raise Refusal for a form that another site's page sent. Programs send neither header."""
    site, origin = request.headers.get("Sec-Fetch-Site"), request.headers.get(hdrs.ORIGIN)
    if site:
        is_ours = site in ("same-origin", "none")
    else:  # browsers leave that header out over plain HTTP
        ours = {request.host.lower(), urlsplit(pages_url).netloc} - {""}
        is_ours = origin is None or origin.partition("://")[2].lower() in ours
    if not is_ours:
        raise Refusal(HTTPStatus.FORBIDDEN, cause("web.other_site"))
