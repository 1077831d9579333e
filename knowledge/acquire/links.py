"""Which of a page's links may lead to its site's privacy policy, or to a supplement of it."""

import re
from collections.abc import Iterable

import httpx
from selectolax.lexbor import LexborHTMLParser, LexborNode

from knowledge.acquire.page import Page
from knowledge.acquire.sites import brand, registered_domain, site_of
from knowledge.document.formats import decode
from knowledge.document.layout import tidy
from knowledge.document.sentences import Sentence

PRIVACY = re.compile(r"(?i)privac|data[ _-]?(protection|policy)|datenschutz|confidentialit")
POLICY = re.compile(
    r"(?i)(privacy|data protection|data)( (&|and) cookies?)? (policy|notice|statement)"
)
OTHER_AUDIENCE = re.compile(r"(?i)applicant|candidate|career|recruit|employee|staff|\bjobs?\b")
SIDE_PAGE = re.compile(r"(?i)choices|settings|preferences|request|do not sell|health|child|kids")
US_STATE = re.compile(
    r"(?i:california|\bccpa\b|\bcpra\b"
    r"|\bstates?[ -](specific|privacy|law|supplement|resident|notice))"
    r"|\b(US|U\.S\.|CA) (?i:privacy|resident|supplement|addendum|state)"
)
CREDITS_ANOTHER = re.compile(r"(?i)captcha|(protected|powered|secured) by")
LONGEST_LABEL = 80


def resolve(base: str, href: str) -> str | None:
    """The whole address of a link on the page at `base`, if it is a web address."""
    try:
        url = httpx.URL(base).join(href)
    except (httpx.InvalidURL, UnicodeError, ValueError):
        return None
    return str(url) if url.scheme in ("http", "https") and site_of(str(url)) else None


def same_owner(first: str, second: str) -> bool:
    return registered_domain(site_of(first) or "") == registered_domain(site_of(second) or "")


def policy_links(page: Page) -> list[str]:
    """Addresses on `page` that may be the policy, likeliest first."""
    html = LexborHTMLParser(decode(page.content, page.charset))
    declared = html.css_first("base[href]")
    base = (declared and resolve(page.url, declared.attributes["href"] or "")) or page.url
    scores: dict[str, int] = {}
    for node in reversed(html.css("a[href]")):  # among equals, the footer's link wins
        label = tidy(node.text(separator=" ")).strip() or node.attributes.get("aria-label") or ""
        href = (node.attributes["href"] or "").strip()
        if not PRIVACY.search(f"{label} {href}") or not (url := resolve(base, href)):
            continue
        url, own = url.partition("#")[0], same_owner(url, page.url)
        if url == page.url or OTHER_AUDIENCE.search(f"{label} {httpx.URL(url).path}"):
            continue
        if own or _is_own_policy_elsewhere(node, label, url):
            scores[url] = max(_score(label, url) + own, scores.get(url, -100))
    return sorted(scores, key=lambda url: -scores[url])


def _score(label: str, url: str) -> int:
    named = bool(POLICY.search(label)) or label.casefold() == "privacy"
    return (
        4 * named
        + 2 * bool(PRIVACY.search(label))
        + bool(PRIVACY.search(httpx.URL(url).path))
        - 5 * bool(SIDE_PAGE.search(label) or US_STATE.search(label))
        - 4 * (len(label.split()) > 6)
    )


def _is_own_policy_elsewhere(node: LexborNode, label: str, url: str) -> bool:
    """A parent company's policy is linked as the site's own. A supplier's comes with its name."""
    around = tidy(node.parent.text(separator=" ")) if node.parent else label
    owner = re.escape(brand(site_of(url) or ""))
    attributed = re.search(rf"(?i)\b{owner}(['’]s)? +(terms( of \w+)? (and|&) )?privacy", around)
    credited = len(around) < 300 and CREDITS_ANOTHER.search(around)
    return _score(label, url) >= 6 and not attributed and not credited


def supplement_links(url: str, sentences: Iterable[Sentence]) -> list[str]:
    """The site's own notices for US states, where a sale that the main policy omits is admitted."""
    found = (
        target.partition("#")[0]
        for sentence in sentences
        for label, href in sentence.links
        if US_STATE.search(label if len(label.split()) > 2 else f"{sentence.text[:300]} {href}")
        and len(label) <= LONGEST_LABEL
        and not OTHER_AUDIENCE.search(label)
        and not re.search(r"(?i)form\b|request|portal|metrics|report", f"{label} {href}")
        and (target := resolve(url, href))
        and PRIVACY.search(f"{label} {href}")
        and same_owner(target, url)
    )
    return [target for target in dict.fromkeys(found) if target != url]
