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
    TOOL,
    US_STATE,
    path_words,
)
from knowledge.document.sentences import Sentence
from knowledge.sites import absolute_url, same_author, site_of

SHARING = re.compile(r"(?i)\b(how|who|when|why)\b.{0,15}\bwe (share|sell|disclose)")
KINDS = (
    US_STATE,
    SHARING,
    COOKIES,
    CHILDREN,
)  # most wanted first: US notices admit what others omit
DOCUMENT = re.compile(
    r"(?i)privac|polic|notice|statement|supplement|addend|disclos|rights|resident"
)
# Footers also name states for supply chains and product warnings.
IN_FOOTER = re.compile(r"(?i)privac|cookie|\bc(cpa|pra)\b|collection")
VAGUE = re.compile(r"(?i)\b(here|this (page|link)|(learn|read) more)\b|^\S+/\S+$")
LONGEST_LABEL = 120


def supplement_links(
    url: str, sentences: Iterable[Sentence], kind: re.Pattern[str] = US_STATE
) -> list[str]:
    """The author's own notices of one kind that the text at `url` links to."""
    links = (
        (label, absolute_url(url, href), sentence.in_context[:400])
        for sentence in sentences
        for label, href in sentence.links
        if not href.startswith("#")
    )
    return _of_kind(kind, url, links)


def footer_supplements(url: str, anchors: Iterable[Anchor], kind: re.Pattern[str]) -> list[str]:
    """Many sites link these only beside the policy, and not from it."""
    named = (x for x in anchors if kind.search(x.label) and len(x.label.split()) <= 7)
    links = ((x.label, x.url, "") for x in named if IN_FOOTER.search(f"{x.label} {x.href}"))
    return _of_kind(kind, url, links)


def identity(url: str) -> str:
    """What two spellings of one page's address have in common."""
    path, _, query = url.partition("#")[0].split("/", 3)[-1].partition("?")
    return f"{site_of(url)}/{path.strip('/').casefold()}?{query}"


def _of_kind(
    kind: re.Pattern[str], url: str, links: Iterable[tuple[str, str | None, str]]
) -> list[str]:
    found: dict[str, str] = {}
    for label, target, sentence in links:
        if not target or len(label) > LONGEST_LABEL or ARTICLE.search(target):
            continue
        name = f"{label} {path_words(target)}"
        if any(x.search(name) for x in (TOOL, OTHER_AUDIENCE, OUTDATED)):
            continue
        if kind.search(name):
            wanted = kind is not CHILDREN or bool(DOCUMENT.search(name))
        else:  # "California residents can read more here"
            unnamed = VAGUE.search(label) or re.search(r"(?i)supplement|addendum|additional", label)
            about = kind is US_STATE and kind.search(sentence)
            wanted = bool(unnamed and about and DOCUMENT.search(f"{name} {sentence}"))
        is_portal = not urlsplit(target).path.strip("/")
        if wanted and not is_portal and same_author(url, target):
            target = target.rstrip(".")  # a full stop that an editor took into the link
            found.setdefault(identity(target), target.partition("#")[0])
    found.pop(identity(url), None)
    return list(found.values())
