"""How `serve` has a job run by a worker, wherever the workers are."""

import logging
import time

from bot import metrics
from bot.jobs.payloads import Deliver, Result, lane_of, payload_of, result_in
from knowledge.api.workers import Job, RunJob
from knowledge.errors import Busy

log = logging.getLogger(__name__)


def run_by(deliver: Deliver) -> RunJob:
    """Return a function that sends a job through `deliver`, and waits for its result."""

    def run(job: Job[Result]) -> Result:
        lane, state, started = lane_of(job), "failed", time.monotonic()
        try:
            result, state = result_in(deliver(lane, payload_of(job)), job), "done"
            return result
        except Busy:
            state = "busy"
            raise
        finally:
            seconds = round(time.monotonic() - started, 2)
            metrics.JOBS.labels(lane, state).observe(seconds)
            log.info("A job ended.", extra={"lane": lane, "state": state, "seconds": seconds})

    return run
