"""When the Wayback Machine stands in for a site. The host decides, so its pace binds all workers.

The Internet Archive asks for at most 480 captures and 24 searches a minute. With the limits on
one visit in knowledge/acquire/archives/wayback.py, ten visits stay under both.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

from knowledge.errors import ReadError, Status
from knowledge.ingest.orders import Order, OrderResult, RunJob
from knowledge.store.stored_site import Version

VISITS_A_MINUTE = 10
# A site that asks robots to keep away, or to come slowly, has put up no wall to get around.
REQUESTS_OF_THE_SITE = ("network.robots_forbid", "network.crawl_delay")


class ArchivePace:
    """`url` is the archive's address, or "" if it is not to be used. Safe to share."""

    def __init__(self, url: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.url, self._clock = url, clock
        self._starts: deque[float] = deque(maxlen=VISITS_A_MINUTE)
        self._held_until = clock()
        self._lock = threading.Lock()

    def admits(self, block: ReadError) -> bool:
        """Return whether a visit may start now to get past `block`, and count it if so."""
        is_wall = block.status is Status.BLOCKED and block.cause.code not in REQUESTS_OF_THE_SITE
        if not (self.url and is_wall):
            return False
        with self._lock:
            now = self._clock()
            is_spent = len(self._starts) == VISITS_A_MINUTE and now - self._starts[0] < 60
            if is_spent or now < self._held_until:
                return False
            self._starts.append(now)
            return True

    def note_failure(self, error: ReadError) -> None:
        """Start no visit for as long as the archive has asked, if it has."""
        from knowledge.acquire.network.pacing import LONGEST_HOLD  # which loads httpx

        seconds = error.cause.values.get("seconds")
        if error.cause.code == "archive.limited" and isinstance(seconds, int):
            with self._lock:
                self._held_until = self._clock() + min(seconds, LONGEST_HOLD)


def fetch_past_blocks(
    order: Order, held: Sequence[Version], run: RunJob, pace: ArchivePace
) -> OrderResult:
    """Run an order, and once more with the archive if the site blocks it.

    Raises the site's own ReadError unless the archive has something newer than what is `held`.
    """
    try:
        return run(order)
    except ReadError as block:
        if not pace.admits(block):
            raise
        try:
            result = run(replace(order, archive=pace.url))
        except ReadError as error:
            pace.note_failure(error)
            raise block from None
        if is_outdated(result, held):
            raise
        return result


def is_outdated(result: OrderResult, held: Sequence[Version]) -> bool:
    """Return whether a capture in `result` would take the place of a newer copy."""
    pages = [document.page for document in result.documents]
    if held and pages[0].archived_at and pages[0].archived_at <= held[0].as_of:
        return True
    return any(
        page.archived_at and page.url == version.url and page.archived_at < version.as_of
        for page in pages
        for version in held
    )
