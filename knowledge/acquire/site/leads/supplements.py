"""Which links lead to a policy's notices for US states, on sharing, on cookies and for children."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from knowledge.acquire.site.leads.anchors import Anchor
from knowledge.document.names import (
    ARTICLE,
    CHILDREN,
    COOKIES,
    OTHER_AUDIENCE,
    OUTDATED,
    PRIVACY,
    TOOL,
    US_STATE,
    path_words,
)
from knowledge.document.sentences import Sentence
from knowledge.languages.pack import page_pattern
from knowledge.sites import absolute_url, same_author, site_of, without_fragment

SHARING = page_pattern("sharing_notice")
# The most wanted first: US notices admit what others omit.
SUPPLEMENT_KINDS = (US_STATE, SHARING, COOKIES, CHILDREN)
DOCUMENT = page_pattern("notice")
FURTHER = page_pattern("further_notice")
# Footers also name states for supply chains and product warnings.
IN_FOOTER = re.compile(r"(?i)cookie|\bc(cpa|pra)\b|collection")
VAGUE = page_pattern("vague")
LONGEST_LABEL = 120


def supplement_links(
    url: str, sentences: Iterable[Sentence], kind: re.Pattern[str] = US_STATE
) -> list[str]:
    """Return the addresses of the author's own notices of one kind that the text links to."""
    links = (
        (label, absolute_url(url, href), sentence.in_context[:400])
        for sentence in sentences
        for label, href in sentence.links
        if not href.startswith("#")
    )
    return _of_kind(kind, url, links)


def footer_supplements(url: str, anchors: Iterable[Anchor], kind: re.Pattern[str]) -> list[str]:
    """Return the notices of one kind in a footer: many sites link them there and nowhere else."""
    named = (
        anchor for anchor in anchors if kind.search(anchor.label) and len(anchor.label.split()) <= 7
    )
    links = (
        (anchor.label, anchor.url, "")
        for anchor in named
        if any(x.search(f"{anchor.label} {anchor.href}") for x in (PRIVACY, IN_FOOTER))
    )
    return _of_kind(kind, url, links)


def page_key(url: str) -> str:
    """Return a key that is equal for two spellings of one page's address."""
    path, _, query = without_fragment(url).split("/", 3)[-1].partition("?")
    return f"{site_of(url)}/{path.strip('/').casefold()}?{query}"


def _of_kind(
    kind: re.Pattern[str], url: str, links: Iterable[tuple[str, str | None, str]]
) -> list[str]:
    """Return the addresses that lead to notices of `kind`, among (label, address, sentence)."""
    by_key: dict[str, str] = {}
    for label, target, sentence in links:
        if not target or len(label) > LONGEST_LABEL or ARTICLE.search(target):
            continue
        name = f"{label} {path_words(target)}"
        if any(pattern.search(name) for pattern in (TOOL, OTHER_AUDIENCE, OUTDATED)):
            continue
        if kind.search(name):
            wanted = kind is not CHILDREN or bool(DOCUMENT.search(name))
        else:  # "California residents can read more here"
            unnamed = VAGUE.search(label) or FURTHER.search(label)
            about = kind is US_STATE and kind.search(sentence)
            wanted = bool(unnamed and about and DOCUMENT.search(f"{name} {sentence}"))
        is_portal = not urlsplit(target).path.strip("/")
        if wanted and not is_portal and same_author(url, target):
            target = target.rstrip(".")  # a full stop that an editor took into the link
            by_key.setdefault(page_key(target), without_fragment(target))
    by_key.pop(page_key(url), None)
    return list(by_key.values())
