"""When a site is worth fetching again: its copy is old, and no visit has just failed."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from knowledge.cache import ExpiringCache
from knowledge.clock import now
from knowledge.errors import Busy, Cause, ReadError, Status
from knowledge.sites import NO_HOST
from knowledge.store.stored_site import StoredSite

FRESH_FOR = timedelta(days=7)
RETRY_AFTER = timedelta(hours=1)
FAILURES_IN_MEMORY = 4096
FAILURE_SECONDS = 5 * 60


def is_stale(stored: StoredSite) -> bool:
    """Return whether a document is old or undated. An operator's file never goes stale."""
    return any(not x.dated or now() - x.fetched_at > FRESH_FOR for x in stored.from_the_web)


def is_due(stored: StoredSite) -> bool:
    """Return whether a question should wait for a refresh."""
    has_address = bool(stored.addresses) or not stored.site.endswith(NO_HOST)
    just_failed = stored.failed_at is not None and now() - stored.failed_at < RETRY_AFTER
    wanted = stored.candidate.due_at <= now() if stored.candidate else is_stale(stored)
    return has_address and not just_failed and wanted


def may_have_its_own(stored: StoredSite) -> bool:
    """Return whether it is time to look again at a subdomain that fell back to its parent."""
    return stored.fell_back_at is not None and now() - stored.fell_back_at > FRESH_FOR


class RecentFailures:
    """Lets the many askers of one site or address share one failed visit, for a few minutes."""

    def __init__(self) -> None:
        self._failures = ExpiringCache[str, tuple[Status, Cause]](
            FAILURES_IN_MEMORY, FAILURE_SECONDS
        )

    @contextmanager
    def shared(self, key: str) -> Iterator[None]:
        """Raise the recent ReadError for `key`, or else run the block and remember its own."""
        if failure := self._failures.get(key):
            raise ReadError(*failure)
        try:
            yield
        except ReadError as error:
            if not isinstance(error, Busy):
                self._failures[key] = error.status, error.cause
            raise

    def forget(self, key: str) -> None:
        del self._failures[key]
