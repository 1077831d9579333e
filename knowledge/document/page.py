"""The bytes of one document, and where they came from."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from knowledge.clock import now
from knowledge.document.formats import Format, parse
from knowledge.document.tree import Document
from knowledge.errors import ReadError, Status, cause

LARGEST_PAGE = 5_000_000  # bytes, after decompression
LARGEST_FILE = 20_000_000  # a saved page brings its pictures, and Telegram hands over no more


@dataclass(frozen=True)
class Page:
    """The bytes of one document. `url` is a web address, or "file:" and a file's name.

    `etag` and `last_modified` are the server's own, for a later conditional request.
    """

    url: str
    content: bytes
    format: Format
    charset: str | None = None
    fetched_at: datetime = field(default_factory=now)
    etag: str | None = None
    last_modified: str | None = None
    archived_at: datetime | None = None  # when the Wayback Machine took it, if it is from there

    def parse(self) -> Document:
        """Return the whole document's tree. Raises ReadError if the bytes yield no text."""
        return parse(self.content, self.format, self.charset)


def check_size(size: int, limit: int = LARGEST_PAGE) -> None:
    """Raise ReadError if `size` bytes are more than `limit`."""
    if size > limit:
        raise ReadError(Status.REFUSED, cause("limit.megabytes", limit=limit // 10**6))


def read_bounded(path: Path) -> bytes:
    """Return a file's bytes. Raises ReadError if it can't be opened, or is too large."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except FileNotFoundError:
        raise ReadError(Status.UNREADABLE, cause("file.missing")) from None
    except OSError as error:
        reason = cause("file.unopenable", detail=str(error.strerror))
        raise ReadError(Status.UNREADABLE, reason) from None
    check_size(len(content), LARGEST_FILE)
    return content
