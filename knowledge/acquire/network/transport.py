"""One HTTP request, to an address that the guard has vetted, within bounds of size and time."""

import asyncio
import socket
import ssl
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

import httpx

from knowledge.acquire.network.compression import decompress
from knowledge.acquire.network.guard import vet_addresses, vet_url
from knowledge.document.page import check_size
from knowledge.errors import Cause, ReadError, Status, cause

CONNECT_SECONDS = 5.0
MOST_ADDRESSES = 3


class TooSlow(ReadError):
    """Time ran out, so there is no use in trying another address."""

    def __init__(self) -> None:
        super().__init__(Status.UNREACHABLE, cause("network.too_slow"))


class NoConnection(ReadError):
    """Nothing answered at this scheme and host, though another spelling of the site might."""

    def __init__(self, reason: Cause) -> None:
        super().__init__(Status.UNREACHABLE, reason)


def send(
    request: httpx.Request, allowed: Collection[str], seconds: float
) -> tuple[httpx.Response, bytes]:
    """Send `request`, and return the response with its body, which is empty unless it succeeded.

    Follows no redirect. Raises ReadError.
    """
    try:
        # httpx times each read alone, so only cancelling stops a server that drips bytes.
        return asyncio.run(asyncio.wait_for(_exchange(request, allowed), seconds))
    except TimeoutError:
        raise TooSlow from None
    except (httpx.HTTPError, OSError):
        raise ReadError(Status.UNREACHABLE, cause("network.broken_response")) from None


async def vetted_addresses(url: httpx.URL, allowed: Collection[str]) -> list[str]:
    """Look up the host's IP addresses, IPv4 first. Raises ReadError if the guard refuses one.

    Connect to these and never to the name, so that a second DNS answer can't replace them.
    """
    vet_url(url, allowed)
    host = url.raw_host.decode("ascii")
    look_up = partial(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    try:
        records = await asyncio.get_running_loop().run_in_executor(_resolvers(), look_up)
    except socket.gaierror:
        raise NoConnection(cause("network.unknown_host", host=host)) from None
    addresses = sorted(
        dict.fromkeys(str(record[4][0]) for record in records), key=lambda ip: ":" in ip
    )
    vet_addresses(url.host, addresses, allowed)
    return addresses[:MOST_ADDRESSES]


@cache
def _resolvers() -> ThreadPoolExecutor:
    """Return the threads for DNS lookups. In the loop's own, a hung one would block its exit."""
    return ThreadPoolExecutor(32, "resolver")


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


async def _exchange(
    request: httpx.Request, allowed: Collection[str]
) -> tuple[httpx.Response, bytes]:
    url, reason = request.url, cause("network.no_connection")
    extensions = {"sni_hostname": url.raw_host.decode(), "timeout": {"connect": CONNECT_SECONDS}}
    # A pool of its own for each request: two hosts at one address must not share a TLS session.
    async with httpx.AsyncHTTPTransport(verify=_tls()) as transport:
        for address in await vetted_addresses(url, allowed):
            pinned = httpx.Request(
                "GET", url.copy_with(host=address), headers=request.headers, extensions=extensions
            )
            try:
                response = await transport.handle_async_request(pinned)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                reason = cause("network.no_connection")
                if "CERTIFICATE_VERIFY_FAILED" in str(error):
                    reason = cause("network.bad_certificate")
                continue
            response.request = request
            return response, await _body(response) if response.is_success else b""
    raise NoConnection(reason)


async def _body(response: httpx.Response) -> bytes:
    """Read and decompress the body. httpx would inflate a whole chunk before we check its size."""
    check_size(int(response.headers.get("Content-Length", 0)))
    received = bytearray()
    async for chunk in response.aiter_raw():
        received += chunk
        check_size(len(received))
    codings = response.headers.get_list("Content-Encoding", split_commas=True)
    return decompress(bytes(received), codings)
