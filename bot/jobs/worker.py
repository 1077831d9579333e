"""The worker's end of the queue: it takes jobs, keeps their leases, and returns the results."""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from bot.jobs.queue import Job, Lane, Note, Queue
from bot.wording import explain
from knowledge.api.workers import ProcessOrder
from knowledge.errors import Outage, ReadError, SetupError, cause

LOOK_SECONDS = 0.05
RETRY_SECONDS = 0.5
GRACE_SECONDS = 3.0
LONGEST_JOB_SECONDS = 280  # the longest visit takes 180
NOTES_IN_A_LEASE = 5

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _ActiveJob:
    job: Job
    lane: Lane
    noted_at: float = float("-inf")
    started_at: float | None = None
    last_note: Note | None = None


class Worker:
    """Runs up to `jobs` at once. Background jobs stop at half, which leaves room for questions.

    One thread does all the talking, so a result simply waits while the queue is down.
    """

    def __init__(self, queue: Queue, process: ProcessOrder, jobs: int) -> None:
        self._queue, self._process = queue, process
        self._places = {Lane.QUESTIONS: jobs, Lane.BACKGROUND: max(jobs // 2, 1)}
        self._active: list[_ActiveJob] = []
        self._finished = threading.Event()

    def run(self, stop: threading.Event) -> None:
        """Work until `stop`. Then finish what takes only a moment, and hand back the rest.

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
            while self._active and time.monotonic() < deadline:
                self._round(taking=False)
            for active in self._active:
                self._queue.answer(active.job, Note(ticket=active.job.ticket, state="returned"))

    def _round(self, *, taking: bool) -> None:
        self._finished.clear()
        for active in list(self._active):
            self._advance(active)
        if not (taking and self._take()):
            self._finished.wait(LOOK_SECONDS)

    def _take(self) -> bool:
        if any(active.job.alone for active in self._active):
            return False
        for lane in Lane:
            if len(self._active) < self._places[lane] and (job := self._queue.take(lane)):
                self._active.append(_ActiveJob(job, lane))
                return True
        return False

    def _advance(self, active: _ActiveJob) -> None:
        """Send the job's next note, and start it if it may start.

        The first note goes before the work starts, so that a job that kills us is known for it.
        """
        job, moment = active.job, time.monotonic()
        if active.last_note:
            self._queue.answer(job, active.last_note)
            self._active.remove(active)
            return
        if moment - active.noted_at > job.lease_seconds / NOTES_IN_A_LEASE:
            self._queue.answer(job, Note(ticket=job.ticket, state="working"))
            active.noted_at = moment
        if active.started_at is None and not (job.alone and len(self._active) > 1):
            active.started_at = moment
            threading.Thread(target=self._work, args=[active], name="job", daemon=True).start()
        if active.started_at and moment - active.started_at > LONGEST_JOB_SECONDS:
            raise SetupError(cause("jobs.stuck"))

    def _work(self, active: _ActiveJob) -> None:
        ticket, order, started = active.job.ticket, active.job.order, time.monotonic()
        try:
            note = Note(ticket=ticket, state="done", result=self._process(order) if order else None)
        except ReadError as error:
            note = Note(ticket=ticket, state="failed", status=error.status, cause=error.cause)
        except Exception:
            log.exception("A job failed:")
            note = Note(ticket=ticket, state="failed")
        seconds = round(time.monotonic() - started, 2)
        log.info(
            "A job ended.", extra={"lane": active.lane, "state": note.state, "seconds": seconds}
        )
        active.last_note = note
        self._finished.set()
