"""When the Wayback Machine may be visited. The host decides, so that it holds for all workers.

The Internet Archive asks for at most 480 captures and 24 searches a minute. With the limits on
one visit in knowledge/acquire/archives/wayback.py, ten visits stay under both.
"""

import threading
import time
from collections import deque
from collections.abc import Callable

from knowledge.acquire.network.pacing import LONGEST_HOLD
from knowledge.errors import ReadError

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
        if not self.url or block.cause.code in REQUESTS_OF_THE_SITE:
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
        seconds = error.cause.values.get("seconds")
        if error.cause.code == "archive.limited" and isinstance(seconds, int):
            with self._lock:
                self._held_until = self._clock() + min(seconds, LONGEST_HOLD)
