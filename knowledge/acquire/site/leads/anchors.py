"""Where a page's markup points: the menus, footers and head that the document tree leaves out."""

import re
from dataclasses import dataclass

import httpx
from selectolax.lexbor import LexborNode

from knowledge.document.layout import tidy
from knowledge.document.page import Page
from knowledge.document.text import markup_of
from knowledge.sites import site_of

MOST_LINKS = 3000  # the last on the page, where the footer is
LONGEST_LABEL = 1000  # characters, with the markup's own indenting
REFRESH = re.compile(r"""(?i)\s*(\d{1,5})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""")
LONGEST_REFRESH = 10  # seconds; a later one is a session's timeout, not a redirect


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


def resolve(base: str, href: str) -> str | None:
    """The whole address of a link on the page at `base`, if it is a web address."""
    try:
        url = httpx.URL(base).join(href.strip())
    except (httpx.InvalidURL, ValueError):
        return None
    return str(url) if url.scheme in ("http", "https") and site_of(str(url)) else None


def anchors_of(page: Page) -> list[Anchor]:
    html = markup_of(page)
    declared = html.css_first("base[href]")
    base = (declared and resolve(page.url, declared.attributes["href"] or "")) or page.url
    return [
        Anchor(_label(node), (node.attributes.get("href") or "").strip(), base, node)
        for node in html.css("a, button")[-MOST_LINKS:]
    ]


def refresh_target(page: Page) -> str | None:
    """Where a meta refresh sends a browser."""
    if not re.search(rb"(?i)http-equiv\W{1,5}refresh", page.content):
        return None
    for node in markup_of(page).css("meta[http-equiv=refresh i]:not(noscript meta)"):
        match = REFRESH.match(node.attributes.get("content") or "")
        if match and int(match[1]) <= LONGEST_REFRESH:
            target = resolve(page.url, match[2])
            return target if target and target.partition("#")[0] != page.url else None
    return None


def english_version(page: Page) -> str | None:
    """By hreflang or a language menu. American English first: US notices say most about selling."""
    declared = markup_of(page).css("[href][hreflang=en i], [href][hreflang^=en- i]")
    declared.sort(key=lambda x: (x.attributes["hreflang"] or "").lower() not in ("en-us", "en"))
    urls = [resolve(page.url, node.attributes["href"] or "") for node in declared]
    urls += [
        x.url for x in anchors_of(page) if re.fullmatch(r"(?i)en|.{0,9}english.{0,9}", x.label)
    ]
    return next((url for url in urls if url and url.partition("#")[0] != page.url), None)


def embedded(page: Page) -> list[str]:
    """The documents that a page shows in frames."""
    nodes = markup_of(page).css("iframe[src]:not(noscript *), frame[src], embed[src], object[data]")
    urls = (
        resolve(page.url, x.attributes.get("src") or x.attributes.get("data") or "") for x in nodes
    )
    return [url for url in urls if url]


def _label(node: LexborNode) -> str:
    image = node.css_first("img[alt]")
    names = (
        node.text(separator=" "),
        node.attributes.get("aria-label"),
        node.attributes.get("title"),
        image and image.attributes["alt"],
    )
    return next(
        (label for name in names if name and (label := tidy(name[:LONGEST_LABEL]).strip())), ""
    )
