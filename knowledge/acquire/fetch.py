"""Fetch pages behind the guard, within bounds of size and time."""

import asyncio
import socket
import ssl
import time
import zlib
from collections.abc import Collection
from functools import cache
from importlib.metadata import version
from pathlib import PurePosixPath

import httpx

from knowledge.acquire.guard import vet_addresses, vet_url
from knowledge.acquire.page import LARGEST_PAGE, Page, check_size
from knowledge.document.formats import SUFFIXES, Format
from knowledge.errors import ReadError, Status

PAGE_SECONDS = 15.0
VISIT_SECONDS = 45.0
CONNECT_SECONDS = 5.0
MOST_REDIRECTS = 6
MOST_ADDRESSES = 3
HEADERS = {
    "User-Agent": f"Fineprint/{version('fineprint-bot')} (privacy policy reader)",
    "Accept": "text/html, text/markdown;q=0.9, text/plain;q=0.8, */*;q=0.1",
    "Accept-Language": "en-US, en;q=0.9",
    "Accept-Encoding": "gzip",
}
MEDIA_TYPES = {"text/markdown": Format.MARKDOWN, "text/plain": Format.TEXT}


class NoConnection(ReadError):
    """Nothing answered at this scheme and host, though another spelling of the site might."""

    def __init__(self, cause: str) -> None:
        super().__init__(Status.UNREACHABLE, cause)


class Visit:
    """The requests made to read one policy. They share one deadline."""

    def __init__(self, allowed_hosts: Collection[str]) -> None:
        self._allowed = allowed_hosts
        self._deadline = time.monotonic() + VISIT_SECONDS

    def fetch(self, url: str) -> Page:
        """Raises ReadError. A page that doesn't exist has the status `no_policy`."""
        seconds = min(PAGE_SECONDS, self._deadline - time.monotonic())
        try:
            # httpx times each read alone, so only cancelling stops a server that drips bytes.
            return asyncio.run(asyncio.wait_for(self._follow(httpx.URL(url)), seconds))
        except TimeoutError:
            raise ReadError(Status.UNREACHABLE, "it took too long to answer") from None
        except (httpx.InvalidURL, UnicodeError):
            raise ReadError(Status.UNREACHABLE, "it leads to a malformed address") from None
        except (httpx.HTTPError, OSError, zlib.error):
            raise ReadError(Status.UNREACHABLE, "its answer was broken or cut short") from None

    async def _follow(self, url: httpx.URL) -> Page:
        for _ in range(MOST_REDIRECTS + 1):
            # A pool of its own for each hop: two hosts at one address must not share a TLS session.
            async with httpx.AsyncHTTPTransport(verify=_tls()) as transport:
                response = await self._request(transport, url)
                if not response.has_redirect_location:
                    _check_status(response.status_code)
                    address = str(url.copy_with(fragment=None, username=None, password=None))
                    format = _format(response, url)
                    return Page(address, await _body(response), format, response.charset_encoding)
            url = url.join(response.headers["Location"])
        raise ReadError(Status.UNREACHABLE, "it keeps redirecting")

    async def _request(self, transport: httpx.AsyncHTTPTransport, url: httpx.URL) -> httpx.Response:
        """Connects to an address that was vetted, so that a second DNS answer can't replace it."""
        vet_url(url, self._allowed)
        host = url.raw_host.decode("ascii")
        addresses = await _resolve(host)
        vet_addresses(url.host, addresses, self._allowed)
        cause = ""
        for address in addresses[:MOST_ADDRESSES]:
            request = httpx.Request(
                "GET",
                url.copy_with(host=address),
                headers={**HEADERS, "Host": url.netloc.decode("ascii")},
                extensions={"sni_hostname": host, "timeout": {"connect": CONNECT_SECONDS}},
            )
            try:
                return await transport.handle_async_request(request)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                cause = "it doesn't accept connections"
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    cause = "its security certificate is not valid"
        raise NoConnection(cause)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


async def _resolve(host: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except socket.gaierror:
        raise NoConnection(f"I can't find the name {host} on the internet") from None
    return sorted(dict.fromkeys(str(x[4][0]) for x in found), key=lambda address: ":" in address)


def _check_status(code: int) -> None:
    if code in (401, 403, 429, 451):
        raise ReadError(Status.BLOCKED, f"it turns automated readers away (HTTP {code})")
    if code >= 500:
        raise ReadError(Status.UNREACHABLE, f"its server reports a fault (HTTP {code})")
    if code >= 300:
        raise ReadError(Status.NO_POLICY, f"there is no such page (HTTP {code})")


def _format(response: httpx.Response, url: httpx.URL) -> Format:
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    format = MEDIA_TYPES.get(media_type, Format.HTML)
    if format is Format.TEXT:  # code hosts serve Markdown as plain text
        return SUFFIXES.get(PurePosixPath(url.path).suffix.lower(), format)
    return format


async def _body(response: httpx.Response) -> bytes:
    """Inflates here, since httpx would inflate a whole chunk before its size could be checked."""
    zipped = response.headers.get("Content-Encoding", "").lower() in ("gzip", "deflate")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    body = bytearray()
    received = 0
    async for chunk in response.aiter_raw():
        received += len(chunk)
        body += inflater.decompress(chunk, LARGEST_PAGE + 1) if zipped else chunk
        check_size(max(len(body), received))
    if zipped and received and not inflater.eof:
        raise zlib.error("truncated")  # half a policy could pass for a silent one
    return bytes(body)
