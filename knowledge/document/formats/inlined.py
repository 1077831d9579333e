"""The pictures and fonts that are inlined in a saved page, and the limit on what is left."""

import re

from knowledge.errors import ReadError, Status, cause

LONGEST_MARKUP = 5_000_000  # characters
INLINED_FILE = re.compile(r";base64,(?:[A-Za-z0-9+/=]{60,}+\r?\n)*+[A-Za-z0-9+/=%]*+")


def without_inlined_files(text: str) -> str:
    """Return `text` without the content of its data: addresses."""
    return INLINED_FILE.sub(";base64,", text)


def check_length(markup: str) -> None:
    """Raise ReadError for a file with more text and markup than a fetched page may have."""
    if len(markup) > LONGEST_MARKUP:
        raise ReadError(Status.REFUSED, cause("limit.markup", limit=LONGEST_MARKUP // 10**6))
