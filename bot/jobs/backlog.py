"""Analyse what was imported, or what older models analysed, before anyone has to wait for it."""

import logging
import time
from contextlib import AbstractContextManager

from bot.jobs.periodic import repeating
from bot.storage import Store
from knowledge.api.store import Library
from knowledge.api.workers import models_version
from knowledge.errors import Busy

REST = 1  # times as long as the work took, so that the backlog has half of the time at most
FIRST_LOOK_SECONDS = 2.0
LOOK_SECONDS = 30.0
FINISH_SECONDS = 0.5

log = logging.getLogger(__name__)


def working_through_backlog(library: Library[Store]) -> AbstractContextManager[None]:
    """Return a block during which outdated sites are analysed, one at a time."""
    waiting: list[str] = []
    failed: set[str] = set()

    def step() -> float:
        if not waiting:
            waiting.extend(set(library.store.unanalysed(models_version())) - failed)
            if not waiting:
                return LOOK_SECONDS
            log.info("Analysing %d stored policies in the background.", len(waiting))
        site, started = waiting.pop(), time.monotonic()
        try:
            library.analyse(site)
        except Busy:
            return LOOK_SECONDS
        except Exception:
            log.exception("Could not analyse a stored policy:")
            failed.add(site)
        return REST * (time.monotonic() - started)

    return repeating("look for policies to analyse", step, FIRST_LOOK_SECONDS)


def finishing_analyses(library: Library[Store]) -> AbstractContextManager[None]:
    """Return a block during which the analyses that first answers left are finished."""

    def step() -> float:
        library.finish()
        return FINISH_SECONDS

    return repeating("finish an analysis", step, FINISH_SECONDS)
