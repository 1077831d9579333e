"""The end of the queue in `serve`: it gives orders to workers, and sees each one through."""

import hashlib
import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from bot import metrics
from bot.jobs.queue import Job, Lane, Note, Queue, work_version
from bot.settings import Settings
from bot.storage import Store
from bot.wording import explain
from knowledge.api.workers import Order, OrderResult
from knowledge.clock import now
from knowledge.errors import Busy, Outage, ReadError, Status, cause

MOST_ATTEMPTS = 3
NO_WORKER_SECONDS = 30.0  # with no word from any worker, none is taken to be there
PATIENCE_SECONDS = {Lane.QUESTIONS: 300, Lane.BACKGROUND: 1200}  # for a job, with its retries
LISTEN_SECONDS = 0.02
TICK_SECONDS = 0.2

log = logging.getLogger(__name__)


class QueueClient:
    """Sends orders to workers, and waits for their results.

    A worker holds a job on a lease, which each of its notes renews. A lapsed job is sent again.
    The library's lock on a site keeps it to one job at a time.
    """

    def __init__(self, settings: Settings, queue: Queue, store: Store) -> None:
        self._queue, self._store, self._lease = queue, store, settings.lease_seconds
        # The same after a restart, so that late notes are cleared away.
        who = settings.home, settings.port, bool(settings.telegram_token)
        self._address = hashlib.sha256(ascii(who).encode()).hexdigest()[:12]
        self._inboxes: dict[str, SimpleQueue[Note]] = {}
        self._closed, self._wanted = threading.Event(), threading.Event()
        self._heard_at = self._down_at = 0.0

    @contextmanager
    def open(self) -> Iterator[None]:
        """Listen for notes. Leaving ends every wait with Busy, but keeps the leases."""
        for lane in Lane:
            self._queue.clear(lane)
        for site in self._store.leases.recover():
            self._store.watches.schedule(site, now())
        listener = threading.Thread(target=self._listen, name="queue client", daemon=True)
        listener.start()
        try:
            yield
        finally:
            self._closed.set()
            self._wanted.set()

    def process(self, order: Order) -> OrderResult:
        """Have a worker process `order`, and wait. Raises ReadError, or Busy if none can."""
        lane = Lane.BACKGROUND if order.background else Lane.QUESTIONS
        ticket, leases, started = secrets.token_hex(8), self._store.leases, time.monotonic()
        self._inboxes[ticket] = SimpleQueue()
        self._wanted.set()
        job = Job(ticket=ticket, reply_to=self._address, lease_seconds=self._lease, order=order)
        outcome = "busy"
        try:
            while (lapses := leases.take(order.site)) < MOST_ATTEMPTS:
                job = job.model_copy(update={"alone": lapses > 0})
                if note := self._attempt(job, lane, started):
                    outcome = note.state
                    if not note.result:
                        raise ReadError(note.status, note.cause)
                    return note.result
                log.warning("A worker fell silent during a job.", extra={"attempt": lapses + 1})
                metrics.LAPSES.inc()
                leases.lapse(order.site)
            outcome = "abandoned"
            raise ReadError(Status.UNREADABLE, cause("jobs.crashes"))
        finally:
            del self._inboxes[ticket]
            metrics.JOBS.labels(lane, outcome).observe(time.monotonic() - started)
            # A result's lease ends in the transaction that stores it.
            if outcome != "done" and not self._closed.is_set():
                leases.release(order.site)

    def _attempt(self, job: Job, lane: Lane, started: float) -> Note | None:
        """Send `job`, and return its last note, or None if its lease lapsed."""
        generation, taken, since = None, False, time.monotonic()
        while True:
            note = self._next_note(job, lane, started) if generation else None
            moment = time.monotonic()
            if note and note.state in ("done", "failed"):
                return note
            if note:
                taken, since = note.state == "working", moment
                generation = generation if taken else None
            # While the queue is down, a worker's silence means nothing.
            overdue = moment - max(since, self._down_at) > self._lease
            if taken and overdue:
                return None
            try:
                if generation and overdue:
                    since = moment
                    lost = generation != self._queue.generation() or not self._queue.waiting(lane)
                    generation = None if lost else generation
                if not generation:
                    sent_in = self._queue.generation()
                    self._queue.send(job, lane)
                    generation, since = sent_in, moment
            except Outage:
                self._next_note(job, lane, started)

    def _next_note(self, job: Job, lane: Lane, started: float) -> Note | None:
        """Wait a moment for a note. Raises Busy if there is no use in waiting on."""
        note = None
        with suppress(Empty):
            note = self._inboxes[job.ticket].get(timeout=TICK_SECONDS)
            if note.state != "working":
                return note
        if self._closed.is_set() or time.monotonic() - started > PATIENCE_SECONDS[lane]:
            raise Busy
        if time.monotonic() - max(started, self._heard_at) > NO_WORKER_SECONDS + self._lease:
            log.error("No worker of this release answers. Run `fineprint doctor`.")
            with suppress(Outage):
                self._queue.clear(lane)  # or it would grow for as long as none does
            raise Busy
        return note

    def _listen(self) -> None:
        down = False
        while self._wanted.wait() and not self._closed.is_set():
            try:
                note, down = self._queue.hear(self._address), False
            except Outage as error:
                if not down:
                    log.error("%s", explain(error.cause))
                note, down, self._down_at = None, True, time.monotonic()
            if note:
                self._pass_on(note)
                continue
            self._wanted.clear()
            if self._inboxes:
                self._wanted.set()
            time.sleep(TICK_SECONDS if down else LISTEN_SECONDS)

    def _pass_on(self, note: Note) -> None:
        if note.version != work_version():
            log.error("Refused a result from other models. Upgrade every worker with `serve`.")
            return
        self._heard_at = time.monotonic()
        if inbox := self._inboxes.get(note.ticket):
            inbox.put(note)
