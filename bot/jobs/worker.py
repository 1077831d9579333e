"""The end of the queue that reads: it takes jobs, keeps their leases, and returns the results."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from bot.jobs.queue import Job, Lane, Note, Queue
from bot.wording import explain
from knowledge.errors import Outage, ReadError, SetupError, cause
from knowledge.ingest.orders import Fulfil

LOOK_SECONDS = 0.05
RETRY_SECONDS = 0.5
GRACE_SECONDS = 3.0
LONGEST_JOB_SECONDS = 280  # the longest visit takes 180
NOTES_IN_A_LEASE = 5

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _InHand:
    job: Job
    lane: Lane
    noted_at: float = float("-inf")
    started_at: float | None = None
    last_note: Note | None = None


class Worker:
    """Has up to `jobs` in hand. Background jobs stop at half, which leaves room for questions.

    One thread does all the talking, so a result simply waits in hand while the queue is down.
    """

    def __init__(self, queue: Queue, fulfil: Fulfil, jobs: int) -> None:
        self._queue, self._fulfil = queue, fulfil
        self._places = {Lane.QUESTIONS: jobs, Lane.BACKGROUND: max(jobs // 2, 1)}
        self._in_hand: list[_InHand] = []
        self._finished = threading.Event()

    def run(self, stop: threading.Event) -> None:
        """On `stop`, it finishes what it can in a moment, and hands back the rest.

        Raises SetupError if a job won't end, as only a new process is rid of its thread.
        """
        down = False
        while not stop.is_set():
            try:
                self._round(taking=True)
                down = False
            except Outage as error:
                if not down:
                    log.error("%s", explain(error.cause))
                down = True
                stop.wait(RETRY_SECONDS)
        deadline = time.monotonic() + GRACE_SECONDS
        with suppress(Outage):
            while self._in_hand and time.monotonic() < deadline:
                self._round(taking=False)
            for held in self._in_hand:
                self._queue.answer(held.job, Note(ticket=held.job.ticket, state="returned"))

    def _round(self, taking: bool) -> None:
        self._finished.clear()
        for held in list(self._in_hand):
            self._tend(held)
        if not (taking and self._take()):
            self._finished.wait(LOOK_SECONDS)

    def _take(self) -> bool:
        if any(held.job.alone for held in self._in_hand):
            return False
        for lane in Lane:
            if len(self._in_hand) < self._places[lane] and (job := self._queue.take(lane)):
                self._in_hand.append(_InHand(job, lane))
                return True
        return False

    def _tend(self, held: _InHand) -> None:
        """The first note goes before the work starts, so a job that kills us is known for it."""
        job, moment = held.job, time.monotonic()
        if held.last_note:
            self._queue.answer(job, held.last_note)
            self._in_hand.remove(held)
            return
        if moment - held.noted_at > job.lease_seconds / NOTES_IN_A_LEASE:
            self._queue.answer(job, Note(ticket=job.ticket, state="working"))
            held.noted_at = moment
        if held.started_at is None and not (job.alone and len(self._in_hand) > 1):
            held.started_at = moment
            threading.Thread(target=self._work, args=[held], name="job", daemon=True).start()
        if held.started_at and moment - held.started_at > LONGEST_JOB_SECONDS:
            raise SetupError(cause("jobs.stuck"))

    def _work(self, held: _InHand) -> None:
        ticket, order, started = held.job.ticket, held.job.order, time.monotonic()
        try:
            note = Note(ticket=ticket, state="done", result=self._fulfil(order) if order else None)
        except ReadError as error:
            note = Note(ticket=ticket, state="failed", status=error.status, cause=error.cause)
        except Exception:
            log.exception("A job failed:")
            note = Note(ticket=ticket, state="failed")
        seconds = round(time.monotonic() - started, 2)
        log.info("A job ended.", extra={"lane": held.lane, "state": note.state, "seconds": seconds})
        held.last_note = note
        self._finished.set()
