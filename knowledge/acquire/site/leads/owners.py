"""Whose policy is it? A parent company's may be a site's own. A supplier's never is."""

import re
import unicodedata
from collections.abc import Iterable

import httpx

from knowledge.acquire.site.leads.anchors import Anchor
from knowledge.document.layout import tidy
from knowledge.document.names import OTHER_AUDIENCE
from knowledge.document.page import Page
from knowledge.document.sentences import Sentence
from knowledge.document.text import markup_of
from knowledge.sites import brand, same_owner, site_of

SUPPLIER_CREDIT = re.compile(
    r"(?i)captcha|\btheir\b|payments?\b|\b(?:protected|powered|secured|processed|handled) by"
)
COPYRIGHT = re.compile(r"(?i)(?:©|copyright)[\s\d©,.–-]*[^.|\n]{0,60}")
NEARBY = 300  # characters; a longer text around a link is about other things too


class Owner:
    """The names that a site goes by on its home page, to tell its policy from anyone else's."""

    def __init__(self, home: Page) -> None:
        html = markup_of(home)
        title = html.css_first("title")
        pieces = re.split(r"\s[-–—·]\s|[|:,]", title.text() if title else "")
        names = map(_letters, [brand(site_of(home.url) or ""), pieces[0], pieces[-1]])
        self._names = {name for name in names if len(name) > 2 and name not in ("home", "welcome")}
        html.strip_tags(["script", "style"])
        lines = COPYRIGHT.findall(html.text(separator="\n"))
        self._copyright = _letters(" ".join(SUPPLIER_CREDIT.split(line)[0] for line in lines))
        self._url = home.url
        self._has_such_users = OTHER_AUDIENCE.search(" ".join([site_of(home.url) or "", *pieces]))

    def is_for_others(self, name: str) -> bool:
        """Return whether a document of this name is for applicants, staff or suppliers, not users.

        On a job board, applicants are the users.
        """
        also_users = self._has_such_users or re.search(r"(?i)customer|\buser|visitor", name)
        return bool(OTHER_AUDIENCE.search(name)) and not also_users

    def may_claim(self, anchor: Anchor, url: str, qualifier: str) -> bool:
        """Return whether a link to another domain is offered as the site's own policy.

        `qualifier` is what its text adds to "privacy policy", which is often a company's name.
        """
        if self._is_parent(url):
            return True
        if qualifier and not any(name in _letters(qualifier) for name in self._names):
            return False
        around = _text_around(anchor)
        if re.search(r"(?i)\bour (\w+ ){0,5}privacy", around):
            return True
        supplier = brand(site_of(url) or "")
        named = len(supplier) > 3 and supplier in _letters(around)
        return not (named or SUPPLIER_CREDIT.search(around))

    def is_named_in(self, url: str, sentences: Iterable[Sentence]) -> bool:
        """Return whether the policy at `url` is tied to the site by its domain, or by name."""
        if same_owner(url, self._url) or self._is_parent(url):
            return True
        text = _letters(" ".join([httpx.URL(url).path, *(s.text for s in sentences)]))
        return any(name in text for name in self._names)

    def _is_parent(self, url: str) -> bool:
        name = _letters(brand(site_of(url) or ""))
        return len(name) > 2 and (name in self._copyright or name in self._names)


def _text_around(anchor: Anchor) -> str:
    """Return the text and class of the nearest element that says more than the link does."""
    node = anchor.node
    while node.parent and len(tidy(node.text()).strip()) <= len(anchor.label):
        node = node.parent
    text = tidy(node.text(separator=" "))
    if len(text) > NEARBY:
        return ""
    for other in node.css("a"):  # a link to a page on Facebook doesn't make this one Facebook's
        if other.mem_id != anchor.node.mem_id and len(label := tidy(other.text()).strip()) > 3:
            text = text.replace(label, " ", 1) if label not in anchor.label else text
    return f"{tidy(text)} {node.attributes.get('class') or ''}"


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", text).casefold())
