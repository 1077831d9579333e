"""The bytes of one document, and where they came from."""

from dataclasses import dataclass, field
from datetime import datetime

from knowledge.clock import now
from knowledge.document.formats import Format, parse
from knowledge.document.tree import Document
from knowledge.errors import ReadError, Status, cause

LARGEST_PAGE = 5_000_000  # bytes, after decompression


@dataclass(frozen=True)
class Page:
    """`url` is a web address, or "file:" and a file's name.

    `etag` and `last_modified` are the server's own, for a later conditional request.
    """

    url: str
    content: bytes
    format: Format
    charset: str | None = None
    fetched_at: datetime = field(default_factory=now)
    etag: str | None = None
    last_modified: str | None = None

    def parse(self) -> Document:
        return parse(self.content, self.format, self.charset)


def check_size(size: int) -> None:
    if size > LARGEST_PAGE:
        raise ReadError(Status.REFUSED, cause("limit.megabytes", limit=LARGEST_PAGE // 10**6))
