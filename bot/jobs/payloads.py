"""Jobs and their outcomes as one line of JSON each. Nothing is pickled: a worker may be hostile."""

import logging
from collections.abc import Callable
from enum import StrEnum
from functools import cache
from typing import Any, TypeVar, get_args

from pydantic import ConfigDict, TypeAdapter

from bot.wording import explain
from knowledge.api.workers import Job, RunJob, models_version
from knowledge.errors import Cause, ReadError, SetupError, Status, cause

FORMAT = 3  # of the jobs and their results

Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Lane(StrEnum):
    """Each has places of its own, so that no kind of job can crowd out another."""

    QUESTIONS = "questions"
    BACKGROUND = "background"
    QUESTION_FETCHES = "question_fetches"
    BACKGROUND_FETCHES = "background_fetches"


Deliver = Callable[[Lane, bytes], bytes]  # from a job to its outcome; raises ReadError


def work_version() -> str:
    """Return the version that two processes must have in common to share work."""
    return f"{FORMAT}_{models_version()}"


def lane_of(job: Job[Any]) -> Lane:
    if not job.analyses:
        return Lane.BACKGROUND_FETCHES if job.background else Lane.QUESTION_FETCHES
    return Lane.BACKGROUND if job.background else Lane.QUESTIONS


def payload_of(job: Job[Any]) -> bytes:
    kind: Any = type(job)
    return b"%b %b" % (kind.__name__.encode(), _json(kind).dump_json((job, None)))


def carry_out(payload: bytes, run: RunJob) -> bytes:
    """Run the job in `payload`, and return its outcome, even if it failed."""
    try:
        name, _, content = payload.partition(b" ")
        kind: Any = {x.__name__.encode(): x for x in Job.__subclasses__()}[name]
        job, _ = _json(kind).validate_json(content)
        return _json(_result_type(kind)).dump_json((run(job), None))
    except ReadError as error:
        return failed_outcome(error)
    except SetupError as error:  # such as a model that can't be downloaded
        log.error("%s", explain(error.cause))
    except Exception:
        log.exception("A job failed:")
    return failed_outcome(ReadError(Status.UNREADABLE, cause("jobs.failed")))


def failed_outcome(error: ReadError) -> bytes:
    return _json(str).dump_json((None, (error.status, error.cause)))


def result_in(outcome: bytes, job: Job[Result]) -> Result:
    """Return the result of `job`, or raise the ReadError with which it failed."""
    result: Result
    result, failure = _json(_result_type(type(job))).validate_json(outcome)
    if failure:
        raise ReadError(*failure)
    return result


def _result_type(kind: Any) -> Any:  # noqa: ANN401
    return get_args(kind.__orig_bases__[0])[0]


@cache
def _json(kind: Any) -> TypeAdapter[Any]:  # noqa: ANN401
    """Return the adapter for a pair: a value of `kind`, or else a failure."""
    config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    return TypeAdapter(tuple[kind | None, tuple[Status, Cause] | None], config=config)
