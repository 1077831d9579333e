"""Which of a page's links may lead to its site's privacy policy."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from knowledge.acquire.site.leads.anchors import Anchor, framed_documents, frames_of
from knowledge.acquire.site.leads.owners import Owner
from knowledge.acquire.site.leads.supplements import VAGUE, page_key
from knowledge.document.names import (
    ARTICLE,
    OUTDATED,
    PERSONAL_DATA,
    POLICY,
    PRIVACY,
    TOOL,
    is_supplement,
    path_words,
)
from knowledge.document.text import SHELL_WORDS, PolicyPage
from knowledge.editions import Edition
from knowledge.languages.pack import page_pattern
from knowledge.sites import absolute_url, same_author, same_owner, without_fragment

FULL_TEXT = page_pattern("full_text")
FILES = (".pdf", ".docx", ".odt", ".rtf", ".mhtml", ".mht", ".webarchive")
MOST_WEIGHED = 60  # links on privacy, on one page
LONGEST_NAME = 7  # words; a longer text is a headline
# What is left of a link's text without these says whose policy it is, or for what.
GENERIC = page_pattern("generic")


@dataclass(frozen=True)
class Lead:
    """An address that may be the policy.

    A `plain` lead is labelled as the privacy policy, with no word on whose it is or for what.
    No page links to a `guessed` one, so it may well hit a page that answers every address.
    """

    url: str
    plain: bool = True
    guessed: bool = False
    edition: Edition | None = None  # if it is from a list of countries or languages


def policy_links(anchors: Iterable[Anchor], url: str, owner: Owner) -> list[Lead]:
    """Return the leads among the links of the page at `url`, likeliest first."""
    ranked = []
    on_privacy = [
        anchor
        for anchor in anchors
        if PRIVACY.search(f"{anchor.label} {anchor.href}") or PERSONAL_DATA.search(anchor.label)
    ]
    for place, anchor in enumerate(on_privacy[-MOST_WEIGHED:]):
        label = anchor.label
        target = without_fragment(anchor.url or url)
        if page_key(target) == page_key(url) or _is_another_document(label, target, owner):
            continue
        says_privacy, qualifier = bool(PRIVACY.search(label)), _qualifier(label)
        own = same_owner(target, url)
        if not own and not (says_privacy and owner.may_claim(anchor, target, qualifier)):
            continue
        plain = says_privacy and not qualifier
        says_policy = bool(POLICY.search(label))
        is_name = len(label.split()) <= LONGEST_NAME and not ARTICLE.search(target)
        if plain or says_policy or is_name:
            by_label = "privacy" in label.lower(), says_policy, says_privacy
            # Among equals the last wins, since that is the footer's.
            rank = plain, own, by_label, bool(PRIVACY.search(path_words(target))), place
            ranked.append((rank, Lead(target, plain)))
    best: dict[str, Lead] = {}
    for _, lead in sorted(ranked, key=lambda pair: pair[0], reverse=True):
        best.setdefault(lead.url, lead)
    return list(best.values())


def named_links(anchors: Iterable[Anchor], url: str, name: re.Pattern[str]) -> list[str]:
    """Return the site's own links whose text or path matches `name`, the footer's first."""
    targets = (
        without_fragment(target)
        for anchor in reversed(list(anchors))
        if len(anchor.label.split()) <= LONGEST_NAME
        and name.search(f"{anchor.label} {anchor.href}")
        and (target := anchor.url)
        and (name.search(anchor.label) or name.search(path_words(target)))
        and same_owner(target, url)
        and not ARTICLE.search(target)
    )
    return [target for target in dict.fromkeys(targets) if target != url]


def onward_links(
    page: PolicyPage, anchors: Sequence[Anchor], owner: Owner, *, is_whole: bool
) -> list[Lead]:
    """Return the places where a hub, a summary or a frame says that the policy itself is.

    A page that `is_whole` reads as a policy, as a summary and a "privacy centre" often do.
    """
    url = page.page.url
    text_links = [
        (label, target, sentence.text)
        for sentence in page.sentences
        for label, href in sentence.links
        if (target := without_fragment(absolute_url(url, href) or url)) != url
        and not _is_another_document(label, target, owner)
    ]
    leads = [
        Lead(target)
        for label, target, text in text_links
        if FULL_TEXT.search(text if VAGUE.search(label) or not _qualifier(label) else label)
        and same_author(url, target)
        and not re.search(r"(?i)cookie|terms", f"{label} {path_words(target)}")
    ]
    if not is_whole:  # a notice for applicants may say where customers should go
        leads += [
            Lead(target, plain=False)
            for _, target, text in text_links
            if re.search(r"(?i)\b(customer|user)s?\b.*\b(policy|notice)", text)
            and same_author(url, target)
        ]
    if is_whole and POLICY.search(page.name):
        return leads
    in_body = [
        anchor
        for anchor in anchors
        if PRIVACY.search(f"{anchor.label} {anchor.href}") and anchor.in_body
    ]
    for lead in policy_links(reversed(in_body), url, owner):  # a hub lists its main policy first
        by_author = same_author(url, lead.url)
        if is_whole and not (by_author and lead.plain):
            continue
        if by_author or not same_owner(url, lead.url):  # never a tenant's host's own policy
            leads.append(lead)
    if not is_whole and page.words < SHELL_WORDS:  # a stub: the text is in a frame or a file
        files = [
            target for _, target, _ in text_links if urlsplit(target).path.lower().endswith(FILES)
        ]
        framed = [
            frame
            for frame in framed_documents(page.page)
            if same_author(url, frame) or PRIVACY.search(frame)
        ]
        # One of several frames may be only a menu.
        leads += [*map(Lead, files), *(Lead(x, plain=len(framed) == 1) for x in framed)]
    if not is_whole:
        leads += map(Lead, frames_of(page))
    return list(dict.fromkeys(leads))


def _qualifier(label: str) -> str:
    """Return what a label adds to "privacy policy", such as a company's or a product's name.

    A link such as "Privacy Policy/Your California Rights" adds nothing: it is plainly the policy's.
    """
    first = re.split(r"/|&|\band\b", label)[0]
    return GENERIC.sub("", first if POLICY.search(first) else label)


def _is_another_document(label: str, url: str, owner: Owner) -> bool:
    parts = urlsplit(url)
    subdomain = (parts.hostname or "").split(".")[:-2]
    if owner.is_for_others(" ".join([label, *subdomain, parts.path])) or OUTDATED.search(label):
        return True
    if PRIVACY.search(label) and not _qualifier(label):
        return False
    return is_supplement(label) or bool(TOOL.search(label))
