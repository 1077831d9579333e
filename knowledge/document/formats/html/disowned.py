"""Remove words that a page shows but doesn't say: what is struck out, and visitors' comments."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from knowledge.document.formats.html.nodes import (
    HEADINGS,
    HIDING,
    after,
    attribute,
    elements_in,
    text_in,
    with_wrappers,
)
from knowledge.document.formats.html.styles import LINE_THROUGH, Styles

NO_LINE = re.compile(r"(?i)text-decoration(?:-line)?\s*:\s*none")
# For style sheets that we don't have. "hover:line-through" strikes nothing.
STRUCK_CLASS = re.compile(
    r"(?i)(?<!\S)(?:[a-z]+[-_]+){0,2}"
    r"(?:line-?through|strike(?:-?through|-?out)?|struck(?:-?out)?|deleted|deletion|removed"
    r"|mso-?del)(?!\S)"
)
POSTS = r"(?:comments?|reviews?|replies|responses?|testimonials?|discussion|guestbook|forum)"
POSTS_NAME = re.compile(
    rf"(?i)(?<!\S)(?!has|no|with)(?:[a-z]+[-_]+)?{POSTS}"
    r"(?:[-_]*(?:area|list|section|thread|wrap|wrapper|container|item|body|block|\d+))?(?!\S)"
)
COUNTED_POSTS = re.compile(rf"(?i)\d+ (?:\w+ )?(?:{POSTS}|reply|thoughts?)(?: (?:on|to) .*)?")
POSTS_HEADING = re.compile(
    rf"(?i)(?:[\w'’]+ )?{POSTS}(?: ?\(\d+\))?|leave a (?:reply|comment)"
    r"|what (?:\w+ ){1,2}(?:say|are saying)|join the \w+|(?:reader|visitor|community) feedback"
    r"|from our (?:community|customers|readers)|(?:more )?from (?:the|our) blog"
    r"|(?:related|recent|latest) (?:posts|stories|news)"
)
SIGNS_OF_A_POST = (
    "article, time, textarea, cite, blockquote, [class*=avatar], [class*=author], [class*=reply], "
    "[class~=comment], [class*=comment-body], [class*=comment-text], [class~=review], "
    "[class*=rating], [class*=stars], [class*=byline], [class*=username]"
)
BYLINE = re.compile(
    r"\b(?:says|said|wrote|writes):|\bReply\b|\b(?:Posted|Submitted) (?:by|on)\b|[★⭐]"
    r"|\b\d+ (?:minute|hour|day|week|month|year)s? ago\b"
    r"|^\s*[\w.]+, (?:\d\d? \w+|[A-Z]\w+ \d\d?,) 20\d\d\b"
)
MARKED_POSTS = "[itemtype$='/Comment'], [itemtype$='/Review'], [itemtype$='/UserComments']"
MOST_SECTIONS = 500
LONGEST_POST = 600  # characters
MOST_HIDDEN_WORDS = 3
OPENING = 3000  # characters, in which the first post has its byline


def drop_struck_out(body: LexborNode, styles: Styles) -> None:
    """Remove the words that are struck through, since "We <del>do not</del> sell" admits a sale."""
    tagged = body.css("del, s, strike, [role=deletion]")
    named = [node for node in body.css("[class]") if STRUCK_CLASS.search(attribute(node, "class"))]
    struck = [*tagged, *named, *styles.having(LINE_THROUGH)]
    _remove(body, (node for node in struck if not NO_LINE.search(attribute(node, "style"))))


def mark_hidden_words(styles: Styles) -> None:
    """Mark the words that a rule hides, if they are few or are a term's tooltip."""
    for node in styles.having(HIDING):
        if node.tag == "span" and len(node.text().split()) <= MOST_HIDDEN_WORDS:
            node.attrs["hidden"] = ""
        elif node.tag == "span" and _is_inside_a_term(node):
            node.attrs["role"] = "tooltip"


def _is_inside_a_term(node: LexborNode) -> bool:
    term = node.parent
    if term is None or term.tag not in ("span", "a", "button", "abbr", "dfn"):
        return False
    return 0 < len(term.text(deep=False).split()) <= MOST_HIDDEN_WORDS


def drop_comments(body: LexborNode) -> None:
    """Remove what visitors wrote. A policy's own section on comments has no signs of a post."""
    named = [
        node
        for node in body.css("div, section, aside, article, ol, ul, li")
        if POSTS_NAME.search(f"{attribute(node, 'id')} {attribute(node, 'class')}")
    ]
    posts = [
        node for node in named[:MOST_SECTIONS] if _has_posts(list(node.iter(include_text=True)))
    ]
    posts += [*body.css(MARKED_POSTS), *_under_headings(body)]
    posts += filter(_is_a_dated_post, body.css("li, article")[-MOST_SECTIONS:])
    _remove(body, (x for x in posts if x.is_text_node or not x.css_first("h1, main")))


def _under_headings(body: LexborNode) -> Iterator[LexborNode]:
    """Yield the nodes of each section whose heading announces visitors' posts."""
    for heading in islice(body.css("h2, h3, h4, h5, h6"), MOST_SECTIONS):
        title = text_in(heading)
        counted = COUNTED_POSTS.fullmatch(title)
        if counted or POSTS_HEADING.fullmatch(title):
            section = _section_of(heading)
            # "7 Comments" may be a policy's seventh section, which is plain paragraphs.
            is_prose = all(node.tag == "p" for node in section[1:])
            if _has_posts(section) or (counted and not is_prose):
                yield from section


def _section_of(heading: LexborNode) -> list[LexborNode]:
    ends = ", ".join(list(HEADINGS)[: HEADINGS[heading.tag or ""]])
    first = with_wrappers(heading)
    return [first, *takewhile(lambda x: x.is_text_node or not x.css_first(ends), after(first))]


def _has_posts(nodes: list[LexborNode]) -> bool:
    return sum(map(_is_signed, nodes)) > 1 or any(
        BYLINE.search(node.text(separator=" ")[:OPENING])
        or (node.is_element_node and node.css_first(SIGNS_OF_A_POST))
        for node in nodes
    )


def _is_a_dated_post(node: LexborNode) -> bool:
    """Return whether an item is a short text with its writer's picture and its time."""
    has_signs = all(map(node.css_first, ("[class*=avatar]", "time", "p")))
    return has_signs and len(node.text(strip=True)) < LONGEST_POST


def _is_signed(node: LexborNode) -> bool:
    """Return whether an element is a name followed by a text, as each of a run of posts is."""
    parts = elements_in(node) if node.tag in ("div", "article") else []
    is_named = len(parts) > 1 and parts[0].tag in ("b", "strong", "span", "a")
    return is_named and bool(re.fullmatch(r"[\w.@-]+(?: \w\.?)?", text_in(parts[0])))


def _remove(body: LexborNode, nodes: Iterable[LexborNode]) -> None:
    """Remove those of `nodes` that are in `body`, each once and the inner ones first."""
    if doomed := {node.mem_id for node in nodes} - {body.mem_id}:
        for node in reversed(list(body.traverse(include_text=True))):
            if node.mem_id in doomed:
                node.decompose()
