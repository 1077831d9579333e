"""The workers' processes: `fineprint worker`, and each process of its pool or of `serve`'s."""

import faulthandler
import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import PurePath
from typing import NoReturn

from adapters.logs import discreet_logging
from adapters.service.heap import small_heap
from bot.jobs.payloads import Deliver, carry_out, lane_of, payload_of, work_version
from bot.jobs.pool import CANNOT_START, Pool, answer_pool
from bot.settings import Settings, load_settings
from bot.wording import explain
from knowledge.api.documents import page_of_file
from knowledge.api.workers import Encoder, GpuEncoder, ParsePage
from knowledge.errors import Outage, ReadError, SetupError, cause

MODULE = "adapters.service.worker"  # __name__ may be __main__
FROZEN_SECONDS = 60
NICENESS = 5  # so that answers from the store go first

log = logging.getLogger(MODULE)


def open_pool(settings: Settings) -> Pool:
    command = [sys.executable, "-P", "-m", MODULE, work_version()]
    return Pool(command, settings.workers, settings.worker_jobs)


def answers(deliver: Deliver) -> bool:
    """Return whether a worker takes a trifling job."""
    job = ParsePage(page_of_file(PurePath("probe.txt"), b"Is a worker there?"))
    with suppress(ReadError):
        return bool(deliver(lane_of(job), payload_of(job)))
    return False


def work(settings: Settings) -> None:
    """Take jobs from Redis until SIGINT or SIGTERM. Raises SetupError for a wrong setting."""
    from bot.jobs.queue import Queue, consuming  # which a pool's process does without

    if not settings.redis_url:
        raise SetupError(cause("jobs.no_redis"))
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with discreet_logging(settings.log_format):
        try:
            Queue(settings).check()
        except Outage as error:
            log.warning("%s", explain(error.cause))
        if not answers((pool := open_pool(settings)).deliver):
            raise SetupError(cause("doctor.no_pool"))
        with consuming(settings, pool):
            log.info("A worker is ready.")
            stop.wait()


def _work_for_pool(version: str) -> NoReturn:
    """Work until standard input closes, which happens however the pool's owner ends."""
    from knowledge.api.processing import Processor  # which the pool's owner does without

    outcomes = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library may print
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    settings = load_settings()
    with small_heap(), discreet_logging(settings.log_format):
        try:
            if version != work_version():
                raise SetupError(cause("jobs.upgraded"))
            on_gpu = settings.encoder == "sentence-transformers"
            encoder = GpuEncoder() if on_gpu else Encoder.load(settings.model_dir, settings.threads)
        except SetupError as error:
            log.error("%s", explain(error.cause))
            os._exit(CANNOT_START)
        threading.Thread(target=_end_if_frozen, daemon=True).start()
        run = Processor(encoder, settings.fetcher()).run
        answer_pool(sys.stdin.buffer, outcomes, partial(carry_out, run=run))
        os._exit(0)  # a job may still be inside native code


def _end_if_frozen() -> None:
    """End the process if native code holds the interpreter for too long.

    That stops this thread from resetting the timer, which runs without the interpreter.
    """
    while True:
        faulthandler.dump_traceback_later(FROZEN_SECONDS, exit=True)
        time.sleep(FROZEN_SECONDS / 4)


if __name__ == "__main__":
    _work_for_pool(sys.argv[1])
