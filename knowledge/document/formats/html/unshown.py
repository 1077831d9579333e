"""Statements on selling that a page carries outside its text.

One that no reader has placed makes the policy partly unread. This is the guard for the ways of
showing text that the other readers don't know.
"""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from selectolax.lexbor import LexborHTMLParser

from knowledge.document.formats.html.embedded import prose_markup, script_values
from knowledge.document.formats.html.nodes import attribute
from knowledge.document.formats.html.panels import letters
from knowledge.languages.detect import ENGLISH, language_of
from knowledge.languages.pack import POLICY_LANGUAGES, table

STORES = "script, template, noframes, textarea, svg, object, canvas"
STORING_ATTRIBUTE = re.compile(
    r"""\s(?:data-[\w-]{1,40}|props|x-data|srcdoc)=("[^"]{30,}"|'[^']{30,}')"""
)
TEMPLATES = ":not(head, body) > :is(template, script[type*=template], script[type='text/html'])"
POP_UPS = ("data-content", "data-bs-content", "data-tippy-content", "data-tooltip")
# The strings that JavaScript has and JSON lacks.
LITERAL = re.compile(
    r"[:=(,\[]\s*(?:'((?:[^'\\\n]|\\.){20,}+)'|`([^`]{20,}+)`)(?=\s*(?:[,;})\]]|$))"
)
ESCAPE = re.compile(r"\\+u([0-9a-fA-F]{4})|\\+n")
BREAK = re.compile(r"""[.<>|*_\[\]{}]|["']\s*[:,+]|[:,+(=]\s*["']""")
REACH = 200  # characters on each side of a selling word
AROUND = 6  # words on each side, which must be shown too
MOST_MENTIONS = 2000


def stored_text(page: LexborHTMLParser, markup: str) -> str:
    """Return all that the page stores outside its text."""
    stores = [node.html or "" for node in page.css(STORES)[:MOST_MENTIONS]]
    return " | ".join(stores + STORING_ATTRIBUTE.findall(markup))


def template_texts(page: LexborHTMLParser) -> list[str]:
    """Return the HTML in the templates and pop-ups that stand among the page's content."""
    templates = (node.html or "" for node in page.css(TEMPLATES)[:MOST_MENTIONS])
    # The opening tag may have a ">" in an attribute, as in x-if="tab > 0".
    inside = [re.sub(r'\A<(?:[^">]|"[^"]*")*+>|</\w+>\Z', "", markup) for markup in templates]
    return inside + [attribute(node, name) for name in POP_UPS for node in page.css(f"[{name}]")]


class Statements:
    """Finds statements on selling, in English and in the language of a page's `visible` text.

    Those in other languages are translations, which many pages carry.
    """

    def __init__(self, visible: str) -> None:
        language = language_of(visible)
        packs = [table(code, "page") for code in POLICY_LANGUAGES if code in (ENGLISH, language)]
        self._selling, self._states, self._data = (
            re.compile("|".join(pack[name] for pack in packs if name in pack), re.I)
            for name in ("sale_word", "stating_word", "data_word")
        )

    def within(self, stored: str) -> Iterator[str]:
        """Yield the letters of each statement."""
        for word in islice(self._selling.finditer(stored), MOST_MENTIONS):
            start, end = word.span()
            opening = BREAK.split(_unescaped(stored[max(start - REACH, 0) : start]))[-1]
            rest = BREAK.split(_unescaped(stored[end : end + REACH]))[0]
            if self._states.search(around := f"{opening} {rest}") and self._data.search(around):
                words = [*opening.split()[-AROUND:], word[0], *rest.split()[:AROUND]]
                yield letters(" ".join(words))

    def unshown_texts(self, scripts: Sequence[str], shown: str) -> Iterator[str]:
        """Yield as HTML each JSON string with a statement whose letters aren't in `shown`."""
        values = script_values(scripts, self._selling)
        for script in filter(self._selling.search, scripts):
            values += [_unescaped("".join(x)).replace("\\'", "'") for x in LITERAL.findall(script)]
        while values:
            match values.pop():
                case dict(items):
                    values += items.values()
                case list(items):
                    values += items
                case str(text) if any(x not in shown for x in self.within(text)):
                    yield prose_markup(text, 0)


def _unescaped(text: str) -> str:
    decoded = ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", text)
    return html.unescape(html.unescape(decoded))  # markup inside an attribute is escaped twice
