"""Find where a page shows part of its policy from elsewhere: a frame, a script or a picture.

A video, a captcha, a form or a cookie banner is no part of the policy.
"""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.document.formats.html.nodes import (
    HEADINGS,
    after,
    attribute,
    before,
    is_hidden,
    text_in,
    with_wrappers,
    words_in,
)
from knowledge.document.unread import PartKind, UnreadPart

# These are matched against attributes and addresses, as lower-case words.
NOTICE = re.compile(r"notice\b|polic(?:y|ies)|privacy|\bccpa|\bcpra|california|termly|iubenda")
TOOL = re.compile(
    r"cookie|consent|banner|captcha|turnstile|\bcmp\b|blocker|video|youtube|vimeo|player|wistia"
    r"|\bmaps?\b|chat|form(?:s|ular)?\b|newsletter|subscri|sign ?up|opt ?out|request|dsar|choices"
    r"|preference|\bads?\b|adsby|doubleclick|analytics|\bgtm\b|tag ?manager|pixel|social|comment"
    r"|disqus|badge|seal\b|trustpilot|survey|feedback|icon|logo|search|\btoc\b|anchor|spacer"
)
ON_DATA = re.compile(
    r"(?i)notice|\bdata\b|information|shar(?:e|ing)|disclos|sell|sale|sold|resident"
    r"|california|\bstates?\b|rights|collect|third.part|advertis|recipients|partners"
)
POPUP = re.compile(r"\b(?:modal|portal|overlay|toast|popup|dialog|announcer)")
ANNOUNCES = re.compile(
    r"(?i)\b(?:policy|notice|statement)\b[^.]{0,40}\bbelow\b"
    r"|\b(?:following|full) (?:\w+ )?(?:policy|notice)"
)
LOADING = re.compile(r"(?i)(?:loading|please wait)\b[^.!]{0,50}[.…!]*")
ADDRESS_ATTRIBUTE = re.compile(r"(?:^|-)(?:src|url|get|include|load|remote)\b")
FETCHES = re.compile(r"fetch\(|\.load\(|\.ajax\(|\.get(?:JSON)?\(|XMLHttpRequest|document\.write")
BUILDERS_FRAME = re.compile(r"html comp|embedded content|custom embed")  # holds the site's own HTML
FRAMES = "iframe, frame, embed, object, a[class*=body-embed]"
NEVER_TEXT = ("script", "style", "noframes", "link", "br", "hr")
NAMING = ("id", "class", "name", "title", "aria-label")
SMALLEST = 40  # pixels; a smaller frame or picture holds no text
SHORT_PAGE = 2500  # characters; such a page may be only the introduction to an embedded policy
LONGEST_LOADER = 2000  # characters of an inline script
MOST_CANDIDATES = 1000

Embed = tuple[LexborNode, UnreadPart]


def embeds_in(page: LexborHTMLParser, body: LexborNode) -> list[Embed]:
    """Return each embedded part, with the element that holds it."""
    found = [*_frames(body), *_placeholders(page, body), *_pictures(body)]
    if not found:
        found = list(_after_an_introduction(page, body))
    return [(node.parent, part) for node, part in found if node.parent]


def _frames(body: LexborNode) -> Iterator[Embed]:
    for frame in body.css(FRAMES)[:MOST_CANDIDATES]:
        key = _address_attribute(frame) or ("data" if frame.tag == "object" else "href")
        url, name = attribute(frame, key), words_in(frame, "id", "name", "title", key)
        if not url or url.startswith(("about:", "javascript:")) or _is_tiny(frame):
            continue
        is_tool = TOOL.search(name.replace("cookie polic", "polic"))
        is_named = NOTICE.search(name) or "pdf" in name.split()
        plays = re.search("autoplay|encrypted-media", attribute(frame, "allow"))
        is_own = not re.match(r"\w*:?//", url) or BUILDERS_FRAME.search(name)
        is_placed = _is_among_text(frame) or (is_own and _follows_a_block_of_text(frame))
        is_in_text = not plays and not is_hidden(frame) and is_placed
        is_titled = re.search(r"(?i)notice|policy|statement", attribute(frame, "title"))
        if (is_named or is_in_text) and (not is_tool or (is_titled and _is_among_text(frame))):
            yield frame, UnreadPart(PartKind.FRAME, url)


def _placeholders(page: LexborHTMLParser, body: LexborNode) -> Iterator[Embed]:
    """Yield the empty elements that a script fills with text, and scripts that write their own."""
    scripts = page.css("script:not([type*=json])")
    if not scripts:
        return
    texts = (script.text() for script in scripts)
    loaders = " ".join(x for x in texts if len(x) <= LONGEST_LOADER and FETCHES.search(x))
    is_short = _is_short(body)
    has_vendor = is_short and any(_names_a_notice(words_in(x, "src")) for x in scripts)
    for node in islice(filter(_is_placeholder, body.traverse()), MOST_CANDIDATES):
        key, script = _address_attribute(node), _script_beside(node)
        name = f"{node.tag} {words_in(node, *NAMING, key)}"
        if TOOL.search(f"{name} {words_in(script, 'src') if script else ''}") or _is_tiny(node):
            continue
        if POPUP.search(name):
            continue
        is_scripted = bool(key or script or (node.id and node.id in loaders))
        is_loading = node.tag != "script" and bool(node.text(strip=True))
        if node.tag == "script":
            is_part = bool(NOTICE.search(name)) and _is_among_text(node)
        elif NOTICE.search(name):
            is_part = is_scripted or is_loading or has_vendor
        else:
            is_part = _is_among_text(node) and (is_loading or (is_scripted and is_short))
        if is_part or ((is_scripted or node.id or "-" in str(node.tag)) and _fills_a_section(node)):
            yield node, UnreadPart(PartKind.SCRIPT)


def _pictures(body: LexborNode) -> Iterator[Embed]:
    for picture in body.css("img, canvas")[:MOST_CANDIDATES]:
        name = words_in(picture, *NAMING, "src", "alt")
        if not TOOL.search(name) and not _is_tiny(picture) and _fills_a_section(picture):
            yield picture, UnreadPart(PartKind.PICTURE)


def _after_an_introduction(page: LexborHTMLParser, body: LexborNode) -> Iterator[Embed]:
    """Yield what stands where the policy should, on a page that only introduces it."""
    paragraphs = [node for node in body.css("p") if len(node.text().split()) > 8]
    if not paragraphs or not _is_short(body) or len(body.css("h2, h3, h4")) > 2:
        return
    announces = any(ANNOUNCES.search(paragraph.text()) for paragraph in paragraphs)
    has_scripts = page.css_first("script:not([type*=json])") is not None
    for paragraph in paragraphs:
        for node in islice(after(with_wrappers(paragraph)), 1):
            if node.is_text_node or node.tag in ("br", "hr") or _is_tiny(node) or _shown_text(node):
                continue
            name = f"{node.tag} {words_in(node, *NAMING, 'src', 'alt')}"
            if not (announces or _names_a_notice(name)) or node.css_first("iframe, input, video"):
                continue
            if node.css_first("img"):
                yield node, UnreadPart(PartKind.PICTURE)
            elif has_scripts and node.attributes:
                yield node, UnreadPart(PartKind.SCRIPT)


def _is_short(body: LexborNode) -> bool:
    return sum(len(node.text()) for node in body.css("p")) < SHORT_PAGE


def _shown_text(node: LexborNode) -> bool:
    texts = (x for x in node.traverse(include_text=True) if x.is_text_node and x.text(strip=True))
    return any(x.parent and x.parent.tag not in NEVER_TEXT for x in texts)


def _names_a_notice(name: str) -> bool:
    return bool(NOTICE.search(name)) and not TOOL.search(name)


def _address_attribute(node: LexborNode) -> str:
    """Return the attribute with the address that an element loads. A lazy one's comes first."""
    names = [name for name in node.attributes if ADDRESS_ATTRIBUTE.search(name)]
    usable = [name for name in names if re.search(r"[/.]", attribute(node, name))]
    return max(usable, key=len, default="") or ("src" if "src" in names else "")


def _is_placeholder(node: LexborNode) -> bool:
    tag = node.tag or ""
    if tag == "script":
        return "src" in node.attributes
    if not node.is_element_node or (tag not in ("div", "section", "article") and "-" not in tag):
        return False
    if not node.attributes or len(list(islice(node.traverse(), 7))) > 6:
        return False
    text = text_in(node)
    is_blank = not text or LOADING.fullmatch(text)
    return bool(is_blank) and not node.css_first(f"{FRAMES}, img, input, button, video")


def _script_beside(node: LexborNode) -> LexborNode | None:
    """Return the script that a vendor's snippet puts next to its placeholder."""
    neighbours = (next(after(node), None), next(before(node), None))
    scripts = (x for x in neighbours if x and x.tag == "script")
    return next((x for x in scripts if attribute(x, "src") or FETCHES.search(x.text())), None)


def _is_tiny(node: LexborNode) -> bool:
    sizes = [attribute(node, name).removesuffix("px") for name in ("width", "height")]
    sizes += re.findall(r"(?<![\w-])(?:width|height):\s*(\d+)px", attribute(node, "style"))
    return any(re.fullmatch(r"[0-9]{1,4}", size) and int(size) < SMALLEST for size in sizes)


def _is_among_text(node: LexborNode) -> bool:
    """Return whether a paragraph or a heading comes just before the element."""
    earlier = islice(before(with_wrappers(node)), 3)
    return any(x.tag in ("p", "ul", "ol", "table", "summary") or x.tag in HEADINGS for x in earlier)


def _follows_a_block_of_text(node: LexborNode) -> bool:
    earlier = next(before(with_wrappers(node)), None)
    return bool(earlier and earlier.tag in ("div", "section") and earlier.css_first("p"))


def _fills_a_section(node: LexborNode) -> bool:
    """Return whether the element is all that follows a heading or a lead-in on personal data."""
    outer = with_wrappers(node)
    opening = next((x for x in islice(before(outer), 5) if x.tag not in NEVER_TEXT), None)
    if opening is None:
        return False
    title, level = text_in(opening), HEADINGS.get(opening.tag or "", 0)
    is_lead_in = opening.tag == "p" and re.search(r"(?i):$|\bbelow\b[^.]*\.?$", title)
    if not (level > 1 or is_lead_in) or not ON_DATA.search(title):
        return False
    later = (x for x in islice(after(outer), 5) if x.tag not in NEVER_TEXT and text_in(x))
    if following := next(later, None):
        return HEADINGS.get(following.tag or "", 7) <= (level or 6)
    # A heading may share a wrapper with an ornament, and have its text outside that.
    wrapper = outer.parent
    beyond = next(after(wrapper), None) if wrapper and wrapper.tag == "div" else None
    return beyond is None or beyond.tag in NEVER_TEXT or not text_in(beyond)
