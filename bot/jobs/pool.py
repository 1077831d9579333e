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

YIELD_SECONDS = 15.0  # for a background job, or a busy server would never send an alert
SHARED_ATTEMPTS = 2  # before the last, which runs alone
LONGEST_JOB_SECONDS = 280.0  # the longest visit takes 180
CANNOT_START = 78  # a worker's exit status, which is EX_CONFIG
# A worker parses strangers' pages, so it gets none of these settings.
SECRETS = tuple(f"FINEPRINT_{name}_" for name in ("TELEGRAM", "DISCORD", "LLM", "REDIS"))

log = logging.getLogger(__name__)


class Pool:
    """Runs jobs in up to `size` processes of `command`, each analysing `jobs` policies at once.

    Safe to share between threads. `on_crash` is called for each job whose worker died.
    """

    def __init__(self, command: Sequence[str], size: int, jobs: int) -> None:
        self.places = {
            Lane.QUESTIONS: size * jobs,
            Lane.BACKGROUND: size * max(jobs // 2, 1),
            Lane.QUESTION_FETCHES: 64,  # each is a thread that mostly waits
            Lane.BACKGROUND_FETCHES: 16,
        }
        self.on_crash: Callable[[], None] = lambda: None
        self._command, self._size, self._closed = command, size, False
        self._free = {lane: threading.Semaphore(places) for lane, places in self.places.items()}
        self._state, self._alone, self._questions = threading.Condition(), threading.Lock(), 0
        self._processes = [_WorkerProcess(command, alone=False)]  # ready ahead of any job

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
        with self._state:
            self._questions += lane is Lane.QUESTIONS
        try:
            with self._free[lane]:
                if lane is Lane.BACKGROUND:
                    with self._state:
                        self._state.wait_for(lambda: not self._questions, YIELD_SECONDS)
                yield
        finally:
            with self._state:
                self._questions -= lane is Lane.QUESTIONS
                self._state.notify_all()

    def _attempt(self, lane: Lane, payload: bytes, *, alone: bool) -> bytes | None:
        """Return the job's outcome, or None if its worker died."""
        analyses = lane in (Lane.QUESTIONS, Lane.BACKGROUND)
        with self._state:
            process = self._choose(alone=alone, may_add=analyses)
            process.analyses += analyses
        try:
            outcome = process.submit(payload).result(LONGEST_JOB_SECONDS)
        except TimeoutError:
            process.kill()  # nothing less stops a thread
            raise ReadError(Status.UNREADABLE, cause("jobs.stuck")) from None
        finally:
            with self._state:
                process.analyses -= analyses
            if alone:
                process.kill()
        if outcome is None:
            if self._closed or process.status == CANNOT_START:
                raise Busy
            log.warning("A worker died during a job.", extra={"status": process.status})
            self.on_crash()
        return outcome

    def _choose(self, *, alone: bool, may_add: bool) -> "_WorkerProcess":
        """Return the worker with least to analyse, or a new one if all are at it and one may."""
        if self._closed:
            raise Busy
        self._processes = [process for process in self._processes if process.status is None]
        shared = sorted((x for x in self._processes if not x.alone), key=lambda x: x.analyses)
        if alone or not shared or (may_add and shared[0].analyses and len(shared) < self._size):
            self._processes.append(_WorkerProcess(self._command, alone=alone))
            return self._processes[-1]
        return shared[0]


class _WorkerProcess:
    """One process. Each line to it or from it is a number, a space, and a job or its outcome."""

    def __init__(self, command: Sequence[str], *, alone: bool) -> None:
        self.alone, self.analyses = alone, 0
        self.status: int | None = None  # once it has ended
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={k: v for k, v in os.environ.items() if not k.upper().startswith(SECRETS)},
            process_group=0 if os.name == "posix" else None,  # so that Ctrl-C lets answers finish
        )
        self.kill, self._input = self._process.kill, cast(IO[bytes], self._process.stdin)
        self._futures: dict[int, Future[bytes | None]] = {}
        self._numbers, self._writing = count(), threading.Lock()
        threading.Thread(target=self._receive, name="worker", daemon=True).start()

    def submit(self, payload: bytes) -> Future[bytes | None]:
        """Return the job's future outcome, which is None if the process dies."""
        future = Future[bytes | None]()
        with self._writing, suppress(OSError):
            if self.status is not None:
                future.set_result(None)
                return future
            self._futures[number := next(self._numbers)] = future
            self._input.write(b"%d %b\n" % (number, payload))
            self._input.flush()
        return future

    def _receive(self) -> None:
        with cast(IO[bytes], self._process.stdout) as output, suppress(ValueError, KeyError):
            for line in output:
                number, outcome = line[: line.index(b"\n")].split(b" ", 1)
                self._futures.pop(int(number)).set_result(outcome)
                del line, outcome  # they may hold a person's file
        self.kill()  # if it still runs, it has written nonsense
        with self._writing, suppress(OSError), self._input:
            self.status = self._process.wait()
            for future in self._futures.values():
                future.set_result(None)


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
