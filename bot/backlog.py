"""Analyse what was imported, or what older models read, before anyone has to wait for it."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from knowledge.analysis.pipeline import models_version
from knowledge.library import Library

REST = 3  # times as long as the work took, so that the backlog has a quarter of the time at most
FIRST_LOOK_SECONDS = 2.0
LOOK_SECONDS = 30.0

log = logging.getLogger(__name__)


@contextmanager
def working_through_backlog(library: Library) -> Iterator[None]:
    """Works in a thread while the block runs. Leaving it waits for the policy in hand."""
    stop = threading.Event()
    thread = threading.Thread(target=_work, args=[library, stop], name="backlog")
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def _work(library: Library, stop: threading.Event) -> None:
    pause = FIRST_LOOK_SECONDS
    failed: set[str] = set()
    while not stop.wait(pause):
        pause = LOOK_SECONDS
        try:
            sites = [x for x in library.store.unanalysed(models_version()) if x not in failed]
        except Exception:
            log.exception("Could not look for policies to analyse:")
            continue
        if sites:
            log.info("Analysing %d stored policies in the background.", len(sites))
        for site in sites:
            started = time.monotonic()
            try:
                library.analyse(site)
            except Exception:  # one policy must not end the work on the others
                log.exception("Could not analyse a stored policy:")
                failed.add(site)
            if stop.wait(REST * (time.monotonic() - started)):
                return
