"""When a stored policy is read again, and whether what comes back may take its place."""

from collections.abc import Sequence
from datetime import timedelta

from knowledge.acquire.anchors import anchors_of, resolve
from knowledge.acquire.page import now
from knowledge.acquire.reading import PolicyPage
from knowledge.document.screening import word_count
from knowledge.errors import ReadError, Status
from knowledge.policy import NO_HOST
from knowledge.store.holdings import Holding

FRESH_FOR = timedelta(days=7)
RETRY_AFTER = timedelta(hours=1)
SHRUNKEN = 0.5  # of the words; the half that is gone could hold the admission of a sale


def is_stale(holding: Holding) -> bool:
    """Never for files that an operator added."""
    return any(not x.dated or now() - x.fetched_at > FRESH_FOR for x in holding.from_the_web)


def is_due(holding: Holding) -> bool:
    """Whether a question should wait for a refresh."""
    somewhere = bool(holding.addresses) or not holding.site.endswith(NO_HOST)
    resting = holding.failed_at is not None and now() - holding.failed_at < RETRY_AFTER
    return somewhere and not resting and is_stale(holding)


def may_have_its_own(holding: Holding) -> bool:
    """Whether it is time to look again at a subdomain that fell back to its parent."""
    return holding.fell_back_at is not None and now() - holding.fell_back_at > FRESH_FOR


def check_replacement(old: Sequence[PolicyPage], new: Sequence[PolicyPage]) -> None:
    """Raises ReadError if `new` looks like a damaged copy of `old`. Each starts with its main."""
    read = {found.page.url: found for found in new}
    linked = {
        (resolve(found.page.url, href) or "").partition("#")[0]
        for found in new
        for sentence in found.sentences
        for _, href in sentence.links
    }
    if home := new[0].home:
        linked |= {anchor.url.partition("#")[0] for anchor in anchors_of(home) if anchor.url}
    lost = [found.page.url for found in old[1:] if found.page.url not in read]
    # A part is stored under the address that its link led to, which may not be the link's own.
    newly_unread = [url for url in new[0].unread if old and url not in old[0].unread]
    if missing := [url for url in lost if url in linked] or (lost and newly_unread):
        raise ReadError(Status.UNREADABLE, f"a part of it, {missing[0]}, could not be read")
    pairs = [(old, new), *(([x], [read[x.page.url]]) for x in old if x.page.url in read)]
    if any(_words(after) < SHRUNKEN * _words(before) for before, after in pairs):
        raise ReadError(Status.UNREADABLE, "what it shows now is less than half as long")


def _words(pages: Sequence[PolicyPage]) -> int:
    return sum(word_count(found.sentences) for found in pages)
