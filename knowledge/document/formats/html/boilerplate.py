"""Drop what surrounds a policy in its page: menus, banners, and the site's other documents.

A lost admission would become a false "does not sell", so whatever is in doubt stays. That
includes hidden elements, since a collapsed panel is hidden too.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborNode

from knowledge.languages.pack import POLICY_LANGUAGES, page_pattern, table

NOT_TEXT = (
    "script, style, template, noscript, noframes, noembed, svg, iframe, object, video, audio, "
    "canvas, select, textarea"
)
MENUS = (
    "nav, [role=navigation], [role=contentinfo], "
    "footer:not(main footer, article footer, section > h1 ~ footer)"
)
BUTTONS = "button, a, [role=button], input[type=button], input[type=submit]"
CONTAINERS = frozenset({"article", "aside", "div", "footer", "form", "header", "main", "section"})
SITE_DESIGN = re.compile(r"(?i)header|footer|menu|nav|side-?bar|aside|banner|newsletter")
POPUP = re.compile(r"(?i)cookie|consent|gdpr|dialog|modal|popup")
CONSENT = page_pattern("consent_button")
POLICY_WORDS = frozenset(
    word for code in POLICY_LANGUAGES for word in table(code, "page")["policy_words"].split()
)
ON_SELLING = page_pattern("on_selling")
WE_SELL = page_pattern("we_sell")
OWN_POLICY = page_pattern("own_policy")
OTHER_DOCUMENT = page_pattern("other_document")
ON_PRIVACY = page_pattern("on_privacy")
SENTENCE = re.compile(r"(?: [^\s.]+){4}\.(?!\S)")
FEWEST_WORDS = 25  # of policy words; a page with fewer may be a list of chapters, and stays whole
CORE_SHARE = 0.8
LONGEST_BANNER = 15_000
SHORTEST_DOCUMENT = 3000
MOST_BUTTONS = 50
MOST_PANEL_LINKS = 4
DEEPEST = 30


def prune(body: LexborNode) -> None:
    """Remove scripts, menus, cookie banners and the site's other documents from `body`."""
    for node in reversed(body.css(NOT_TEXT)):  # inner ones first
        node.decompose()
    weights = _weights(body)
    whole = weights[body.mem_id]
    for node in reversed(body.css(MENUS)):
        is_unclosed = weights[node.mem_id] > max(FEWEST_WORDS, whole / 2)
        if not (is_unclosed or _is_a_panel(node, weights[node.mem_id]) or _is_a_row_of_tabs(node)):
            node.decompose()
    banners = _banners(body)
    # A banner is sometimes the only place where a site admits a sale, but alone it is no policy.
    has_policy = whole - sum(weights[banner.mem_id] for banner in banners) >= FEWEST_WORDS
    for banner in banners:
        if not (has_policy and ON_SELLING.search(banner.text(separator="|"))):
            banner.decompose()
    if has_policy:
        _drop_surroundings(body, _weights(body))


def other_documents(parts: Sequence[tuple[str, str]]) -> list[int]:
    """Return the indexes of the parts, given as (name, text), that are terms beside a policy."""
    long_names = {n: name for n, (name, text) in enumerate(parts) if len(text) >= SHORTEST_DOCUMENT}
    if not any(
        OWN_POLICY.search(name) and not OTHER_DOCUMENT.search(name) for name in long_names.values()
    ):
        return []
    others = (
        n
        for n, name in long_names.items()
        if OTHER_DOCUMENT.search(name) and not ON_PRIVACY.search(name)
    )
    return [number for number in others if not WE_SELL.search(parts[number][1])]


def _is_a_row_of_tabs(menu: LexborNode) -> bool:
    """Return whether a `nav` only opens parts of this page, which its labels then help to find."""
    leads_away = menu.css_first("a[href]:not([href^='#']), [aria-haspopup], [aria-expanded]")
    return menu.tag == "nav" and not leads_away and len(menu.css("button, [role=tab]")) > 1


def _is_a_panel(menu: LexborNode, weight: int) -> bool:
    """Return whether a `nav` holds a policy's sentences, as Webflow's accordions do."""
    if menu.tag != "nav" or not weight or len(menu.css("a")) > MOST_PANEL_LINKS:
        return False
    text = " ".join(menu.text(separator=" ").split())
    linked = sum(len(link.text(strip=True)) for link in menu.css("a"))
    return 3 * linked < len(text) and bool(SENTENCE.search(text))


def _banners(body: LexborNode) -> list[LexborNode]:
    """Return the outermost cookie banners: elements named as one, with a button to answer it."""
    banners = {}
    for button in list(filter(_is_consent_button, body.css(BUTTONS)))[-MOST_BUTTONS:]:
        if banner := _banner_around(button):
            banners[banner.mem_id] = banner
    return [
        banner
        for banner in banners.values()
        if not any(parent.mem_id in banners for parent in _ancestors(banner))
    ]


def _is_consent_button(button: LexborNode) -> bool:
    label = (button.text() or button.attributes.get("value") or "").strip()
    return len(label) < 40 and bool(CONSENT.match(label))


def _banner_around(button: LexborNode) -> LexborNode | None:
    banner = None
    for node in _ancestors(button):
        if node.tag in ("main", "article") and banner and "dialog" not in _tag_and_labels(banner):
            return None  # a policy's own section on cookies may have such a button
        if POPUP.search(_tag_and_labels(node)) and not node.css_first("main, article, h1 ~ h2"):
            banner = node if len(node.text(strip=True)) < LONGEST_BANNER else banner
    return banner


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    for _ in range(DEEPEST):
        if node.parent is None or node.parent.tag == "body":
            return
        yield (node := node.parent)


def _drop_surroundings(node: LexborNode, weights: Counter[int]) -> None:
    """Descend into the element with most of the policy, and remove the site's design around it.

    This is Tang's Algorithm 1, except that a sibling with some of the policy stays.
    """
    for _ in range(DEEPEST):
        children = [child for child in node.iter() if child.is_element_node]
        core = max(children, key=lambda child: weights[child.mem_id], default=None)
        if core is None or weights[core.mem_id] < CORE_SHARE * weights[node.mem_id]:
            break
        if core.tag not in CONTAINERS and "-" not in (core.tag or ""):
            return
        for child in children:
            if child is not core and not weights[child.mem_id] and _is_site_design(child):
                child.decompose()
        node = core
    parts = [child for child in node.iter() if child.tag in CONTAINERS]
    for number in other_documents(
        [(_title(part), part.text(separator=" ", strip=True)) for part in parts]
    ):
        parts[number].decompose()


def _is_site_design(node: LexborNode) -> bool:
    """Return whether this neighbour of the policy's text belongs to the site's design."""
    if node.tag not in CONTAINERS:
        return False
    links = [link.text() for link in node.css("a[href]")]
    if SITE_DESIGN.search(_tag_and_labels(node)):
        return True
    if 3 * sum(bool(_weight(text)) for text in links) > len(links):
        return False  # its chapters or supplements
    return len(links) > 1 or bool(node.css_first("input, button"))


def _weights(body: LexborNode) -> Counter[int]:
    """Count, for each node by its `mem_id`, the POLICY_WORDS that it has outside links."""
    weights: Counter[int] = Counter()
    for node in reversed(list(body.traverse(include_text=True))):
        if node.is_text_node:
            weights[node.mem_id] = _weight(node.text_content or "")
        if node.parent and not (node.tag == "a" and "href" in node.attributes):
            weights[node.parent.mem_id] += weights[node.mem_id]
    return weights


def _weight(text: str) -> int:
    return sum(word in POLICY_WORDS for word in re.findall("[a-zà-ÿ]+", text.lower()))


def _tag_and_labels(node: LexborNode) -> str:
    attributes = node.attributes
    return " ".join(filter(None, [node.tag, *map(attributes.get, ("id", "class", "role"))]))


def _title(node: LexborNode) -> str:
    texts = (
        child.text_content or "" for child in node.traverse(include_text=True) if child.is_text_node
    )
    first = next(filter(None, map(str.strip, texts)), "")
    return first if len(first) < 60 else ""
