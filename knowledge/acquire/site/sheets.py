"""Fetch a page's linked style sheets, where they may strike out words on selling."""

import re
from contextlib import suppress
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.site.leads.anchors import base_address
from knowledge.document.formats import Format, markup_in
from knowledge.document.formats.html.nodes import attribute
from knowledge.document.formats.html.styles import LINKED_SHEETS, striking_style
from knowledge.document.page import Page
from knowledge.document.text import markup_of
from knowledge.errors import ReadError
from knowledge.languages.pack import page_pattern
from knowledge.sites import absolute_url

MOST_SHEETS = 4  # the last on the page, since a site's own follow those of its frameworks
MOST_PASSAGES = 2000
SELLING = page_pattern("sale_word")
IMPORT = re.compile(r"""@import\s*(?:url\(\s*)?["']?([^"'()\s;]+)""")
WORDS = "span, em, i, b, strong, mark, font"


def with_linked_styles(page: Page, visit: Visit) -> Page:
    """Return the page with the linked rules that strike its words out.

    They are put in the page itself, so that they hold when the stored copy is read again.
    """
    if page.format is not Format.HTML:
        return page
    html = markup_of(page)
    hrefs = [attribute(link, "href") for link in html.css(LINKED_SHEETS)]
    hrefs += [href for style in html.css("style") for href in IMPORT.findall(style.text())]
    if not hrefs or not _marks_words_on_selling(html):
        return page
    markup, styles = markup_in(page.content, page.format, page.charset), ""
    for href in hrefs[-MOST_SHEETS:]:
        with suppress(ReadError):
            if url := absolute_url(base_address(page, html), href):
                style = striking_style(html, visit.fetch(url).content.decode(errors="replace"))
                styles += "" if style in markup else style  # an unchanged page is our own copy
    if not styles:
        return page
    return replace(page, content=(markup + styles).encode(errors="replace"), charset="utf-8")


def _marks_words_on_selling(html: LexborHTMLParser) -> bool:
    """Return whether a class sets apart a passage on selling, or some of its words."""
    passages = html.css("p, li")[:MOST_PASSAGES]
    classes = [attribute(passage, "class") for passage in passages]
    return any(
        (name and 2 * classes.count(name) < len(classes))
        or any(map(_is_marked, passage.css(WORDS)))
        for passage, name in zip(passages, classes, strict=True)
        if SELLING.search(passage.text())
    )


def _is_marked(node: LexborNode) -> bool:
    return any(name.startswith(("class", "data-")) for name in node.attributes)
