"""A pool of worker processes, each of which runs many jobs at once on threads.

The standard pools would not do: they pickle, and a job that waits on a site holds a whole process.
"""

import logging
import os
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import count
from typing import IO, cast

from bot.jobs.payloads import Lane
from knowledge.errors import Busy, ReadError, Status, cause

QUESTION_FETCHES = 64  # at once; each is a thread that mostly waits
BACKGROUND_FETCHES = 16
YIELD_SECONDS = 15.0  # and no longer, or a busy server would never send an alert
SHARED_ATTEMPTS = 2  # before the last, which runs alone
LONGEST_JOB_SECONDS = 280.0  # the longest visit takes 180
CANNOT_START = 78  # a worker's exit status, which is EX_CONFIG
# A worker parses strangers' pages, so it gets no secret.
WITHHELD_SETTINGS = tuple(f"FINEPRINT_{name}_" for name in ("TELEGRAM", "DISCORD", "LLM", "REDIS"))

log = logging.getLogger(__name__)


class Pool:
    """Runs jobs in up to `size` processes of `command`, each analysing `jobs` policies at once.

    Safe to share between threads. `on_crash` is called for each job whose worker died.
    """

    def __init__(
        self,
        command: Sequence[str],
        size: int,
        jobs: int,
        on_crash: Callable[[], None] = lambda: None,
    ) -> None:
        self.places = {
            Lane.QUESTIONS: size * jobs,
            Lane.BACKGROUND: size * max(jobs // 2, 1),
            Lane.QUESTION_FETCHES: QUESTION_FETCHES,
            Lane.BACKGROUND_FETCHES: BACKGROUND_FETCHES,
        }
        self._command, self._size, self._on_crash = command, size, on_crash
        self._free = {lane: threading.Semaphore(places) for lane, places in self.places.items()}
        self._state, self._alone = threading.Condition(), threading.Lock()
        self._processes: list[_WorkerProcess] = []
        self._questions, self._closed = 0, False

    @contextmanager
    def open(self) -> Iterator[None]:
        """Start the first worker ahead of any job, and close the pool after the block."""
        self._choose(alone=False)
        try:
            yield
        finally:
            self.close()

    def close(self) -> None:
        """Kill the workers, which hold nothing that lasts. Every job then raises Busy."""
        with self._state:
            self._closed = True
            for process in self._processes:
                process.kill()

    def deliver(self, lane: Lane, payload: bytes) -> bytes:
        """Return the job's outcome. Raises ReadError if it is given up, or Busy.

        A death may be any neighbour's doing, so only a job that also dies alone is given up.
        """
        with self._place(lane):
            for _ in range(SHARED_ATTEMPTS):
                if outcome := self._attempt(lane, payload, alone=False):
                    return outcome
        with self._alone:
            if outcome := self._attempt(lane, payload, alone=True):
                return outcome
        raise ReadError(Status.UNREADABLE, cause("jobs.crashes"))

    @contextmanager
    def _place(self, lane: Lane) -> Iterator[None]:
        """Wait for a place. A background analysis also waits for people's to end."""
        is_question = lane is Lane.QUESTIONS
        with self._state:
            self._questions += is_question
        try:
            with self._free[lane]:
                if lane is Lane.BACKGROUND:
                    with self._state:
                        self._state.wait_for(lambda: not self._questions, YIELD_SECONDS)
                yield
        finally:
            with self._state:
                self._questions -= is_question
                self._state.notify_all()

    def _attempt(self, lane: Lane, payload: bytes, *, alone: bool) -> bytes | None:
        """Return the job's outcome, or None if its worker died."""
        with self._state:
            process = self._choose(alone=alone)
            number, future = process.expect(lane)
        try:
            process.send(number, payload)
            outcome = future.result(LONGEST_JOB_SECONDS)
        except TimeoutError:
            process.kill()  # nothing less stops a thread
            raise ReadError(Status.UNREADABLE, cause("jobs.stuck")) from None
        finally:
            if alone:
                process.kill()
        if outcome is None:
            if self._closed or process.status == CANNOT_START:
                raise Busy
            log.warning("A worker died during a job.", extra={"status": process.status})
            self._on_crash()
        return outcome

    def _choose(self, *, alone: bool) -> "_WorkerProcess":
        """Return the worker with least to analyse, or a new one if all are at it and one may."""
        with self._state:
            if self._closed:
                raise Busy
            self._processes = [process for process in self._processes if process.status is None]
            shared = [process for process in self._processes if not process.alone]
            idlest = min(shared, key=_WorkerProcess.analyses, default=None)
            if idlest and not alone and (len(shared) == self._size or not idlest.analyses()):
                return idlest
            try:
                self._processes.append(_WorkerProcess(self._command, alone=alone))
            except OSError:
                log.exception("Could not start a worker:")
                raise Busy from None
            return self._processes[-1]


class _WorkerProcess:
    """One process. Each line to it or from it is a number, a space, and a job or its outcome."""

    def __init__(self, command: Sequence[str], *, alone: bool) -> None:
        self.alone = alone
        self.status: int | None = None  # once it has ended
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_without_secrets(),
            process_group=0 if os.name == "posix" else None,  # so that Ctrl-C lets answers finish
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._expected: dict[int, tuple[Lane, Future[bytes | None]]] = {}
        self._numbers, self._lock, self._writing = count(), threading.Lock(), threading.Lock()
        threading.Thread(target=self._receive, name="worker", daemon=True).start()

    def analyses(self) -> int:
        with self._lock:
            return sum(x in (Lane.QUESTIONS, Lane.BACKGROUND) for x, _ in self._expected.values())

    def expect(self, lane: Lane) -> tuple[int, Future[bytes | None]]:
        """Return a number for a job, and its future outcome, which is None if the worker dies."""
        with self._lock:
            number, future = next(self._numbers), Future[bytes | None]()
            self._expected[number] = lane, future
            if self.status is not None:
                future.set_result(None)
        return number, future

    def send(self, number: int, payload: bytes) -> None:
        with self._writing, suppress(OSError, ValueError):  # it died, as its future will say
            self._input.write(b"%d %b\n" % (number, payload))
            self._input.flush()

    def kill(self) -> None:
        self._process.kill()

    def _receive(self) -> None:
        with cast(IO[bytes], self._process.stdout) as output, suppress(ValueError, KeyError):
            for line in output:
                number, outcome = line[: line.index(b"\n")].split(b" ", 1)
                with self._lock:
                    self._expected.pop(int(number))[1].set_result(outcome)
                del line, outcome  # they may hold a person's file
        self.kill()  # if it still runs, it has written nonsense
        status = self._process.wait()
        with self._lock:
            self.status = status
            for _, future in self._expected.values():
                future.set_result(None)
        with self._writing, suppress(OSError):
            self._input.close()


def _without_secrets() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(WITHHELD_SETTINGS)
    }


def answer_pool(jobs: IO[bytes], outcomes: IO[bytes], carry_out: Callable[[bytes], bytes]) -> None:
    """Be a pool's worker: carry out each job on a thread, until `jobs` ends as the pool does."""
    writing = threading.Lock()

    def answer(line: bytes) -> None:
        number, _, payload = line.rstrip().partition(b" ")
        outcome = carry_out(payload)
        with writing, suppress(BrokenPipeError):
            outcomes.write(b"%b %b\n" % (number, outcome))
            outcomes.flush()

    for line in jobs:
        threading.Thread(target=answer, args=[line], name="job", daemon=True).start()
        del line  # it may hold a person's file
