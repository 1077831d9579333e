"""Undo a response's compression, without ever holding much more than a page may have."""

import zlib
from collections.abc import Sequence

import brotli

from knowledge.document.page import LARGEST_PAGE, check_size
from knowledge.errors import ReadError, Status, cause

MOST_CODINGS = 4
MOST_MEMBERS = 1000
GZIP_OR_ZLIB, RAW_DEFLATE = zlib.MAX_WBITS | 32, -zlib.MAX_WBITS
UNSUPPORTED = ("zstd", "compress", "x-compress", "dcb", "dcz")


def decompress(body: bytes, codings: Sequence[str]) -> bytes:
    """Return `body` without the `codings` that its Content-Encoding headers list.

    A name that is no compression, such as "identity", "utf-8" or "", is ignored, as browsers do.
    Raises ReadError if the result is too large or not whole: half a policy could pass for silence.
    """
    names = [coding.lower() for coding in codings if coding]
    if len(names) > MOST_CODINGS:
        raise _broken()
    try:
        for name in reversed(names) if body else ():
            if name in ("gzip", "x-gzip", "deflate"):
                body = _inflate(body, GZIP_OR_ZLIB if _has_header(body) else RAW_DEFLATE)
            elif name == "br":
                body = _unbrotli(body)
            elif name in UNSUPPORTED:
                raise ReadError(Status.UNREADABLE, cause("network.compression", name=name))
    except (zlib.error, brotli.error):
        raise _broken() from None
    return body


def _has_header(body: bytes) -> bool:
    """Return whether `body` starts as gzip or zlib does. Some servers' "deflate" has neither."""
    is_zlib = int.from_bytes(body[:1]) % 16 == 8 and int.from_bytes(body[:2]) % 31 == 0
    return is_zlib or body.startswith(b"\x1f\x8b")


def _inflate(body: bytes, container: int) -> bytes:
    inflated = bytearray()
    for _ in range(MOST_MEMBERS):  # gzip may come as several, one after another
        inflater = zlib.decompressobj(container)
        inflated += inflater.decompress(body, LARGEST_PAGE + 1)
        check_size(len(inflated))
        if not inflater.eof:
            break
        body = inflater.unused_data.lstrip(b"\0\r\n")
        if not body:
            return bytes(inflated)
    raise _broken()


def _unbrotli(body: bytes) -> bytes:
    decompressor = brotli.Decompressor()
    inflated: bytes = decompressor.process(body, output_buffer_limit=LARGEST_PAGE + 1)
    check_size(len(inflated))
    if not decompressor.is_finished():
        raise _broken()
    return inflated


def _broken() -> ReadError:
    return ReadError(Status.UNREACHABLE, cause("network.broken_response"))
