"""A proxy that lets the browser reach only the addresses that guard.py allows."""

import asyncio
import re
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager, closing, suppress

import httpx

from knowledge.acquire.network.transport import CONNECT_SECONDS, vetted_addresses
from knowledge.errors import ReadError

MOST_BYTES = 25_000_000
MOST_CONNECTIONS = 150
HOP_HEADERS = re.compile(rb"(?im)^(proxy-[\w-]+|connection):.*\n")


@asynccontextmanager
async def guarding_proxy(allowed: Collection[str]) -> AsyncIterator[str]:
    """Run the proxy on loopback for one page, and yield its address."""
    with closing(await asyncio.start_server(_Relay(allowed).serve, "127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


class _Relay:
    def __init__(self, allowed: Collection[str]) -> None:
        self._allowed = allowed
        self._bytes = self._connections = 0

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Relay one connection. Hang up if it is forbidden or broken, so that the request fails."""
        self._connections += 1
        broken = (OSError, EOFError, ValueError, httpx.InvalidURL, asyncio.LimitOverrunError)
        # Python 3.11 logs a traceback for a handler that ends by being cancelled.
        with closing(writer), suppress(ReadError, asyncio.CancelledError, *broken):
            if self._connections <= MOST_CONNECTIONS:
                await self._relay(reader, writer)

    async def _relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        line, _, headers = (await reader.readuntil(b"\r\n\r\n")).partition(b"\r\n")
        method, target, _ = line.decode("ascii").split(" ")
        url = httpx.URL(f"https://{target}" if method == "CONNECT" else target)
        address = (await vetted_addresses(url, self._allowed))[0]
        port = url.port or (443 if url.scheme == "https" else 80)
        connecting = asyncio.open_connection(address, port)
        far_reader, far_writer = await asyncio.wait_for(connecting, CONNECT_SECONDS)
        with closing(far_writer):
            if method == "CONNECT":
                writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:  # closed after one request, since the browser's next may be for another host
                line = b"%s %s HTTP/1.1\r\n" % (method.encode(), url.raw_path)
                far_writer.write(line + b"Connection: close\r\n" + HOP_HEADERS.sub(b"", headers))
            await asyncio.gather(self._pipe(reader, far_writer), self._pipe(far_reader, writer))

    async def _pipe(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError):
            while self._bytes < MOST_BYTES and (chunk := await reader.read(65536)):
                self._bytes += len(chunk)
                writer.write(chunk)
                await writer.drain()
