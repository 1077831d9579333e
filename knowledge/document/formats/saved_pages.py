"""A converter: a page that a browser saved as one file, MHTML or Safari's webarchive, to HTML."""

import email
import plistlib
import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from email.errors import CloseBoundaryNotFoundDefect
from typing import Any

from knowledge.decoding import decode
from knowledge.document.formats.child import Converted, damaged, serve, unsupported
from knowledge.document.formats.html.markup import dom
from knowledge.document.formats.html.styles import LINKED_SHEETS, striking_style
from knowledge.document.formats.inlined import without_inlined_files
from knowledge.sites import absolute_url

DEEPEST_FRAME = 5
HTML_TYPES = ("text/html", "application/xhtml+xml")


@dataclass(frozen=True)
class SavedDocument:
    """The page or one of its frames. A frame's element names it by `url` or by `alias`."""

    url: str
    alias: str
    markup: str
    sheets: dict[str, bytes]  # the style sheets saved with it, by address


def saved_page_markup(content: bytes, name: str) -> Converted:
    """Return the page as HTML, with its saved frames in their places. Raises ReadError."""
    documents = _from_mhtml(content) if name == "MHTML" else _from_webarchive(content)
    if not documents:
        raise unsupported("EML" if name == "MHTML" else "PLIST")
    page, *frames = documents
    return Converted(_with_frames(page, frames, 0))


def _from_mhtml(content: bytes) -> list[SavedDocument]:
    message = email.message_from_bytes(content.removeprefix(BOM_UTF8).lstrip())
    parts = list(message.walk())
    is_cut = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    if is_cut and (len(parts) == 1 or parts[-1].get_content_type() in HTML_TYPES):
        raise damaged("MHTML")  # half a policy could pass for a silent one
    documents = []
    sheets = {
        re.sub(r"\s", "", str(part.get("Content-Location", ""))): sheet
        for part in parts
        if part.get_content_type() == "text/css"
        and isinstance(sheet := part.get_payload(decode=True), bytes)
    }
    for part in parts:
        body = part.get_payload(decode=True) if part.get_content_type() in HTML_TYPES else None
        if isinstance(body, bytes):
            # Chromium has a name of its own for the attribute that marks a shadow root.
            markup = decode(body, part.get_content_charset())
            markup = markup.replace("<template shadowmode=", "<template shadowrootmode=")
            url = re.sub(r"\s", "", str(part.get("Content-Location", "")))
            alias = "cid:" + str(part.get("Content-ID", "")).strip("<> ")
            documents.append(SavedDocument(url, alias, markup, sheets))
    if not documents and message.defects:
        raise damaged("MHTML")
    return documents


def _from_webarchive(content: bytes) -> list[SavedDocument]:
    archives: list[dict[str, Any]] = [plistlib.loads(content)]
    documents = []
    for archive in archives:
        resource = archive.get("WebMainResource", {})
        if resource.get("WebResourceMIMEType") in HTML_TYPES:
            charset = resource.get("WebResourceTextEncodingName")
            markup = decode(resource["WebResourceData"], charset)
            sheets = {
                sheet["WebResourceURL"]: sheet["WebResourceData"]
                for sheet in archive.get("WebSubresources", [])
                if sheet.get("WebResourceMIMEType") == "text/css"
            }
            documents.append(SavedDocument(resource.get("WebResourceURL", ""), "", markup, sheets))
            archives += archive.pop("WebSubframeArchives", [])  # once, as a plist may hold itself
    return documents


def _with_frames(document: SavedDocument, frames: list[SavedDocument], depth: int) -> str:
    """Return the markup with whole addresses, and with each frame that it takes out of `frames`."""
    page = dom(without_inlined_files(document.markup))
    base_tag = page.css_first("base[href]")
    base = absolute_url(document.url, base_tag.attributes["href"] or "") if base_tag else None
    base = base or document.url
    for link in page.css("a[href]"):
        href = link.attributes["href"] or ""
        if not href.startswith("#"):
            link.attrs["href"] = absolute_url(base, href) or href
    for element in page.css("iframe[src]"):
        source = element.attributes["src"] or ""
        address = element.attrs["src"] = absolute_url(base, source) or source
        frame = next((f for f in frames if address == f.url or source == f.alias != ""), None)
        if frame and depth < DEEPEST_FRAME:
            frames.remove(frame)
            holder = page.create_node("div")
            for name in ("id", "class"):  # by which a consent banner is known
                holder.attrs[name] = element.attributes.get(name) or ""
            body = dom(_with_frames(frame, frames, depth + 1)).body
            if body and body.text(strip=True):
                holder.inner_html = body.inner_html or ""
                element.replace_with(holder)
            else:
                element.attrs["src"] = frame.url
    # Chromium saves even a page's own `style` elements as linked sheets.
    hrefs = (link.attributes["href"] or "" for link in page.css(LINKED_SHEETS))
    sheets = (document.sheets.get(absolute_url(base, href) or href, b"") for href in hrefs)
    styles = "".join(striking_style(page, sheet.decode(errors="replace")) for sheet in sheets)
    return (page.html or "") + styles


if __name__ == "__main__":
    serve(saved_page_markup)
