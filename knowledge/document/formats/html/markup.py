"""Markup to a DOM, within bounds, and with the e-mail addresses that its scripts would show."""

import html
import re
from collections import Counter
from contextlib import suppress
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from knowledge.document.formats.html.nodes import attribute
from knowledge.document.formats.html.shadow import open_shadow_roots
from knowledge.errors import ReadError, Status, cause

MOST_NESTED = 2000
MOST_TAGS = 150_000
LONGEST_TEXT = 1_000_000
MOST_STOPS = 20_000
MOST_REOPENED = 400_000
TAG = re.compile(
    r"(?is)<(?:!--.*?(?:-->|\Z)|(script|style)\b.*?(?:</\1|\Z)|(/?)([a-z][^\s/<>]*+)[^<>]*+>)"
)
NEED_NO_END = frozenset({
    "area", "base", "br", "col", "dd", "dt", "embed", "hr", "img", "input", "li", "link", "meta",
    "option", "p", "param", "source", "td", "th", "tr", "track", "wbr",
    "circle", "line", "path", "polygon", "rect", "stop", "use",
})  # fmt: skip
# Left unclosed, these are opened again in every later block.
FORMATTING = frozenset({
    "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u",
})  # fmt: skip
SCRAMBLED_LINK = "/cdn-cgi/l/email-protection"


def dom(markup: str) -> LexborHTMLParser:
    """Parse HTML into a DOM. Raises ReadError for markup that would take the parser too long."""
    _check_size(markup)
    page = LexborHTMLParser(markup)
    open_shadow_roots(page)
    _unscramble(page)
    return page


def from_markdown(text: str) -> str:
    """Return Markdown as HTML. Raises ReadError if it has too many marks to convert in time."""
    from markdown_it import MarkdownIt  # slow to import

    if sum(map(text.count, "*_[`|<~")) > MOST_TAGS:
        raise ReadError(Status.REFUSED, cause("limit.markdown_marks", limit=MOST_TAGS))
    text = text.replace("\xa0", " ")  # text copied from a page has these, even after "#" and "-"
    return str(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def apply_base(page: LexborHTMLParser) -> None:
    """Join the page's `base` to its links and frames, since the tree keeps no `base`."""
    base = page.css_first("base[href]")
    if base is None:
        return
    for node in page.css("a, iframe, frame, embed, object"):
        for name in ("href", "src", "data-src", "data"):
            address = attribute(node, name)
            if address and not address.startswith("#"):
                with suppress(ValueError):  # a broken address stays as it was written
                    node.attrs[name] = urljoin(attribute(base, "href"), address)


def check_text(text: str) -> None:
    """Raise ReadError for text far longer than any policy, before the slow work of splitting it."""
    if len(text) > LONGEST_TEXT:
        raise ReadError(Status.REFUSED, cause("limit.characters", limit=LONGEST_TEXT))
    if len(re.findall(r"[.!?]\s", text)) > MOST_STOPS:
        raise ReadError(Status.REFUSED, cause("limit.full_stops", limit=MOST_STOPS))


def _check_size(markup: str) -> None:
    """Raise ReadError for too many or too deeply nested tags.

    HTML's parsing rules take time in the square of the depth: minutes, for 200,000 tags.
    """
    unclosed: Counter[str] = Counter()
    depth = tags = formatting = reopened = 0
    for match in TAG.finditer(markup):
        closes, name = match[2], (match[3] or "").lower()
        if name and name not in NEED_NO_END:
            step = -min(unclosed[name], 1) if closes else 1
            unclosed[name] += step
            depth += step
            if name in FORMATTING:
                formatting += step
        if not closes:
            tags += 1
            if name not in FORMATTING:
                reopened += formatting
            if depth > MOST_NESTED:
                raise ReadError(Status.REFUSED, cause("limit.nested_tags", limit=MOST_NESTED))
            if tags > MOST_TAGS:
                raise ReadError(Status.REFUSED, cause("limit.tags", limit=MOST_TAGS))
            if reopened > MOST_REOPENED:
                raise ReadError(Status.REFUSED, cause("limit.unclosed_tags", limit=MOST_REOPENED))


def _unscramble(page: LexborHTMLParser) -> None:
    """Undo Cloudflare's e-mail obfuscation, which leaves "[email protected]" in the page."""
    for link in page.css(f'a[href*="{SCRAMBLED_LINK}"]'):
        code = (link.attributes["href"] or "").partition("#")[2]
        if address := _address(code or link.attributes.get("data-cfemail") or ""):
            link.attrs["href"] = f"mailto:{address}"
    for node in reversed(page.css("[data-cfemail]")):
        if address := _address(node.attributes["data-cfemail"] or ""):
            node.inner_html = html.escape(address)


def _address(code: str) -> str:
    """Decode a scrambled address: the first byte is a key, which the others are XORed with."""
    try:
        key, *rest = bytes.fromhex(code)
        return html.unescape(bytes(byte ^ key for byte in rest).decode())
    except ValueError:
        return ""
