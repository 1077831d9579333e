"""Whether what a site shows now may take the place of its stored policy."""

from collections.abc import Sequence

from knowledge.acquire.site.frames import frames_of
from knowledge.acquire.site.leads.anchors import anchors_of
from knowledge.document.screening import word_count
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import absolute_url, without_fragment

SMALLEST = 500  # bytes of a recording; what is shorter is a fragment, even if it speaks of selling
COLLAPSED = 0.25  # of the bytes of the recording before it
SHRUNKEN = 0.5  # of the words; the half that is gone could hold the admission of a sale


def check_replacement(old: Sequence[PolicyPage], new: Sequence[PolicyPage]) -> None:
    """Raise ReadError if `new` looks like a damaged copy of `old`: a part is lost, or it shrank.

    Each is the pages of one policy, the main one first.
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
    lost = [part.page.url for part in old[1:] if part.page.url not in new_by_url]
    # A part is stored under the address that its link led to, which may not be the link's own.
    newly_unread = [url for url in new[0].unread if old and url not in old[0].unread]
    if missing := [url for url in lost if url in linked] or (lost and newly_unread):
        raise ReadError(Status.UNREADABLE, cause("replacement.lost_part", url=missing[0]))
    pairs = [
        (old, new),
        *(([part], [new_by_url[part.page.url]]) for part in old if part.page.url in new_by_url),
    ]
    if any(_words(after) < SHRUNKEN * _words(before) for before, after in pairs):
        raise ReadError(Status.UNREADABLE, cause("replacement.shrunken"))


def _words(pages: Sequence[PolicyPage]) -> int:
    return sum(word_count(part.sentences) for part in pages)
