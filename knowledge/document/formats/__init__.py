"""Parse bytes in any supported format into the document tree.

To add a format, write a module that turns it into HTML, and call it in `parse`:

- A text format needs a member of Format, its SUFFIXES, and its entry in MEDIA_TYPES of
  acquire/network/fetch.py.
- A binary format is known by its bytes, before they are decoded, since servers mislabel files.
  Bound its unpacked size, and follow `is_pdf` to the places that treat such a file as a document.

Then add it to `formats` in bot/wording/en/sources.toml, the commands' help and the user's guide.
"""

import re
from enum import StrEnum

from knowledge.decoding import decode
from knowledge.document.formats.html import parse_html
from knowledge.document.formats.markup import check_text, from_markdown
from knowledge.document.formats.pdf import is_pdf, pdf_markup
from knowledge.document.layout import arrange, tidy
from knowledge.document.tree import Block, Document, Paragraph
from knowledge.errors import ReadError, Status, cause

MOST_LINES = 150_000


class Format(StrEnum):
    HTML = "html"
    MARKDOWN = "markdown"
    TEXT = "text"
    PDF = "pdf"


SUFFIXES = {
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".xhtml": Format.HTML,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".txt": Format.TEXT,
    ".pdf": Format.PDF,
}


def parse(content: bytes, format: Format, charset: str | None = None) -> Document:
    """Return the tree of `content`. Raises ReadError if it yields no text, or is too large.

    A PDF is known by its bytes, whatever `format` says: servers and file names often mislabel one.
    """
    if is_pdf(content):
        return parse_html(pdf_markup(content))
    text = decode(content, charset) if content else ""
    if not text.strip():
        raise ReadError(Status.UNREADABLE, cause("page.empty"))
    if "\0" in text[:4096]:
        raise ReadError(Status.UNREADABLE, cause("page.binary"))
    if len(text.splitlines()) > MOST_LINES:
        raise ReadError(Status.REFUSED, cause("limit.lines", limit=MOST_LINES))
    if format in (Format.HTML, Format.PDF) or re.match(r"(?i)\s*<(!doctype html|html)\b", text):
        return parse_html(text)
    if format is Format.MARKDOWN:
        return parse_html(from_markdown(text))
    check_text(text)
    lines: list[Block] = [
        Paragraph(line) for raw in text.splitlines() if (line := tidy(raw).strip())
    ]
    return Document("", arrange(lines))
