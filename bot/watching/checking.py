"""Read each watched site once a day, however many watch it, at a time that is the site's own."""

import logging
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from bot.watching.alerts import failure_parts, pack
from knowledge.acquire.page import now
from knowledge.errors import ReadError
from knowledge.library import Library

EVERY = timedelta(days=1)
LEASE = timedelta(hours=1)  # a check that never ended, as when the process was killed, waits this
FAILURES_TO_TELL = 3
LOOK_SECONDS = 2.0
STOP_SECONDS = 5.0

log = logging.getLogger(__name__)


def next_check(site: str, after: datetime) -> datetime:
    """A hash picks the time of day, so that sites added together are not visited together."""
    offset = EVERY * (zlib.crc32(site.encode()) / 2**32)
    wait = EVERY - (after - datetime.fromtimestamp(0, UTC) - offset) % EVERY
    return after + (wait if wait > LEASE else wait + EVERY)


def check_site(library: Library, site: str) -> ReadError | None:
    """Returns why it failed, if it did. The library's observer queues any alert of a change."""
    store, failure = library.store, None
    store.watches.schedule(site, now() + LEASE)
    try:
        library.refresh(site)
    except ReadError as error:
        failure = error
    with store.transaction():
        store.watches.schedule(site, next_check(site, now()))
        if failure and store.watches.note_failure(site, failure.cause) == FAILURES_TO_TELL:
            notice = pack(failure_parts(store, site, failure.cause))
            store.outbox.queue(site, notice, notice)
        if (held := store.holding(site)) and held.site != site:
            store.watches.move_site(site, held.site)  # it turned out to use its parent's policy
    return failure


@contextmanager
def checking_watches(library: Library) -> Iterator[None]:
    """Checks in a thread while the block runs. A slow visit is abandoned: it has stored nothing."""
    stop = threading.Event()
    thread = threading.Thread(target=_work, args=[library, stop], name="watch", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(STOP_SECONDS)


def _work(library: Library, stop: threading.Event) -> None:
    pause = LOOK_SECONDS
    while not stop.wait(pause):
        pause, started = LOOK_SECONDS, time.thread_time()
        try:
            if site := library.store.watches.most_overdue():
                check_site(library, site)
                pause = time.thread_time() - started  # leaves half of a core to questions
        except Exception:  # one site must not end the checks of the others
            log.exception("Could not check a watched site:")
