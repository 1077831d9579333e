"""Which links lead to the chapters of a policy that is split over several pages."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from knowledge.acquire.site.leads.anchors import Anchor
from knowledge.acquire.site.leads.supplements import identity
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
from knowledge.sites import absolute_url, same_author

SUBJECT = re.compile(
    r"(?i)\b(collect|shar(e|ing)\b|disclos|recipients|sell|retention|retain|how long|third.part"
    r"|transfer|legal bas|your rights|(how|what|why|who|when)\b.*\b(we|data|information)\b"
    r"|(your|personal|of) (data|information)\b)"
)
NUMBERED = re.compile(
    r"(?i)^\d{1,2}([.):] ?\w|$)|\b(part|chapter|section|page) (\d{1,2}|[ivx]+|two)\b"
)
SHORT_OPENING = 400  # words
LANGUAGE = re.compile(r"(?i)[a-z]{2}( [a-z]{2})?")  # the end of a translation's address
LONGEST_CONTENTS = 100  # links
NEXT = re.compile(r"(?i)^\W*(next|continue[ds]?)\b")
NOT_TEXT = re.compile(r"(?i)request|settings|preferences|\bform\b|do not sell|download|print|faq")


def chapter_links(found: PolicyPage, anchors: Sequence[Anchor], is_whole: bool) -> list[str]:
    """In the page's order. A page that `is_whole` reads as a policy without them."""
    url = found.page.url
    listed = _listed(url, anchors)
    # A table of contents may point anywhere, and have chapters such as "Introduction".
    may_be_contents = not is_whole or found.words < SHORT_OPENING
    chapters: dict[str, str] = {}
    for anchor in anchors:
        label, target = anchor.label, (anchor.url or url).partition("#")[0]
        if identity(target) == identity(url) or _is_another_document(label, target):
            continue
        under = _is_under(url, target)
        in_contents = target in listed and (under or may_be_contents) and same_author(url, target)
        if in_contents or (under and (_is_chapter_title(label) or not is_whole)):
            chapters.setdefault(identity(target), target)
    return list(chapters.values())


def loose_links(found: PolicyPage) -> list[str]:
    """Every link in the text of a short page, unless it names another kind of document.

    A privacy page that is no policy lists chapters, regions or audiences under names of any kind.
    """
    url = found.page.url
    targets = (
        target.partition("#")[0]
        for sentence in (found.sentences if found.words < SHORT_OPENING else ())
        for label, href in sentence.links
        if (target := absolute_url(url, href))
        and urlsplit(target).path.strip("/")
        and identity(target) != identity(url)
        and same_author(url, target)
        and not (
            _is_another_document(label, target) or TOOL.search(f"{label} {path_words(target)}")
        )
    )
    return list(dict.fromkeys(targets))


def next_page(found: PolicyPage, anchors: Sequence[Anchor], first: str) -> str | None:
    """The page after this one, in a policy that starts at `first`."""
    url = found.page.url
    declared = markup_of(found.page).css("[rel~=next][href]")
    labelled = [x for x in anchors if NEXT.search(x.label)]
    for anchor in labelled:
        if NUMBERED.search(anchor.label) and anchor.url and same_author(url, anchor.url):
            return anchor.url.partition("#")[0]
    urls = [absolute_url(url, node.attributes["href"] or "") for node in declared]
    urls += [anchor.url for anchor in labelled]
    for target in filter(None, urls):
        # Manuals and blogs have a next page too, which is another document.
        stem, numbered = re.subn(r"\W*(page|part)?\W*\d+(\.\w+)?/?$", "", target)
        goes_on = numbered and first.startswith(stem) and PRIVACY.search(urlsplit(stem).path)
        if (goes_on or _is_under(first, target)) and not _is_another_document("", target):
            return target.partition("#")[0]
    return None


def _is_chapter_title(label: str) -> bool:
    return bool(SUBJECT.search(label) or NUMBERED.search(label))


def _listed(url: str, anchors: Sequence[Anchor]) -> set[str]:
    """The addresses in the page's tables of contents: runs of links, mostly titled as chapters."""
    by_node = {anchor.node.mem_id: anchor for anchor in anchors}
    titled = [x for x in anchors if _is_chapter_title(x.label) and x.href[:1] != "#" and x.in_body]
    found = set()
    for first in titled[:30]:
        node = first.node
        while node.parent and len(node.css("a")) < 2 and node.tag not in ("main", "article"):
            node = node.parent
        if len(node.css("a")) > LONGEST_CONTENTS:
            continue
        run = [by_node[x.mem_id] for x in node.css("a") if x.mem_id in by_node]
        run = [x for x in run if x.in_body and not _is_another_document(x.label, x.url or url)]
        count = sum(_is_chapter_title(x.label) for x in run)
        is_list = node.tag in ("ul", "ol", "nav") or all(map(_stands_alone, run))
        if len(run) > 1 and count >= len(run) / 3 and is_list:
            found |= {(x.url or url).partition("#")[0] for x in run}
    return found


def _stands_alone(anchor: Anchor) -> bool:
    """Not part of a sentence."""
    around = anchor.node.parent.text(deep=False) if anchor.node.parent else ""
    return len(around.split()) < 4


def _is_under(url: str, target: str) -> bool:
    """Whether `target` lies in the policy's own folder."""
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
