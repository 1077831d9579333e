"""Put the text of declarative shadow roots where a browser shows it."""

import re
from collections import defaultdict

from selectolax.lexbor import LexborHTMLParser, LexborNode

SHADOW_ROOT = "template:is([shadowrootmode], [shadowroot])"
SLOT = re.compile(r"<slot(\s[^<>]*)?>((?:(?!</?slot\b).)*)</slot>", re.S)
SLOT_NAME = re.compile(r'\sname="([^"]*)"')
DEEPEST = 12  # roots inside roots
MOST_COPIED = 20_000_000  # characters; each root copies all that its host holds


def open_shadow_roots(page: LexborHTMLParser) -> None:
    """Replace each host's children with what it shows. Roots past the limits stay as templates."""
    copied = 0
    for _ in range(DEEPEST):
        if not page.css_first(SHADOW_ROOT):
            return
        for host in reversed(page.css(f":has(> {SHADOW_ROOT})")):  # inner ones first
            markup = _flattened(host)
            copied += len(markup)
            if copied > MOST_COPIED:
                return
            host.inner_html = markup


def _flattened(host: LexborNode) -> str:
    """Return the host's shadow tree, with its children in their slots and any others after it."""
    shadow, slotted = "", defaultdict(list)
    for child in host.iter(include_text=True):
        markup, attributes = child.html or "", child.attributes if child.is_element_node else {}
        if child.tag == "template" and attributes.keys() & {"shadowrootmode", "shadowroot"}:
            shadow += markup.partition(">")[2].removesuffix("</template>")
        else:
            slotted[attributes.get("slot") or ""].append(markup)

    def fill(slot: re.Match[str]) -> str:
        name = SLOT_NAME.search(slot[1] or "")
        children = "".join(slotted.pop(name[1] if name else "", []))
        return children if children.strip() else slot[2]

    shown = SLOT.sub(fill, shadow)
    return shown + "".join(markup for children in slotted.values() for markup in children)
