"""Which of a page's links and menus lead to editions for other regions or languages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from urllib.parse import urlencode

from babel import Locale
from selectolax.lexbor import LexborNode

from knowledge.acquire.site.leads.anchors import Anchor
from knowledge.acquire.site.leads.locales import LANGUAGES, edition_of_tag, marks_of
from knowledge.acquire.site.leads.supplements import VAGUE, page_key
from knowledge.document.layout import tidy
from knowledge.document.names import (
    ARTICLE,
    CHILDREN,
    HEALTH,
    OTHER_AUDIENCE,
    OUTDATED,
    PRIVACY,
    TERMS,
    TOOL,
    path_words,
)
from knowledge.document.page import Page
from knowledge.document.sentences import Sentence
from knowledge.document.text import markup_of
from knowledge.editions import UNMARKED, Edition, Offer
from knowledge.regions import regions_in
from knowledge.sites import absolute_url, brand, same_author, same_owner, site_of, without_fragment

MOST_OFFERS = 250
LONGEST_LABEL = 200  # characters, also of the words beside a link
MOST_LANGUAGES = 4  # of one country
OPENING = 12  # sentences
EVERYONE_ELSE = re.compile(
    r"(?i)rest of (the )?world|\b(outside|elsewhere|international|global|worldwide)\b|\bnon-"
    r"|\b(every|any)(one|where|body) else|\bother (countr|region|location|user)"
)
PART = re.compile(
    r"(?i)supplement|addend|additional|specific|\bstate\b|cookie|transfer|shield|framework"
)
SUPPLEMENTS = re.compile(
    r"(?i)\bthis\b[^.]{0,80}\b(supplements|forms part of|is (an? |in )add(ition|endum))\b"
    r"[^.]{0,80}\b(policy|notice|statement)"
)
INVITATION = re.compile(
    r"(?i)\b(select|choose|pick|wählen|choisi\w+)\b.{0,40}"
    r"\b(countr|region|location|where you|market|land\b|pays\b)"
)
OPENS = re.compile(rf"(?i)^(view|read|open|download|pdf)\b|{VAGUE.pattern}")
MAY_BE_MARKED = re.compile(r"(?i)(^|[/=._-])([a-z]{2}|usa|eea|europe|canada|australia)($|[/&._-])")
SCRIPTED_FOLDER = re.compile(
    r"""location(?:\.href)?\s*=\s*['"]([^'"]+)['"]\s*\+\s*this\.value(?:\s*\+\s*['"]([^'"]*))?"""
)
SCRIPTED_ADDRESS = re.compile(r"""location(?:\.href\s*=|\s*=|\.\w+\()\s*['"]([^'"]+)""")


def listed_offers(page: Page, anchors: Iterable[Anchor], *, is_home: bool = False) -> list[Offer]:
    """Return the editions in a list of countries or languages, or nothing if there is no list."""
    offers = _merged(_labelled(page, anchors), is_home=is_home)
    return offers if len(offers) > 1 else []


def alternatives(page: Page, anchors: Iterable[Anchor], *, is_home: bool = False) -> list[Offer]:
    """Return the editions of this very page, with its own if the site says which that is.

    They are declared by hreflang, or linked at an address that differs only by region or language.
    Any other link that names a country may be to a supplement, or to a holiday there.
    """
    own = marks_of(page.url)
    parallel = [
        offer
        for offer in _labelled(page, anchors)
        if marks_of(offer.url).stem == own.stem
        and (is_home or own.edition.regions or not _lies_under(page.url, offer.url))
    ]
    itself = [Offer(own.edition, page.url)] if own.edition != UNMARKED else []
    declared = _merged(_declared(page), is_home=is_home)
    offers = _merged([*declared, *parallel, *itself], is_home=is_home, first_wins=True)
    return offers if any(page_key(x.url) != page_key(page.url) for x in offers) else []


def asks_for_a_country(sentences: Sequence[Sentence]) -> bool:
    return any(INVITATION.search(sentence.text) for sentence in sentences[:OPENING])


def is_only_a_part(name: str, sentences: Sequence[Sentence]) -> bool:
    """Return whether a region's notice says that it adds to another policy."""
    named = re.search(r"(?i)supplement|addend", name)
    return bool(named) or any(SUPPLEMENTS.search(x.text) for x in sentences[:OPENING])


def _declared(page: Page) -> Iterator[Offer]:
    for node in markup_of(page).css("link[href][hreflang]")[:MOST_OFFERS]:
        edition = edition_of_tag(node.attributes["hreflang"] or "")
        url = absolute_url(page.url, node.attributes["href"] or "")
        if url and edition != UNMARKED and _is_the_sites(page.url, url):
            yield Offer(edition, without_fragment(url))


def _labelled(page: Page, anchors: Iterable[Anchor]) -> Iterator[Offer]:
    stem = marks_of(page.url).stem
    for anchor in [*anchors, *_menu_entries(page)]:
        href = anchor.href if anchor.href not in ("", "#") else _scripted_address(anchor.node)
        label = anchor.label[:LONGEST_LABEL]
        if not href or href.startswith("#"):
            continue
        named = _edition_named(label)
        on_privacy = bool(PRIVACY.search(f"{label} {href}"))
        if (named or on_privacy or OPENS.search(label)) and not (named and named.regions):
            named = _edition_beside(anchor, named)
        if not (named or MAY_BE_MARKED.search(href)):
            continue
        url = absolute_url(anchor.base, href)
        if not url or not _is_the_sites(page.url, url) or _is_another_document(label, url):
            continue
        marks = marks_of(url)
        tagged = edition_of_tag(anchor.node.attributes.get("hreflang") or "")
        clues = [named or UNMARKED, tagged, marks.edition]
        edition = Edition.of(
            next((clue.regions for clue in clues if clue.regions), ()),
            next((clue.language for clue in clues if clue.language), ""),
        )
        if EVERYONE_ELSE.search(label):
            edition = replace(edition, regions=())
        if named or (edition != UNMARKED and (on_privacy or marks.stem == stem)):
            yield Offer(edition, without_fragment(url))


def _menu_entries(page: Page) -> Iterator[Anchor]:
    """Yield what a picker has in place of links: options, a map's areas and scripted elements."""
    nodes = markup_of(page).css("option[value], area[href], [data-href], [data-url], [onclick]")
    for node in nodes[: 2 * MOST_OFFERS]:
        if node.tag not in ("a", "button"):
            label = tidy(node.text(separator=" ")).strip() or node.attributes.get("alt") or ""
            href = _option_address(node) if node.tag == "option" else node.attributes.get("href")
            yield Anchor(label, href or "", page.url, node)


def _option_address(option: LexborNode) -> str:
    """Return the address that an option holds, or that its form would send a browser to."""
    value = option.attributes["value"] or ""
    if "/" in value or "?" in value:
        return value
    name, node = "", option.parent
    while node and node.tag != "form":
        if node.tag == "select":
            name = node.attributes.get("name") or ""
            if folder := SCRIPTED_FOLDER.search(node.attributes.get("onchange") or ""):
                return f"{folder[1]}{value}{folder[2] or ''}"
        node = node.parent
    if not (node and name and value) or (node.attributes.get("method") or "").lower() == "post":
        return ""
    return f"{node.attributes.get('action') or ''}?{urlencode({name: value})}"


def _scripted_address(node: LexborNode) -> str:
    attributes = node.attributes
    scripted = SCRIPTED_ADDRESS.search(attributes.get("onclick") or "")
    return attributes.get("data-href") or attributes.get("data-url") or (scripted or ("", ""))[1]


def _edition_named(text: str) -> Edition | None:
    """Return the edition that a link's words name, or None. A US state's notice is a supplement."""
    regions = regions_in(text)
    words = re.findall(r"\w+", text.casefold())
    language = next((_language_names()[x] for x in words if x in _language_names()), "")
    if any(region.state for region in regions):
        return None
    if EVERYONE_ELSE.search(text):
        return Edition((), language)
    return Edition.of(regions, language) if regions or language else None


def _edition_beside(anchor: Anchor, own: Edition | None) -> Edition | None:
    """Return the edition of a link such as "Privacy policy" from its row or the heading above."""
    if not (own or OPENS.search(anchor.label) or PRIVACY.search(anchor.label)):
        return None
    node = anchor.node
    links = (
        len(node.parent.css("a")) if own and node.parent and _lists_languages(node.parent) else 1
    )
    while node.parent and len(node.parent.css("a")) == links and node.parent.tag != "body":
        node = node.parent
    heading = node.prev
    while heading and not heading.text().strip():
        heading = heading.prev
    texts = [node.text(separator=" ")]
    if heading and re.fullmatch(r"h\d|dt|th|td|strong|b", heading.tag or ""):
        texts.append(heading.text(separator=" "))
    for text in texts:
        if len(text) < LONGEST_LABEL and "©" not in text and (named := _edition_named(text)):
            return replace(named, language=own.language) if own else named
    return own


def _lists_languages(node: LexborNode) -> bool:
    """Return whether a row offers a few languages, as "Canada: English, Français" does."""
    links = node.css("a")
    return len(links) <= MOST_LANGUAGES and all(
        link.text(strip=True).casefold() in _language_names() for link in links
    )


@cache
def _language_names() -> dict[str, str]:
    """Return each language's code by its name in English and in itself."""
    return {
        Locale(naming).languages[code].casefold(): code
        for code in LANGUAGES
        for naming in ("en", code)
    }


def _is_the_sites(url: str, other: str) -> bool:
    """Return whether `other` is by the same author, or is the same name in another country."""
    if same_owner(url, other):
        return same_author(url, other)
    name = brand(site_of(url) or "")
    return name == brand(site_of(other) or "") and not name.replace(".", "").isdigit()


def _is_another_document(label: str, url: str) -> bool:
    name = f"{label} {path_words(url)}"
    others = (PART, TOOL, CHILDREN, HEALTH, OTHER_AUDIENCE, OUTDATED)
    if PRIVACY.search(name):
        return any(pattern.search(name) for pattern in others)
    return bool(ARTICLE.search(url) or TERMS.search(name) or PART.search(name))


def _lies_under(url: str, other: str) -> bool:
    return other.startswith((f"{url.rstrip('/')}/", f"{url}-"))


def _merged(offers: Iterable[Offer], *, is_home: bool, first_wins: bool = False) -> list[Offer]:
    """Return one offer for each address and for each edition. An address may serve many regions."""
    by_page: dict[str, list[Offer]] = {}
    for offer in offers:
        by_page.setdefault(page_key(offer.url), []).append(offer)
    by_edition: dict[Edition, Offer] = {}
    for first, *others in by_page.values():
        alike = [first] if first_wins else [first, *others]
        regions = (region for offer in alike for region in offer.edition.regions)
        edition = Edition.of(regions, first.edition.language)
        by_edition.setdefault(edition, Offer(edition, first.url, is_home))
    return list(by_edition.values())[:MOST_OFFERS]
