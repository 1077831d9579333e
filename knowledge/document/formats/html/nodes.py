"""Small questions about a DOM node, which several readers of HTML ask."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from knowledge.document.layout import tidy

HEADINGS = {f"h{level}": level for level in range(1, 7)}
WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
HIDING = re.compile(r"(?i)display:\s*none|visibility:\s*hidden")


def attribute(node: LexborNode, name: str) -> str:
    return (node.attributes.get(name) or "").strip()


def words_in(node: LexborNode, *names: str) -> str:
    """Return some attributes as lower-case words: "us notice" for the id "usNotice"."""
    attributes = node.attributes
    values = " ".join((attributes.get(name) or "")[:500] for name in names)
    return WORD_BREAK.sub(" ", values).lower()


def text_in(node: LexborNode) -> str:
    return tidy(node.text(separator=" ")).strip()


def elements_in(node: LexborNode) -> list[LexborNode]:
    return [child for child in node.iter() if child.is_element_node]


def after(node: LexborNode) -> Iterator[LexborNode]:
    """Yield the later siblings that are elements or have text."""
    while node.next is not None:
        node = node.next
        if _counts(node):
            yield node


def before(node: LexborNode) -> Iterator[LexborNode]:
    """Yield the earlier siblings that are elements or have text, the nearest first."""
    while node.prev is not None:
        node = node.prev
        if _counts(node):
            yield node


def is_only_child(node: LexborNode) -> bool:
    return next(before(node), None) is None and next(after(node), None) is None


def with_wrappers(node: LexborNode) -> LexborNode:
    """Return the outermost element that holds nothing but `node`."""
    while node.parent and node.parent.tag not in ("body", "html") and is_only_child(node):
        node = node.parent
    return node


def is_hidden(node: LexborNode) -> bool:
    """Return whether the element's own attributes hide it."""
    attributes = node.attributes
    return "hidden" in attributes or bool(HIDING.search(attributes.get("style") or ""))


def _counts(node: LexborNode) -> bool:
    return node.is_element_node or (node.is_text_node and not node.is_empty_text_node)
