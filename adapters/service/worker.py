"""A worker's process: `fineprint worker`, or the one that `serve` keeps running beside itself."""

import faulthandler
import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from adapters.logs import discreet_logging
from adapters.service.heap import small_heap
from bot.jobs.queue import Queue
from bot.jobs.worker import Worker
from bot.settings import Settings, load_settings
from bot.wording import explain
from knowledge.api.workers import Encoder, GpuEncoder, Processor
from knowledge.errors import SetupError

FROZEN_SECONDS = 120
RESTART_SECONDS = 1.0
STOP_SECONDS = 5.0
NICENESS = 15
# A worker parses strangers' pages, so it gets no secret that it doesn't need.
WITHHELD_SETTINGS = ("FINEPRINT_TELEGRAM_", "FINEPRINT_DISCORD_", "FINEPRINT_LLM_")

log = logging.getLogger("adapters.service.worker")  # __name__ may be __main__


def work(settings: Settings, stop: threading.Event) -> NoReturn:
    """Take jobs until `stop`, SIGINT or SIGTERM, and then end the process."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    status = 0
    with small_heap(), discreet_logging(settings.log_format):
        try:
            queue = Queue(settings)
            queue.generation()
            on_gpu = settings.encoder == "sentence-transformers"
            encoder = GpuEncoder() if on_gpu else Encoder.load(settings.model_dir, settings.threads)
            processor = Processor(encoder, settings.fetcher())
            threading.Thread(target=_end_if_frozen, args=[stop], daemon=True).start()
            log.info("A worker is ready, on the queue in %s.", queue.name)
            Worker(queue, processor.process, settings.worker_jobs).run(stop)
        except SetupError as error:
            log.error("%s", explain(error.cause))
            status = 1
    os._exit(status)  # a job that was handed back may still be inside native code


@contextmanager
def embedded_worker() -> Iterator[None]:
    """Keep a worker running while the block runs.

    It has its own process, so that a page can't crash the bots or hold up an answer.
    """
    stop, lock = threading.Event(), threading.Lock()
    process = _start()

    def keep_running() -> None:
        nonlocal process
        while True:
            status = process.wait()
            if stop.wait(RESTART_SECONDS):
                return
            log.warning("The embedded worker ended with status %d. Starting another.", status)
            with lock, suppress(OSError):
                if not stop.is_set():
                    process = _start()

    threading.Thread(target=keep_running, name="worker", daemon=True).start()
    try:
        yield
    finally:
        with lock:
            stop.set()
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_SECONDS)
        process.kill()


def _start() -> "subprocess.Popen[bytes]":
    """Start a worker in its own process group, so that Ctrl-C lets answers under way finish."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith(WITHHELD_SETTINGS)
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "adapters.service.worker"],
        stdin=subprocess.PIPE,
        env=environment,
        process_group=0 if os.name == "posix" else None,
    )


def _end_if_frozen(stop: threading.Event) -> None:
    """End the process if native code holds the interpreter for too long.

    That stops this thread from resetting the timer, which runs without the interpreter.
    """
    while True:
        faulthandler.dump_traceback_later(FROZEN_SECONDS, exit=True)
        if stop.wait(FROZEN_SECONDS / 4):
            return


def _work_for_parent() -> None:
    """Work until standard input closes, which happens however `serve` ends."""
    stop = threading.Event()

    def stop_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    if hasattr(os, "nice"):
        os.nice(NICENESS)
    threading.Thread(target=stop_with_parent, daemon=True).start()
    work(load_settings(), stop)


if __name__ == "__main__":
    _work_for_parent()
