"""Which elements a page's own CSS gives some style. It knows no cascade and no linked sheet."""

import re
from collections.abc import Iterator
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
PSEUDO_ELEMENT = re.compile(r"::?(?:before|after)\b")
MOST_RULES = 50  # each costs a pass over the page
LONGEST_SELECTOR = 300


class Styles:
    """The rules in a page's `style` elements and attributes."""

    def __init__(self, page: LexborHTMLParser) -> None:
        self._page = page
        sheets = page.css("style:not([media=print])")
        self._sheet = COMMENT.sub("", "\n".join(sheet.text() for sheet in sheets))

    def having(self, declaration: re.Pattern[str]) -> list[LexborNode]:
        """Return the elements that some rule, or their own attribute, gives `declaration`."""
        found = [
            node
            for node in self._page.css("[style]")
            if declaration.search(node.attributes["style"] or "")
        ]
        for selector in self._selectors(declaration):
            if not PSEUDO_ELEMENT.search(selector):
                found += self._select(selector)
        return found

    def drawing(self, declaration: re.Pattern[str]) -> list[LexborNode]:
        """Return the elements whose `::before` or `::after` has `declaration`."""
        return [
            node
            for selector in self._selectors(declaration)
            if PSEUDO_ELEMENT.search(selector)
            for node in self._select(PSEUDO_ELEMENT.sub("", selector))
        ]

    def _selectors(self, declaration: re.Pattern[str]) -> Iterator[str]:
        for _, match in zip(range(MOST_RULES), declaration.finditer(self._sheet), strict=False):
            end = max(self._sheet.rfind("{", 0, match.start()), 0)
            selector = re.split(r"[{};]", self._sheet[max(end - LONGEST_SELECTOR, 0) : end])[-1]
            if len(selector) < LONGEST_SELECTOR and ":has(" not in selector:  # too slow to match
                yield selector.strip()

    def _select(self, selector: str) -> list[LexborNode]:
        with suppress(SelectolaxError):  # a browser skips a selector that it doesn't know, too
            return self._page.css(selector)
        return []
