"""Which elements a page's own CSS gives some style. It knows no cascade."""

import re
from collections.abc import Iterator
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
PSEUDO_ELEMENT = re.compile(r"::?(?:before|after)\b")
MOST_RULES = 50  # each costs a pass over the page
LONGEST_SELECTOR = 300
LINE_THROUGH = re.compile(r"(?i)text-decoration(?:-line)?\s*:[^;{}]{0,40}line-through")
LINKED_SHEETS = "link[rel~=stylesheet i][href]:not([rel~=alternate i], [media=print])"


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
        for selector in _selectors(self._sheet, declaration):
            if not PSEUDO_ELEMENT.search(selector):
                found += _select(self._page, selector)
        return found

    def drawing(self, declaration: re.Pattern[str]) -> list[LexborNode]:
        """Return the elements whose `::before` or `::after` has `declaration`."""
        return [
            node
            for selector in _selectors(self._sheet, declaration)
            if PSEUDO_ELEMENT.search(selector)
            for node in _select(self._page, PSEUDO_ELEMENT.sub("", selector))
        ]


def striking_style(page: LexborHTMLParser, sheet: str) -> str:
    """Return a `style` element with the rules of a linked sheet that strike words out, or ""."""
    selectors = _selectors(COMMENT.sub("", sheet), LINE_THROUGH)
    used = (x for x in selectors if "<" not in x and _select(page, x))
    rules = "".join(f"{selector}{{text-decoration:line-through}}" for selector in used)
    return f"<style>{rules}</style>" if rules else ""


def _selectors(sheet: str, declaration: re.Pattern[str]) -> Iterator[str]:
    for _, match in zip(range(MOST_RULES), declaration.finditer(sheet), strict=False):
        end = max(sheet.rfind("{", 0, match.start()), 0)
        selector = re.split(r"[{};]", sheet[max(end - LONGEST_SELECTOR, 0) : end])[-1]
        if len(selector) < LONGEST_SELECTOR and ":has(" not in selector:  # too slow to match
            yield selector.strip()


def _select(page: LexborHTMLParser, selector: str) -> list[LexborNode]:
    with suppress(SelectolaxError):  # a browser skips a selector that it doesn't know, too
        return page.css(selector)
    return []
