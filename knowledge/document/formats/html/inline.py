"""What stays inside a sentence, and what only interrupts it."""

import re

from selectolax.lexbor import LexborNode

from knowledge.document.formats.html.nodes import (
    HEADINGS,
    after,
    attribute,
    before,
    is_hidden,
    words_in,
)

INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em",
    "font", "i", "img", "ins", "kbd", "label", "mark", "nobr", "output", "picture", "q", "s",
    "samp", "slot", "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var",
    "wbr", "o:p",
})  # fmt: skip
BLOCKS = "p, ul, ol, table, section, br, h1, h2, h3, h4, h5, h6"
SHOWN_INLINE = re.compile(r"(?i)display:\s*(?:inline|contents)|(?<!\S)(?:d-)?inline(?:-\w+)?(?!\S)")
RAISED = re.compile(r"(?i)vertical-align:\s*super")
NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}(?:, ?\d{1,3})*|[a-z]|[ivx]{2,4}|[*†‡§]{1,3})[\])]?")
NOTE_NAME = re.compile(r"\b(?:footnote|noteref|fn|fnref|sup|super|superscript)\b")
TOOLTIP = re.compile(
    r"\b(?:tooltip|popover) ?(?:text|content|body|inner)\b|\b(?:side|margin) ?note\b"
)
# What an icon font or a screen reader has in the place of a control's small picture.
UNSEEN = re.compile(r"\b(?:material (?:icons|symbols)|sr only|visually ?hidden|screen reader)\b")
HINT = re.compile(r"(?i)\(.{,40}\)|(?:info|help|launch|open|expand|show|footnote|definition).{,30}")


def is_in_a_sentence(node: LexborNode, *, mid_sentence: bool) -> bool:
    """Return whether a button, a custom element or a block shown inline is part of a sentence."""
    tag, look = node.tag or "", f"{attribute(node, 'class')} {attribute(node, 'style')}"
    is_control = tag in ("button", "input") or attribute(node, "role") in ("button", "term")
    if not is_control and "-" not in tag and not SHOWN_INLINE.search(look):
        return False
    earlier, later = next(before(node), None), next(after(node), None)
    goes_on = later is not None and (later.is_text_node or (mid_sentence and later.tag in INLINE))
    follows_text = mid_sentence and earlier is not None and earlier.is_text_node
    parent = (node.parent.tag if node.parent else "") or ""
    if mid_sentence and ("-" in parent or parent == "button"):
        goes_on = True  # it is inside a control that is itself in the sentence
    in_a_line = (parent == "p" or parent in HEADINGS or parent in INLINE) and (
        mid_sentence or later is not None
    )
    return (goes_on or follows_text or in_a_line) and not node.css_first(BLOCKS)


def is_note_mark(node: LexborNode, text_before: str) -> bool:
    """Return whether an inline element only points to a footnote, as the 1 in "We sell¹" does."""
    if not text_before or text_before[-1].isdigit():
        return False
    is_raised = node.tag == "sup" or RAISED.search(attribute(node, "style"))
    is_glued_link = attribute(node, "href").startswith("#") and not text_before.endswith((" ", "("))
    is_mark = is_raised or is_glued_link or NOTE_NAME.search(words_in(node, "class", "role"))
    return bool(is_mark and NOTE_MARK.fullmatch(node.text(strip=True)))


def is_hint(node: LexborNode) -> bool:
    """Return whether unseen words only say what a control does, such as "(opens in new tab)"."""
    return bool(UNSEEN.search(words_in(node, "class")) and HINT.fullmatch(node.text(strip=True)))


def is_aside(node: LexborNode) -> bool:
    """Return whether an element inside a sentence isn't shown there, as a tooltip isn't."""
    is_inline = node.tag in INLINE or "-" in (node.tag or "")
    if not is_inline and (node.tag != "div" or node.css_first("ul, ol, table")):
        return False
    if attribute(node, "role") == "tooltip" or "popover" in node.attributes:
        return True
    if TOOLTIP.search(words_in(node, "class")):
        return True
    # The hidden end of a sentence is shown by "read more".
    return is_inline and is_hidden(node) and not re.search(r"[.!?:]", node.text())
