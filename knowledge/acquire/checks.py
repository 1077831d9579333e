"""The signs that what a site shows now is a damaged copy of its stored policy."""

from collections.abc import Sequence
from dataclasses import replace

from knowledge.acquire.site.leads.anchors import anchors_of, frames_of
from knowledge.document.screening import word_count
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import absolute_url, without_fragment

SMALLEST = 500  # bytes of a recording; what is shorter is a fragment, even if it speaks of selling
COLLAPSED = 0.25  # of the bytes of the recording before it
SHRUNKEN = 0.5  # of the words; the half that is gone could hold the admission of a sale


def has_shrunk(old: Sequence[PolicyPage], new: Sequence[PolicyPage]) -> bool:
    """Return whether a policy, or one of its pages, has lost over half of its words."""
    new_by_url = {part.page.url: part for part in new}
    pairs = [
        (old, new),
        *(([part], [new_by_url[part.page.url]]) for part in old if part.page.url in new_by_url),
    ]
    return any(_words(after) < SHRUNKEN * _words(before) for before, after in pairs)


def with_lost_parts(old: Sequence[PolicyPage], new: Sequence[PolicyPage]) -> list[PolicyPage]:
    """Return `new`, with the stored copy of each part that is still linked but couldn't be read.

    Each is the pages of one policy, the main one first. Raises ReadError if a part is lost and
    nothing else is new.
    """
    new_by_url = {part.page.url: part for part in new}
    linked = {
        without_fragment(absolute_url(part.page.url, href) or "")
        for part in new
        for sentence in part.sentences
        for _, href in sentence.links
    }
    linked.update(url for part in new for url in frames_of(part))
    if home := new[0].home:
        linked |= {without_fragment(anchor.url) for anchor in anchors_of(home) if anchor.url}
    gone = [part for part in old[1:] if part.page.url not in new_by_url]
    # A part is stored under the address that its link led to, which may not be the link's own.
    newly_unread = [url for url in new[0].unread if old and url not in old[0].unread]
    still_linked = [part for part in gone if part.page.url in linked]
    lost = gone if newly_unread else still_linked
    if not lost:
        return list(new)
    if says_the_same([part for part in old if part not in lost], new):
        url = still_linked[0].page.url if still_linked else newly_unread[0]
        raise ReadError(Status.UNREADABLE, cause("replacement.lost_part", url=url))
    # They get this visit's date, or the policy would be stale again at once.
    today = new[0].page.fetched_at
    kept = [replace(part, page=replace(part.page, fetched_at=today)) for part in lost]
    return [replace(new[0], unread=old[0].unread), *new[1:], *kept]


def says_the_same(old: Sequence[PolicyPage], new: Sequence[PolicyPage]) -> bool:
    """Return whether two copies of a policy have the same sentences."""
    before, after = (
        [sentence.in_context for part in pages for sentence in part.sentences]
        for pages in (old, new)
    )
    return before == after


def _words(pages: Sequence[PolicyPage]) -> int:
    return sum(word_count(part.sentences) for part in pages)
