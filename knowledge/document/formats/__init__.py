"""Parse bytes in any supported format into the document tree.

To add a format, give it a member of Format and its SUFFIXES. Then:

- A text format is turned into HTML in `parse`, and needs its entry in MEDIA_TYPES of
  acquire/network/fetch.py.
- A packed format is known by its bytes in `packed_format`, since servers and people mislabel files.
  Its module in CONVERTERS turns it into HTML, as child.py describes.

Then add it to `formats` in bot/wording/en/sources.toml, the commands' help and the user's guide.
"""

import re
from codecs import BOM_UTF8
from enum import StrEnum

from knowledge.decoding import decode
from knowledge.document.formats.child import convert, damaged, encrypted, unsupported
from knowledge.document.formats.html.markup import from_markdown
from knowledge.document.formats.inlined import check_length, without_inlined_files
from knowledge.document.formats.plain_text import is_markdown, parse_text
from knowledge.document.tree import Document
from knowledge.errors import ReadError, Status, cause

MOST_LINES = 150_000


class Format(StrEnum):
    HTML = "html"
    MARKDOWN = "markdown"
    TEXT = "text"
    PDF = "pdf"
    MHTML = "mhtml"
    WEBARCHIVE = "webarchive"
    RTF = "rtf"
    DOCX = "docx"
    ODT = "odt"


SUFFIXES = {
    ".html": Format.HTML,
    ".htm": Format.HTML,
    ".xhtml": Format.HTML,
    ".md": Format.MARKDOWN,
    ".markdown": Format.MARKDOWN,
    ".txt": Format.TEXT,
    ".pdf": Format.PDF,
    ".mhtml": Format.MHTML,
    ".mht": Format.MHTML,
    ".webarchive": Format.WEBARCHIVE,
    ".rtf": Format.RTF,
    ".docx": Format.DOCX,
    ".odt": Format.ODT,
}
CONVERTERS = {
    Format.PDF: "pdf.converter",
    Format.MHTML: "saved_pages",
    Format.WEBARCHIVE: "saved_pages",
    Format.RTF: "office",
    Format.DOCX: "office",
    Format.ODT: "office",
}
MIME_HEADERS = re.compile(
    rb"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?Content-Type:\s*(?:multipart/|text/html)"
)
ZIP, OLD_OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0"


def parse(content: bytes, format: Format, charset: str | None = None) -> Document:
    """Return the tree of `content`. Raises ReadError if it yields no text, or is too large.

    A packed format is known by its bytes, whatever `format` says.
    """
    from knowledge.document.formats.html.parser import parse_html  # a stored answer does without

    if packed := packed_format(content):
        converted = convert(CONVERTERS[packed], content, packed.name)
        document = parse_html(converted.markup)
        document.unread += converted.unread
        return document
    text = without_inlined_files(decode(content, charset)) if content else ""
    if not text.strip():
        raise ReadError(Status.UNREADABLE, cause("page.empty"))
    if "\0" in text[:4096] or content.startswith((ZIP, OLD_OFFICE)):
        raise _binary_error(content, format)
    check_length(text)
    if len(text.splitlines()) > MOST_LINES:
        raise ReadError(Status.REFUSED, cause("limit.lines", limit=MOST_LINES))
    if format in (Format.HTML, Format.PDF) or re.match(r"(?i)\s*<(!doctype html|html)\b", text):
        return parse_html(text)
    if format is Format.MARKDOWN or (format is Format.TEXT and is_markdown(text)):
        return parse_html(from_markdown(text))
    if format in (Format.MHTML, Format.WEBARCHIVE):  # its start is lost, and the rest is encoded
        raise damaged(format.name)
    return parse_text(text)


def packed_format(content: bytes) -> Format | None:
    """Return the format that the bytes themselves show, if it is one that needs a converter."""
    start = content[:4096].removeprefix(BOM_UTF8).lstrip(b"\0 \t\r\n")
    if start.startswith(b"%PDF-"):
        return Format.PDF
    if start.startswith(rb"{\rtf"):
        return Format.RTF
    if start.startswith(ZIP) and b"word/document" in content:
        return Format.DOCX
    if start.startswith(ZIP) and b"content.xml" in content and b"META-INF/manifest" in content:
        return Format.ODT
    if start.startswith((b"bplist", b"<?xml")) and b"WebMainResource" in content:
        return Format.WEBARCHIVE
    return Format.MHTML if MIME_HEADERS.match(start) else None


def markup_in(content: bytes, format: Format, charset: str | None = None) -> str:
    """Return the HTML of a web page, live or saved, and "" for anything else. Raises ReadError."""
    packed = packed_format(content)
    if packed is Format.MHTML or packed is Format.WEBARCHIVE:
        return convert(CONVERTERS[packed], content, packed.name).markup
    if packed or format is not Format.HTML or not content:
        return ""
    return without_inlined_files(decode(content, charset))


def _binary_error(content: bytes, format: Format) -> ReadError:
    """Return the error for bytes that are neither text nor in a format that we read."""
    import filetype  # only a refusal needs it

    if content.startswith(OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in content:
        return encrypted(Format.DOCX.name)
    name = str(filetype.guess_extension(content) or "").upper()
    if format in CONVERTERS and name in ("", "ZIP", format.name):
        return damaged(format.name)
    if name or content.startswith(OLD_OFFICE):
        return unsupported(name or "DOC")
    return ReadError(Status.UNREADABLE, cause("page.binary"))
