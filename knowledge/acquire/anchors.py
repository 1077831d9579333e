"""Every link on a page, menus and footers included, which the document tree leaves out."""

from dataclasses import dataclass

import httpx
from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.acquire.page import Page
from knowledge.acquire.sites import site_of
from knowledge.document.formats import Format, decode
from knowledge.document.layout import tidy

MOST_LINKS = 3000  # the last on the page, where the footer is


@dataclass(frozen=True)
class Anchor:
    """A link or a button. `href` is as written, and starts from `base`."""

    label: str
    href: str
    base: str
    node: LexborNode

    @property
    def url(self) -> str | None:
        return resolve(self.base, self.href) if self.href else None


def resolve(base: str, href: str) -> str | None:
    """The whole address of a link on the page at `base`, if it is a web address."""
    try:
        url = httpx.URL(base).join(href.strip())
    except (httpx.InvalidURL, ValueError):
        return None
    return str(url) if url.scheme in ("http", "https") and site_of(str(url)) else None


def markup_of(page: Page) -> LexborHTMLParser:
    is_html = page.format is Format.HTML and not page.content.startswith(b"%PDF-")
    return LexborHTMLParser(decode(page.content, page.charset) if is_html and page.content else "")


def anchors_of(page: Page) -> list[Anchor]:
    html = markup_of(page)
    declared = html.css_first("base[href]")
    base = (declared and resolve(page.url, declared.attributes["href"] or "")) or page.url
    return [
        Anchor(_label(node), (node.attributes.get("href") or "").strip(), base, node)
        for node in html.css("a, button")[-MOST_LINKS:]
    ]


def _label(node: LexborNode) -> str:
    image = node.css_first("img[alt]")
    names = (
        node.text(separator=" "),
        node.attributes.get("aria-label"),
        node.attributes.get("title"),
        image and image.attributes["alt"],
    )
    return next((label for name in names if name and (label := tidy(name).strip())), "")
