"""Fetch a policy's other pages: its chapters, and supplements such as a notice for US states."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.site.frames import with_frames
from knowledge.acquire.site.leads.anchors import Anchor, anchors_of
from knowledge.acquire.site.leads.chapters import next_page
from knowledge.acquire.site.leads.products import product_links
from knowledge.acquire.site.leads.supplements import (
    SUPPLEMENT_KINDS,
    footer_supplements,
    page_key,
    supplement_links,
)
from knowledge.acquire.site.sheets import with_linked_styles
from knowledge.acquire.site.variants import after_scripts, in_english, with_scripted_parts
from knowledge.document.names import US_STATE
from knowledge.document.page import Page
from knowledge.document.privacy_part import ON_DATA
from knowledge.document.sentences import Kind
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status, cause
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import page_pattern

MOST_CHAPTERS = 20
MOST_SUPPLEMENTS = 8
STANDS_ALONE = 800  # words; a shorter page is no policy without its chapters
FEWEST_WORDS = 40  # in a part whose scripts might load more
SELLING = re.compile(rf"(?i:\b(sell|sold|sale))|{page_pattern('selling_word').pattern}")


def with_chapters(
    main: PolicyPage, links: Sequence[str], visit: Visit, home: Page | None
) -> list[PolicyPage]:
    """Return `main` and its chapters: those at `links`, and any that "next page" links lead to.

    Raises ReadError if a needed chapter is lost, since half a policy could pass for a silent one.
    """
    pages, unread = [main], []
    # Each address, and whether the policy is unusable without it.
    queue = deque((url, main.words < STANDS_ALONE) for url in links)
    if following := next_page(main, anchors_of(main.page), main.page.url):
        queue.appendleft((following, True))
    seen = {page_key(main.page.url)}
    while queue:
        url, needed = queue.popleft()
        if page_key(url) in seen:
            continue
        seen.add(page_key(url))
        try:
            if len(seen) > MOST_CHAPTERS + 1:
                raise ReadError(Status.REFUSED, cause("limit.chapters", limit=MOST_CHAPTERS))
            chapter = _fetch_part(url, visit, home, main.language)
        except ReadError as error:
            if needed:
                status = Status.UNREADABLE if error.status is Status.NO_POLICY else error.status
                raise ReadError(
                    status, cause("finder.lost_chapter", url=url, reason=error.cause)
                ) from None
            unread.append(url)
            continue
        if _is_new(chapter, pages):
            pages.append(chapter)
            if following := next_page(chapter, anchors_of(chapter.page), main.page.url):
                queue.append((following, needed))
    return [replace(main, unread=tuple(unread)), *pages[1:]]


def with_supplements(
    pages: Sequence[PolicyPage], visit: Visit, home: Page | None, footers: Sequence[Anchor]
) -> list[PolicyPage]:
    """Return `pages`, their frames and their supplements. `unread` lists the supplements lost.

    `footers` are the links of the site's own pages that led here.
    """
    pages = with_frames(pages, visit)
    main, parts, unread = pages[0], list(pages), []
    urls: dict[str, str] = {}
    optional = set()
    for url in product_links(main.page.url, main.sentences, footers):
        urls.setdefault(page_key(url), url)
    for kind in SUPPLEMENT_KINDS:
        linked = [
            url for page in pages for url in supplement_links(page.page.url, page.sentences, kind)
        ]
        in_footer = footer_supplements(home.url if home else main.page.url, footers, kind)
        if kind is not US_STATE:
            optional |= set(in_footer) - set(linked)
        for url in [*linked, *in_footer]:
            urls.setdefault(page_key(url), url)
    for page in pages:
        urls.pop(page_key(page.page.url), None)
    for number, url in enumerate(urls.values()):
        part = (
            _fetch_supplement(url, visit, home, main.language)
            if number < MOST_SUPPLEMENTS
            else None
        )
        if part is None:
            if url not in optional:  # the policy's own text never made that one a part of it
                unread.append(url)
        elif _is_new(part, parts):
            parts.append(part)
    return [
        replace(main, unread=(*unread, *main.unread), home=home),
        *with_frames(parts, visit)[1:],
    ]


def _fetch_supplement(
    url: str, visit: Visit, home: Page | None, language: str
) -> PolicyPage | None:
    """Return the supplement at `url`, or None if it can't be read or says nothing about data."""
    try:
        part = _fetch_part(url, visit, home, language)
    except ReadError:
        return None
    on_data = any(ON_DATA.search(s.text) or SELLING.search(s.text) for s in part.sentences)
    return part if on_data else None


def _fetch_part(url: str, visit: Visit, home: Page | None, language: str) -> PolicyPage:
    """Fetch a chapter or supplement. Raises ReadError if it is missing or empty.

    It must be in the policy's `language` or in English.
    A part need not read like a whole policy, so the link to it is trusted.
    """
    part = PolicyPage.from_page(with_linked_styles(visit.fetch(url), visit))
    if error := part.soft_error():
        raise error
    refusal = part.refusal()
    if part.language not in (language, ENGLISH):
        part = in_english(part, visit)
        if part.language != ENGLISH:
            reason = cause("page.in_language", language=part.language)
            raise part.refusal() or ReadError(Status.UNSUPPORTED_LANGUAGE, reason)
    elif refusal and refusal.status is not Status.BLOCKED and part.is_shell:
        if visit.can_render or part.words < FEWEST_WORDS:
            part = after_scripts(part, visit)
    elif not refusal:
        return with_scripted_parts(part, visit)
    refusal = part.refusal()
    if refusal and refusal.status not in (Status.NO_POLICY, Status.UNREADABLE):
        raise refusal
    if home and (part.page.url == home.url or part.page.content == home.content):
        raise ReadError(Status.NO_POLICY, cause("page.not_found"))
    if not any(s.kind is not Kind.HEADING and len(s.text.split()) > 3 for s in part.sentences):
        raise ReadError(Status.UNREADABLE, cause("page.no_text"))
    return part


def _is_new(part: PolicyPage, pages: Sequence[PolicyPage]) -> bool:
    """Return whether `part` adds any text. A notice is often just a section of the policy."""
    known = {sentence.text for page in pages for sentence in page.sentences}
    return all(part.page.url != page.page.url for page in pages) and any(
        sentence.text not in known for sentence in part.sentences
    )
