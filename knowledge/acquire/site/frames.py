"""Fetch the parts of a policy that its pages show in frames."""

import html
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.site.leads.anchors import base_address, frames_of
from knowledge.acquire.site.variants import after_scripts
from knowledge.document.formats import Format, markup_in
from knowledge.document.names import PRIVACY, US_STATE
from knowledge.document.page import Page
from knowledge.document.sentences import Kind, Sentence
from knowledge.document.text import PolicyPage, markup_of
from knowledge.errors import ReadError, Status
from knowledge.sites import same_author

MOST_FRAMES = 6  # for a whole policy, with the frames inside frames
FEWEST_WORDS = 40  # in a frame whose scripts might load more
ON_DATA = re.compile(r"(?i)\b(data|information|cookies?|collect|sell|sold|sale|shar|disclos)")


def with_frames(pages: Sequence[PolicyPage], visit: Visit) -> list[PolicyPage]:
    """Return `pages` and the text of their frames. A frame that is left out counts as unread."""
    parts, met = list(pages), set[str]()
    for holder in parts:  # which grows, so that a frame's own frames are read too
        for url in frames_of(holder):
            met.add(url)
            if len(met) <= MOST_FRAMES and all(url != part.page.url for part in parts):
                with suppress(ReadError):
                    frame = _fetch_frame(url, visit)
                    if _is_policy_text(frame, holder):
                        parts.append(frame)
    return parts


def _fetch_frame(url: str, visit: Visit) -> PolicyPage:
    """Return the frame under its own address, by which its page knows it. Raises ReadError."""
    frame = PolicyPage.from_page(visit.fetch(url))
    refusal = frame.refusal()
    waits = refusal and refusal.status is not Status.BLOCKED and frame.is_shell
    if waits and frame.words < FEWEST_WORDS and not any(map(_is_on_data, frame.sentences)):
        frame = after_scripts(frame, visit)
        refusal = frame.refusal()
    if error := frame.soft_error():
        raise error
    if refusal and refusal.status not in (Status.NO_POLICY, Status.UNREADABLE):
        raise refusal
    return frame if frame.page.url == url else PolicyPage.from_page(_filed_under(url, frame.page))


def _filed_under(url: str, page: Page) -> Page:
    """Return a redirected page under `url`, with a `base` that keeps its links as they were.

    The `base` is in the page itself, so that it holds when the stored copy is read again.
    """
    if page.format is not Format.HTML:
        return replace(page, url=url)
    base = f'<base href="{html.escape(base_address(page, markup_of(page)))}">'
    markup = base + markup_in(page.content, page.format, page.charset)
    return replace(page, url=url, content=markup.encode(errors="replace"), charset="utf-8")


def _is_policy_text(frame: PolicyPage, holder: PolicyPage) -> bool:
    """Return whether the frame speaks for the site, which another company's widget doesn't."""
    if not any(map(_is_on_data, frame.sentences)) or frame.page.content == holder.page.content:
        return False
    is_notice = PRIVACY.search(frame.name) or US_STATE.search(frame.name)
    return bool(same_author(holder.page.url, frame.page.url) or is_notice or not frame.refusal())


def _is_on_data(sentence: Sentence) -> bool:
    is_statement = sentence.kind is Kind.CELL or len(sentence.in_context.split()) > 5
    is_waiting = re.search(r"(?i)\bloading\b|javascript", sentence.text)
    return is_statement and not is_waiting and bool(ON_DATA.search(sentence.in_context))
