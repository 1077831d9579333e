"""Which links lead to the chapters of a policy that is split over several pages."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from knowledge.acquire.site.leads.anchors import Anchor
from knowledge.acquire.site.leads.supplements import page_key
from knowledge.document.names import (
    OTHER_AUDIENCE,
    OUTDATED,
    POLICY,
    PRIVACY,
    TERMS,
    TOOL,
    is_supplement,
    path_words,
)
from knowledge.document.text import PolicyPage, markup_of
from knowledge.languages.pack import page_pattern
from knowledge.sites import absolute_url, same_author, without_fragment

SUBJECT = page_pattern("chapter_subject")
NUMBERED = re.compile(
    r"(?i)^\d{1,2}([.):] ?\w|$)|\b(part|chapter|section|page) (\d{1,2}|[ivx]+|two)\b"
)
SHORT_OPENING = 400  # words
LANGUAGE = re.compile(r"(?i)[a-z]{2}( [a-z]{2})?")  # the end of a translation's address
LONGEST_CONTENTS = 100  # links
NEXT = page_pattern("next_page")
NOT_TEXT = re.compile(r"(?i)request|settings|preferences|\bform\b|do not sell|download|print|faq")


def chapter_links(text: PolicyPage, anchors: Sequence[Anchor], *, is_whole: bool) -> list[str]:
    """Return the addresses of the chapters that a page links to, in the page's order.

    `is_whole` says that the page reads as a policy without them.
    """
    url = text.page.url
    listed = _contents_addresses(url, anchors)
    # A table of contents may point anywhere, and have chapters such as "Introduction".
    may_be_contents = not is_whole or text.words < SHORT_OPENING
    chapters: dict[str, str] = {}
    for anchor in anchors:
        label, target = anchor.label, without_fragment(anchor.url or url)
        if page_key(target) == page_key(url) or _is_another_document(label, target):
            continue
        under = _is_under(url, target)
        in_contents = target in listed and (under or may_be_contents) and same_author(url, target)
        if in_contents or (under and (_is_chapter_title(label) or not is_whole)):
            chapters.setdefault(page_key(target), target)
    return list(chapters.values())


def loose_links(text: PolicyPage) -> list[str]:
    """Return every link in the text of a short page, unless it names another kind of document.

    A privacy page that is no policy lists chapters, regions or audiences under names of any kind.
    """
    url = text.page.url
    targets = (
        without_fragment(target)
        for sentence in (text.sentences if text.words < SHORT_OPENING else ())
        for label, href in sentence.links
        if (target := absolute_url(url, href))
        and urlsplit(target).path.strip("/")
        and page_key(target) != page_key(url)
        and same_author(url, target)
        and not (
            _is_another_document(label, target) or TOOL.search(f"{label} {path_words(target)}")
        )
    )
    return list(dict.fromkeys(targets))


def next_page(text: PolicyPage, anchors: Sequence[Anchor], first: str) -> str | None:
    """Return the address of the page after this one, in a policy that starts at `first`."""
    url = text.page.url
    declared = markup_of(text.page).css("[rel~=next][href]")
    labelled = [anchor for anchor in anchors if NEXT.search(anchor.label)]
    for anchor in labelled:
        if NUMBERED.search(anchor.label) and anchor.url and same_author(url, anchor.url):
            return without_fragment(anchor.url)
    urls = [absolute_url(url, node.attributes["href"] or "") for node in declared]
    urls += [anchor.url for anchor in labelled]
    for target in filter(None, urls):
        # Manuals and blogs have a next page too, which is another document.
        stem, numbered = re.subn(r"\W*(page|part)?\W*\d+(\.\w+)?/?$", "", target)
        goes_on = numbered and first.startswith(stem) and PRIVACY.search(urlsplit(stem).path)
        if (goes_on or _is_under(first, target)) and not _is_another_document("", target):
            return without_fragment(target)
    return None


def _is_chapter_title(label: str) -> bool:
    return bool(SUBJECT.search(label) or NUMBERED.search(label))


def _contents_addresses(url: str, anchors: Sequence[Anchor]) -> set[str]:
    """Return the addresses in the page's tables of contents: runs of links titled as chapters."""
    by_node = {anchor.node.mem_id: anchor for anchor in anchors}
    titled = [
        anchor
        for anchor in anchors
        if _is_chapter_title(anchor.label) and anchor.href[:1] != "#" and anchor.in_body
    ]
    addresses = set()
    for first in titled[:30]:
        node = first.node
        while node.parent and len(node.css("a")) < 2 and node.tag not in ("main", "article"):
            node = node.parent
        if len(node.css("a")) > LONGEST_CONTENTS:
            continue
        run = [by_node[link.mem_id] for link in node.css("a") if link.mem_id in by_node]
        run = [
            entry
            for entry in run
            if entry.in_body and not _is_another_document(entry.label, entry.url or url)
        ]
        count = sum(_is_chapter_title(entry.label) for entry in run)
        is_list = node.tag in ("ul", "ol", "nav") or all(map(_stands_alone, run))
        if len(run) > 1 and count >= len(run) / 3 and is_list:
            addresses |= {without_fragment(entry.url or url) for entry in run}
    return addresses


def _stands_alone(anchor: Anchor) -> bool:
    """Return whether the link stands outside any sentence."""
    around = anchor.node.parent.text(deep=False) if anchor.node.parent else ""
    return len(around.split()) < 4


def _is_under(url: str, target: str) -> bool:
    """Return whether `target` lies in the folder of the policy at `url`."""
    page, other = urlsplit(url), urlsplit(target)
    folder = re.sub(r"(/index)?\.\w{3,4}$", "", page.path).rstrip("/")
    parent = folder.rpartition("/")[0]
    if PRIVACY.search(parent.rpartition("/")[2]) and not POLICY.search(path_words(url)):
        folder = parent  # the page is itself the first chapter
    if page.netloc != other.netloc or not folder:
        return False
    return other.path.startswith(f"{folder}/") or other.path == page.path


def _is_another_document(label: str, url: str) -> bool:
    name = f"{label} {path_words(url)}"
    if OUTDATED.search(name) or NOT_TEXT.search(name):
        return True
    if OTHER_AUDIENCE.search(name):  # "Vendors that we share with" is for users
        return not re.search(r"(?i)\b(shar(e|ing)|disclos)", label)
    if NUMBERED.search(label):
        return False
    if LANGUAGE.fullmatch(path_words(url)) and not SUBJECT.search(label):
        return True
    return bool(POLICY.search(label) or TERMS.search(label) or is_supplement(label))
