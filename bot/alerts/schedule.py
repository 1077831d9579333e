"""Read each watched site once a day, however many watch it, at a time that is the site's own."""

import threading
import time
import zlib
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta
from functools import partial

from bot.alerts.compose import failure_parts
from bot.alerts.packing import in_each_language
from bot.jobs.periodic import repeating
from bot.messages import Part
from bot.storage import Store
from knowledge.api.store import Library
from knowledge.clock import now
from knowledge.errors import Busy, ReadError

EVERY = timedelta(days=1)
SOONEST = timedelta(hours=1)  # after a check, even one that ended in an error of ours
AFTER_A_CRASH = timedelta(minutes=1)  # since the workers may have died of something else
FAILURES_TO_TELL = 3
LOOK_SECONDS = 2.0
BUSY_SECONDS = 5.0


def next_check(site: str, after: datetime) -> datetime:
    """Return the next check's time. A hash picks the hour, so that sites are spread over a day."""
    offset = EVERY * (zlib.crc32(site.encode()) / 2**32)
    wait = EVERY - (after - datetime.fromtimestamp(0, UTC) - offset) % EVERY
    return after + (wait if wait > SOONEST else wait + EVERY)


def check_site(library: Library[Store], site: str) -> ReadError | None:
    """Fetch a watched site, and return any failure. ChangeDetector queues the alerts."""
    store, failure = library.store, None
    try:
        library.refresh(site)
    except Busy as error:  # no fault of the site's, so its watchers aren't told, and it stays due
        return error
    except ReadError as error:
        failure = error
    with store.transaction():
        store.watches.schedule(site, next_check(site, now()))
        if failure:
            _note_failure(store, site, failure)
        if (held := store.stored_site(site)) and held.site != site:
            store.watches.move_site(site, held.site)  # it turned out to use its parent's policy
    return failure


def _note_failure(store: Store, site: str, failure: ReadError) -> None:
    store.candidates.postpone(site)
    failures = store.watches.note_failure(site, failure.cause)
    if failures == FAILURES_TO_TELL:
        store.outbox.queue(site, in_each_language(partial(_notice, store, site, failure)))
    elif failures < FAILURES_TO_TELL and failure.cause.code == "jobs.crashes":
        store.watches.schedule(site, now() + AFTER_A_CRASH)


def _notice(store: Store, site: str, failure: ReadError) -> tuple[list[Part], list[Part]]:
    parts = failure_parts(store, site, failure.cause)
    return parts, parts


def checking_watches(library: Library[Store], at_once: int = 1) -> AbstractContextManager[None]:
    """Return a block during which due sites are checked, and new texts are confirmed.

    A site stays due until its check has ended, so one that a kill cuts short is made again.
    """
    watches, candidates = library.store.watches, library.store.candidates
    choosing = threading.Lock()
    under_way: set[str] = set()

    def step() -> float:
        with choosing:
            due = [*candidates.due(at_once), *watches.due(at_once)]
            site = next((x for x in due if x not in under_way), None)
            if not site:
                return LOOK_SECONDS
            under_way.add(site)
        started = time.thread_time()
        try:
            if isinstance(check_site(library, site), Busy):
                return BUSY_SECONDS
        except Exception:
            watches.schedule(site, now() + SOONEST)
            candidates.postpone(site)
            raise
        finally:
            with choosing:
                under_way.remove(site)
        return time.thread_time() - started  # leaves half of a core to questions

    return repeating("check a watched site", step, LOOK_SECONDS, at_once)
