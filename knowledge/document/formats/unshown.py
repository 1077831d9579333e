"""Statements on selling that a page carries outside its text.

One that no reader has placed makes the policy partly unread. This is the guard for the ways of
showing text that the other readers don't know.
"""

import html
import re
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser

from knowledge.document.formats.embedded import prose_markup, script_values
from knowledge.document.formats.panels import letters

STORES = "script, template, noframes, textarea, svg, object, canvas"
STORING_ATTRIBUTE = re.compile(
    r"""\s(?:data-[\w-]{1,40}|props|x-data|srcdoc)=("[^"]{30,}"|'[^']{30,}')"""
)
SELLING = re.compile(r"(?:\b|(?<=201c))(?:(?:re)?[Ss]ell(?:s|ing)?|sold|sales?)\b")
# A label, such as "Sale of personal data" or "Do not sell my data", has no subject with a verb.
STATES = re.compile(r"(?i)\b(?:we|our|does|is|are|may|can|will|ha(?:s|ve)|constitutes?)\b")
DATA = re.compile(r"(?i)\b(?:data|information|identifiers|details|lists|names|histor\w+|laws?)\b")
ESCAPE = re.compile(r"\\+u([0-9a-fA-F]{4})|\\+n")
BREAK = re.compile(r"""[.<>|*_\[\]{}]|["']\s*[:,+]|[:,+(=]\s*["']""")
REACH = 200  # characters on each side of a selling word
AROUND = 6  # words on each side, which must be shown too
MOST_MENTIONS = 2000


def stored_statements(page: LexborHTMLParser, markup: str) -> list[str]:
    """Return the letters of each statement on selling data that is stored outside the text."""
    stores = [node.html or "" for node in page.css(STORES)[:MOST_MENTIONS]]
    stores += STORING_ATTRIBUTE.findall(markup)
    return list(dict.fromkeys(_statements(" | ".join(stores))))


def unshown_texts(scripts: Sequence[str], shown: str) -> Iterator[str]:
    """Yield as HTML each JSON string with a statement whose letters aren't among the `shown`."""
    values = script_values(scripts, SELLING)
    while values:
        match values.pop():
            case dict(items):
                values += items.values()
            case list(items):
                values += items
            case str(text) if any(x not in shown for x in _statements(text)):
                yield prose_markup(text, 0)


def template_texts(page: LexborHTMLParser) -> list[str]:
    """Return the HTML in the templates that state something on selling, for a script to show."""
    templates = (node.html or "" for node in page.css("main template, article template"))
    inside = (markup.partition(">")[2].removesuffix("</template>") for markup in templates)
    return [markup for markup in inside if any(_statements(markup))]


def _statements(stored: str) -> Iterator[str]:
    for _, word in zip(range(MOST_MENTIONS), SELLING.finditer(stored), strict=False):
        opening = BREAK.split(_unescaped(stored[max(word.start() - REACH, 0) : word.start()]))[-1]
        rest = BREAK.split(_unescaped(stored[word.end() : word.end() + REACH]))[0]
        if STATES.search(f"{opening} {rest}") and DATA.search(f"{opening} {rest}"):
            yield letters(" ".join([*opening.split()[-AROUND:], word[0], *rest.split()[:AROUND]]))


def _unescaped(text: str) -> str:
    decoded = ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", text)
    return html.unescape(html.unescape(decoded))  # markup inside an attribute is escaped twice
