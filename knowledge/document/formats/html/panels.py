"""Tabs and accordions whose text is not in the page until someone opens them."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.document.formats.html.embedded import (
    ABOUT_DATA,
    DEEPEST,
    SERIALISED,
    prose_markup,
    script_values,
)
from knowledge.document.formats.html.nodes import attribute, text_in
from knowledge.document.names import OTHER_AUDIENCE, OUTDATED, TERMS, US_STATE

CONTROLS = (
    "button, summary, label, [role=tab], [role=button], a[href^='#'], [data-tab], [class~=tab], "
    "[class*=tabs] > *, [class*=accordion] > *, a:not([href])"
)
TARGETS = ("aria-controls", "data-tab", "data-target", "data-bs-target", "data-panel", "href")
LABEL_KEY = re.compile(r"(?i)title|label|name|head|question|summary|tab|id$|key|slug")
ON_DATA = re.compile(
    r"(?i)(?:\b|(?<=201c))(?:data|information|privacy|cookies?|sell|sold|sales?)\b"
    f"|{ABOUT_DATA.pattern}"
)
LONGEST_LABEL = 100
MOST_KEYS = 12  # a larger object is a catalogue of the site's phrases
MOST_CONTROLS = 300
REACH = 3  # strings after a label, in which to look for its text


def control_labels(body: LexborNode) -> dict[str, str]:
    """Return each control's label, under that label and the names of what it opens."""
    labels = {}
    for control in body.css(CONTROLS)[:MOST_CONTROLS]:
        if 0 < len(label := text_in(control)) <= LONGEST_LABEL and not _opens_another(label):
            names = [label, *(attribute(control, name) for name in TARGETS)]
            labels.update({key: label for name in names if len(key := letters(name)) > 1})
    return labels


def has_a_menu_of_states(page: LexborHTMLParser) -> bool:
    """Return whether a short menu offers a US state's text. An address form's menu is long."""
    menus = (menu.css("option") for menu in page.css("select"))
    return any(US_STATE.search(x.text()) for menu in menus if len(menu) <= MOST_KEYS for x in menu)


def stored_panels(scripts: Sequence[str], labels: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield a control's label with the HTML that the page's JSON keeps for it."""
    if labels:
        for label, value in _labelled(script_values(scripts, ON_DATA), labels, 0):
            if ON_DATA.search(markup := prose_markup(value, 0)):
                yield label, markup


def empty_panels(body: LexborNode) -> list[str]:
    """Return the labels of the tabs and accordions that open nothing in the page."""
    by_id = {node.id: node for node in body.css("[id]")}

    def opens_nothing(control: LexborNode) -> bool:
        panel = by_id.get(attribute(control, "aria-controls"))
        return panel is None or not panel.text(strip=True)

    tabs = body.css("[role=tab]:not([href]), [role=tab][href^='#']")
    filled = [panel for panel in body.css("[role=tabpanel]") if panel.text(strip=True)]
    closed = []
    if filled and len(tabs) > len(filled):
        closed = [tab for tab in tabs if attribute(tab, "aria-selected") != "true"]
    accordions = ":is(h2, h3, h4, h5) [aria-expanded=false][aria-controls]:not([aria-haspopup])"
    controls = list(filter(opens_nothing, [*closed, *body.css(accordions)][:MOST_CONTROLS]))
    controls += [
        summary
        for summary in body.css("details > summary")[:MOST_CONTROLS]
        if summary.parent and summary.parent.text(strip=True) == summary.text(strip=True)
    ]
    labels = map(text_in, controls)
    return [label for label in labels if label and not _opens_another(label)]


def _opens_another(label: str) -> bool:
    """Return whether a control leads to another document, such as the terms or an old edition."""
    is_dated = re.search(r"\b(?:19|20)\d\d\b", label)
    is_terms = TERMS.search(label) and not re.search(r"(?i)region|state|specific|supplement", label)
    return bool(is_dated or is_terms or OUTDATED.search(label) or OTHER_AUDIENCE.search(label))


def letters(text: str) -> str:
    """Return what is left of a text for comparing: its letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", html.unescape(text)).lower()


def _labelled(value: object, labels: Mapping[str, str], depth: int) -> Iterator[tuple[str, object]]:
    """Yield each label that the JSON holds, with the value that goes with it."""

    def label_for(item: object) -> str:
        is_short = isinstance(item, str) and len(item) <= LONGEST_LABEL
        return labels.get(letters(str(item)), "") if is_short else ""

    if depth > DEEPEST:
        return
    children: Sequence[object] = []
    if isinstance(value, str) and SERIALISED.match(value):
        children = script_values([value], ON_DATA)
    elif isinstance(value, dict):
        children = list(value.values())
        for key, item in value.items() if len(value) <= MOST_KEYS else ():
            if label := label_for(key):
                yield label, item
            elif (label := label_for(item)) and (
                LABEL_KEY.search(key) or label.endswith("?") or len(value) == 2
            ):
                yield label, [other for other in children if other is not item]
    elif isinstance(value, list):
        children = value
        # Nuxt's flat arrays, and objects that are only JavaScript, put a text after its title.
        for number, item in enumerate(value):
            if label := label_for(item):
                following = value[number + 1 : number + 1 + REACH]
                texts = [x for x in following if isinstance(x, str) and ON_DATA.search(x)]
                yield label, texts[:1]
    for child in children:
        yield from _labelled(child, labels, depth + 1)
