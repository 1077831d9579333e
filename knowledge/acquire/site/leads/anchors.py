"""A page's links and frames, with those in the menus and footers that the document tree drops."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.document.layout import tidy
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage, markup_of
from knowledge.document.unread import PartKind
from knowledge.sites import absolute_url, without_fragment

MOST_LINKS = 3000  # the last on the page, where the footer is
LONGEST_LABEL = 1000  # characters, with the markup's own indenting


@dataclass(frozen=True)
class Anchor:
    """A link or a button. `href` is as written, and relative to `base`."""

    label: str
    href: str
    base: str
    node: LexborNode

    @property
    def url(self) -> str | None:
        return absolute_url(self.base, self.href) if self.href else None

    @property
    def in_body(self) -> bool:
        """Whether it is the page's own, and not in the menus or the footer that all pages share."""
        node, in_menu = self.node, False
        while node.parent and node.tag not in ("main", "article"):
            marks = f"{node.tag} {node.attributes.get('id')} {node.attributes.get('class')}"
            if node.tag not in ("body", "html") and re.search(r"(?i)\bfooter", marks):
                return False
            in_menu |= node.tag in ("nav", "header")
            node = node.parent
        return bool(node.parent) or not in_menu


def anchors_of(page: Page) -> list[Anchor]:
    """Return the page's links and buttons, in the page's order."""
    html = markup_of(page)
    base = base_address(page, html)
    return [
        Anchor(_label(node), (node.attributes.get("href") or "").strip(), base, node)
        for node in html.css("a, button")[-MOST_LINKS:]
    ]


def base_address(page: Page, html: LexborHTMLParser) -> str:
    """Return the address that the links in `html`, the page's DOM, are relative to."""
    declared = html.css_first("base[href]")
    return (declared and absolute_url(page.url, declared.attributes["href"] or "")) or page.url


def framed_documents(page: Page) -> list[str]:
    """Return the addresses of the documents that a page shows in frames."""
    nodes = markup_of(page).css("iframe[src]:not(noscript *), frame[src], embed[src], object[data]")
    urls = (
        absolute_url(page.url, node.attributes.get("src") or node.attributes.get("data") or "")
        for node in nodes
    )
    return [url for url in urls if url]


def frames_of(holder: PolicyPage) -> list[str]:
    """Return the addresses of the frames that may hold part of a page's policy."""
    written = (part.url for part in holder.skipped if part.what is PartKind.FRAME)
    urls = (absolute_url(holder.page.url, url) for url in written)
    return [without_fragment(url) for url in urls if url]


def _label(node: LexborNode) -> str:
    image = node.css_first("img[alt]:not([alt=''])")
    icon = node.css_first("[aria-label], [title]")
    names = (
        node.text(separator=" "),
        node.attributes.get("aria-label"),
        node.attributes.get("title"),
        image and image.attributes["alt"],
        icon and (icon.attributes.get("aria-label") or icon.attributes.get("title")),
    )
    return next(
        (label for name in names if name and (label := tidy(name[:LONGEST_LABEL]).strip())), ""
    )
