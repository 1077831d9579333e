"""Drop what surrounds a policy in its page: menus, banners, and the site's other documents.

A lost admission would become a false "does not sell", so whatever is in doubt stays. That
includes hidden elements, since a collapsed panel is hidden too.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborNode

NOT_TEXT = (
    "script, style, template, noscript, noframes, noembed, svg, iframe, object, video, audio, "
    "canvas, select, textarea"
)
MENUS = "nav, [role=navigation], [role=contentinfo], footer:not(main footer, article footer)"
BUTTONS = "button, a, [role=button], input[type=button], input[type=submit]"
CONTAINERS = frozenset({"article", "aside", "div", "footer", "form", "header", "main", "section"})
FRAME = re.compile(r"(?i)header|footer|menu|nav|side-?bar|aside|banner|newsletter")
POPUP = re.compile(r"(?i)cookie|consent|gdpr|dialog|modal|popup")
CONSENT = re.compile(r"(?i)(i )?(accept|agree|allow|reject|decline|deny|save|confirm|got it|ok)\b")
POLICY_WORDS = frozenset({
    "collect", "collected", "cookie", "cookies", "data", "disclose", "effective", "information",
    "modified", "opt", "personal", "policies", "policy", "privacy", "questions", "revised", "sale",
    "sell", "share", "sharing", "sold", "third", "updated",
})  # fmt: skip
ON_SELLING = re.compile(r"(?i)\b(sell|selling|sold|sale)\b[^.|]{20}[^|]*\.")
WE_SELL = re.compile(r"(?i)\bwe\b[^.]{0,80}\b(sell|sold|rent)\b[^.]{0,80}(data|information)")
OWN_POLICY = re.compile(r"(?i)privacy.(policy|notice|statement)")
OTHER_DOCUMENT = re.compile(
    r"(?i)\b(terms|agreement|processing.addendum|(acceptable.use|usage|refund).policy|dmca|eula)\b"
)
ON_PRIVACY = re.compile(r"(?i)privacy|cookie|california|personal|protection|defin|key terms")
FEWEST_WORDS = 25  # of policy words; a page with fewer may be a list of chapters, and stays whole
CORE_SHARE = 0.8
LONGEST_BANNER = 15_000
SHORTEST_DOCUMENT = 3000
MOST_BUTTONS = 50
DEEPEST = 30


def prune(body: LexborNode) -> None:
    for node in reversed(body.css(NOT_TEXT)):  # inner ones first
        node.decompose()
    weights = _weights(body)
    whole = weights[body.mem_id]
    for node in reversed(body.css(MENUS)):
        if weights[node.mem_id] <= max(FEWEST_WORDS, whole / 2):  # else it was left unclosed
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
    """Which parts, given by name and text, are terms or the like that stand beside a policy."""
    long = {n: name for n, (name, text) in enumerate(parts) if len(text) >= SHORTEST_DOCUMENT}
    if not any(OWN_POLICY.search(x) and not OTHER_DOCUMENT.search(x) for x in long.values()):
        return []
    others = (n for n, x in long.items() if OTHER_DOCUMENT.search(x) and not ON_PRIVACY.search(x))
    return [number for number in others if not WE_SELL.search(parts[number][1])]


def _banners(body: LexborNode) -> list[LexborNode]:
    """A banner is named as one, and has a button that answers it."""
    banners = {}
    for button in list(filter(_consents, body.css(BUTTONS)))[-MOST_BUTTONS:]:
        if banner := _banner_around(button):
            banners[banner.mem_id] = banner
    return [x for x in banners.values() if not any(y.mem_id in banners for y in _above(x))]


def _consents(button: LexborNode) -> bool:
    label = (button.text() or button.attributes.get("value") or "").strip()
    return len(label) < 40 and bool(CONSENT.match(label))


def _banner_around(button: LexborNode) -> LexborNode | None:
    found = None
    for node in _above(button):
        if node.tag in ("main", "article") and found and "dialog" not in _names(found):
            return None  # a policy's own section on cookies may have such a button
        if POPUP.search(_names(node)) and not node.css_first("main, article, h1 ~ h2"):
            found = node if len(node.text(strip=True)) < LONGEST_BANNER else found
    return found


def _above(node: LexborNode) -> Iterator[LexborNode]:
    for _ in range(DEEPEST):
        if node.parent is None or node.parent.tag == "body":
            return
        yield (node := node.parent)


def _drop_surroundings(node: LexborNode, weights: Counter[int]) -> None:
    """Follow the element that holds most of the policy down, as Tang's Algorithm 1 does.

    Unlike there, a sibling that has some of the policy stays.
    """
    for _ in range(DEEPEST):
        children = [child for child in node.iter() if child.is_element_node]
        core = max(children, key=lambda child: weights[child.mem_id], default=None)
        if core is None or weights[core.mem_id] < CORE_SHARE * weights[node.mem_id]:
            break
        if core.tag not in CONTAINERS and "-" not in (core.tag or ""):
            return
        for child in children:
            if child is not core and not weights[child.mem_id] and _is_frame(child):
                child.decompose()
        node = core
    parts = [child for child in node.iter() if child.tag in CONTAINERS]
    for number in other_documents([(_title(x), x.text(separator=" ", strip=True)) for x in parts]):
        parts[number].decompose()


def _is_frame(node: LexborNode) -> bool:
    """Whether this neighbour of the policy's text belongs to the site's design."""
    if node.tag not in CONTAINERS:
        return False
    links = [link.text() for link in node.css("a[href]")]
    if FRAME.search(_names(node)):
        return True
    if 3 * sum(bool(_weight(text)) for text in links) > len(links):
        return False  # its chapters or supplements
    return len(links) > 1 or bool(node.css_first("input, button"))


def _weights(body: LexborNode) -> Counter[int]:
    """For each node, by its `mem_id`, how many of a policy's usual words it has outside links."""
    weights: Counter[int] = Counter()
    for node in reversed(list(body.traverse(include_text=True))):
        if node.is_text_node:
            weights[node.mem_id] = _weight(node.text_content or "")
        if node.parent and not (node.tag == "a" and "href" in node.attributes):
            weights[node.parent.mem_id] += weights[node.mem_id]
    return weights


def _weight(text: str) -> int:
    return sum(word in POLICY_WORDS for word in re.findall("[a-z]+", text.lower()))


def _names(node: LexborNode) -> str:
    given = node.attributes
    return " ".join(filter(None, [node.tag, *map(given.get, ("id", "class", "role"))]))


def _title(node: LexborNode) -> str:
    texts = (x.text_content or "" for x in node.traverse(include_text=True) if x.is_text_node)
    first = next(filter(None, map(str.strip, texts)), "")
    return first if len(first) < 60 else ""
