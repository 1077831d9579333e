"""Keeps each platform running, whatever becomes of the others."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from typing import Protocol

from adapters.logs import describe
from bot import metrics
from bot.wording import explain
from knowledge.errors import Outage, SetupError

FIRST_RETRY_SECONDS = 2.0
LONGEST_RETRY_SECONDS = 300.0  # Discord resets a token after 1,000 connections in a day
SETTLED_SECONDS = 600.0  # a run this long starts the back-off afresh

log = logging.getLogger(__name__)


class Platform(Protocol):
    name: str

    async def run(self, on_ready: Callable[[], None]) -> None:
        """Run until cancelled. Raises Outage for what may pass, and SetupError for the rest."""


async def run_all(platforms: Sequence[Platform], stopped: set[str]) -> None:
    """Run the platforms until cancelled, adding to `stopped` the name of any that ends for good.

    Raises SetupError for a wrong setting at start-up, or once no platform is left.
    """
    alone = len(platforms) == 1
    try:
        async with asyncio.TaskGroup() as group:
            runs = [
                group.create_task(_keep_running(platform, stopped, alone=alone))
                for platform in platforms
            ]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    raise runs[0].result()


async def _keep_running(platform: Platform, stopped: set[str], *, alone: bool) -> SetupError:
    """Restart `platform` after each failure, and return the error that ends it for good.

    If it is `alone` and can't be reached at start-up, that is taken for a wrong address.
    """
    up, was_up = metrics.PLATFORMS.labels(platform.name), asyncio.Event()
    clock, pause = asyncio.get_running_loop().time, FIRST_RETRY_SECONDS

    def on_ready() -> None:
        was_up.set()
        up.set(1)

    while True:
        started = clock()
        try:
            await platform.run(on_ready)
        except Outage as error:
            if alone and not was_up.is_set():
                raise
            log.warning("%s", explain(error.cause))
        except SetupError as error:
            if not was_up.is_set():
                raise
            log.error("%s", explain(error.cause))
            stopped.add(platform.name)
            return error
        except Exception as error:
            log.error("%s failed: %s", platform.name, describe(error))
        finally:
            up.set(0)
        if clock() - started > SETTLED_SECONDS:
            pause = FIRST_RETRY_SECONDS
        log.info("Starting %s again in %d seconds.", platform.name, pause)
        await asyncio.sleep(pause)
        pause = min(2 * pause, LONGEST_RETRY_SECONDS)
