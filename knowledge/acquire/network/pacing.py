"""Limit the rate of requests to each host, and pause for as long as a host asks."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC
from email.utils import parsedate_to_datetime

from protego import Protego

from knowledge.acquire.network.transport import TooSlow
from knowledge.errors import ReadError, Status, cause

AT_ONCE = 2
BURST = 20  # requests sent without a pause, which is fewer than a browser sends for one page
SECONDS_APART = 1.0  # after those
LONGEST_WAIT = 5.0  # seconds; a longer Retry-After ends the visit
LONGEST_HOLD = 24 * 3600.0


class Host:
    """The pace of requests to one host, shared by every visit to it.

    `robots` holds the rules of its robots.txt, and the time at which they expire.
    """

    def __init__(self) -> None:
        self.robots: tuple[Protego, float] | None = None
        self._slots = threading.Semaphore(AT_ONCE)
        self._lock = threading.Lock()
        self._steady_pace_at = 0.0  # when all so far would have gone, SECONDS_APART each
        self._last_start = -math.inf
        self._held_until = 0.0
        self._hold_status = Status.BLOCKED

    def hold(self, seconds: float, status: Status) -> None:
        """Send nothing for `seconds`. A request that can't wait that long fails with `status`."""
        with self._lock:
            until = time.monotonic() + min(seconds, LONGEST_HOLD)
            self._held_until, self._hold_status = max(until, self._held_until), status

    @contextmanager
    def request_slot(self, deadline: float, crawl_delay: float | None = 0) -> Iterator[None]:
        """Wait until a request may be sent. Raises ReadError if that is after `deadline`.

        `crawl_delay` is the pause since the last page. It is None for robots.txt, which is no page.
        """
        if not self._slots.acquire(timeout=max(deadline - time.monotonic(), 0)):
            raise TooSlow
        try:
            time.sleep(self._reserve(deadline, crawl_delay))
            yield
        finally:
            self._slots.release()

    def _reserve(self, deadline: float, crawl_delay: float | None) -> float:
        """Reserve the next time at which a request may start, and return the seconds until then."""
        with self._lock:
            now = time.monotonic()
            if self._held_until > min(now + LONGEST_WAIT, max(now, deadline)):
                minutes = math.ceil((self._held_until - now) / 60)
                raise ReadError(self._hold_status, cause("network.retry_later", minutes=minutes))
            paced = self._steady_pace_at - (BURST - 1) * SECONDS_APART
            start = max(now, paced, self._held_until)
            if start >= deadline:
                raise TooSlow
            if crawl_delay is not None:
                start = max(start, self._last_start + crawl_delay)
                if start >= deadline and crawl_delay:
                    reason = cause("network.crawl_delay", seconds=math.ceil(crawl_delay))
                    raise ReadError(Status.BLOCKED, reason)
                if start >= deadline:
                    raise TooSlow
                self._last_start = start
            self._steady_pace_at = max(self._steady_pace_at, start) + SECONDS_APART
            return start - now


def retry_after(header: str) -> float | None:
    """Return the seconds that a Retry-After header asks for, as a number or as a date."""
    if header.isascii() and header.isdigit():
        return float(header)
    with suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(header)
        return max(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time(), 0)
    return None
