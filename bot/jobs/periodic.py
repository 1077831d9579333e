"""Threads that repeat a step for as long as `serve` runs."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bot.wording import explain
from knowledge.errors import SetupError

RETRY_SECONDS = 5.0
STOP_SECONDS = 5.0

log = logging.getLogger(__name__)


@contextmanager
def repeating(
    what: str, step: Callable[[], float], first_pause: float, threads: int = 1
) -> Iterator[None]:
    """Repeat `step` in the background during the block. It returns the seconds until the next.

    A step that fails is logged and tried again.
    A step that is slow to stop is abandoned, so it must write only once, at its end.
    """
    stop = threading.Event()

    def work() -> None:
        pause = first_pause
        while not stop.wait(pause):
            try:
                pause = step()
            except SetupError as error:  # such as a full disk, which has a remedy
                log.error("Could not %s. %s", what, explain(error.cause))
                pause = RETRY_SECONDS
            except Exception:
                log.exception("Could not %s:", what)
                pause = RETRY_SECONDS

    running = [threading.Thread(target=work, name=what, daemon=True) for _ in range(threads)]
    for thread in running:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        deadline = time.monotonic() + STOP_SECONDS
        for thread in running:
            thread.join(max(deadline - time.monotonic(), 0))
