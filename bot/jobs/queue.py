"""The queue on Redis. Dramatiq delivers each job to a worker, which runs it in a pool of its own.

A message holds only a key. The job and its outcome lie under that key for as long as their sender
waits, because Dramatiq keeps a failed message for days, and a job may hold a person's file.
"""

import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import dramatiq
import redis
from dramatiq.brokers.redis import RedisBroker
from dramatiq.middleware import Retries, TimeLimit
from redis.backoff import ConstantBackoff, NoBackoff
from redis.retry import Retry

from bot.jobs.payloads import Lane, failed_outcome, work_version
from bot.jobs.pool import SHARED_ATTEMPTS, Pool
from bot.settings import Settings
from bot.wording import explain
from knowledge.errors import Busy, Outage, ReadError, SetupError, Status, cause

KEPT_SECONDS = 20  # after its sender last waited for a job
NO_WORKER_SECONDS = 30.0
QUESTION_SECONDS, BACKGROUND_SECONDS = 300.0, 1200.0  # the longest waits, with every retry
TIMEOUT_SECONDS = 5
RECONNECT_SECONDS = 0.5
GRACE_SECONDS = 3.0
LOOK_MILLISECONDS = 100
ACTOR = "job"
ASKED = (Lane.QUESTIONS, Lane.QUESTION_FETCHES)

log = logging.getLogger(__name__)


class Queue:
    """The sender's end. Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self._broker = _broker(settings, Retry(NoBackoff(), 1))
        self._redis, self._closed = self._broker.client, threading.Event()

    def check(self) -> None:
        """Raise Outage if Redis is down, or SetupError if it refuses us."""
        try:
            self._redis.ping()
        except redis.RedisError as error:  # its message may hold the address
            kind = SetupError if isinstance(error, redis.AuthenticationError) else Outage
            raise kind(cause("jobs.redis_down", why=type(error).__name__)) from None

    def close(self) -> None:
        """Make every job raise Busy."""
        self._closed.set()

    def deliver(self, lane: Lane, payload: bytes, seconds: float | None = None) -> bytes:
        """Return the job's outcome. Raises Busy if no worker gives one in time."""
        key, sent = f"{self._broker.namespace}:job:{secrets.token_hex(8)}", False
        message: dramatiq.Message[None] = dramatiq.Message(lane, ACTOR, (lane, key), {}, {})
        seconds = seconds or (QUESTION_SECONDS if lane in ASKED else BACKGROUND_SECONDS)
        started = hoped_at = time.monotonic()
        try:
            while not self._closed.is_set() and time.monotonic() - started < seconds:
                try:
                    # Again, if Redis has restarted and lost it.
                    if not (sent and self._redis.expire(key, KEPT_SECONDS)):
                        sent = False
                        self._redis.set(key, payload, ex=KEPT_SECONDS)
                        sent = bool(self._broker.enqueue(message))
                    if found := self._redis.blpop([f"{key}:outcome"], timeout=1):
                        return bytes(found[1])
                    if self._has_workers():
                        hoped_at = time.monotonic()
                except redis.RedisError:
                    self._closed.wait(RECONNECT_SECONDS)
                if time.monotonic() - hoped_at > NO_WORKER_SECONDS:
                    log.error("No worker of this release answers. Run `fineprint doctor`.")
                    break
            raise Busy
        finally:
            with suppress(redis.RedisError):
                self._redis.delete(key, f"{key}:starts")

    def _has_workers(self) -> bool:
        broker = self._broker
        since = 1000 * time.time() - broker.heartbeat_timeout
        alive = self._redis.zrangebyscore(f"{broker.namespace}:__heartbeats__", since, "+inf")
        return any(name != broker.broker_id.encode() for name in alive)


@contextmanager
def consuming(settings: Settings, pool: Pool) -> Iterator[None]:
    """Take jobs for `pool` during the block, waiting for Redis whenever it is down.

    Afterwards, finish what takes only a moment, and hand back the rest.
    """
    broker = _broker(settings, Retry(_LoggedPause(RECONNECT_SECONDS), -1))
    broker.add_middleware(TimeLimit(time_limit=1000 * BACKGROUND_SECONDS))
    broker.add_middleware(Retries(max_retries=5, min_backoff=500, max_backoff=5000))
    broker.emit_after("process_boot")
    worker = dramatiq.Worker(broker, queues=set(Lane), worker_threads=sum(pool.places.values()))
    suspects = threading.Lock()

    def count(key: str, step: int) -> int:
        counting = broker.client.pipeline().incr(key, step).expire(key, int(BACKGROUND_SECONDS))
        return int(counting.execute()[0])

    def run(lane: str, key: str) -> None:
        if not (payload := broker.client.get(key)):
            return  # nobody waits for it any more
        # The pool deals with a crash of its own. This counts the deaths of a whole worker, and
        # keeps the jobs that saw two of them apart, so that the third shows whose fault it is.
        starts = f"{key}:starts"
        with suspects if int(broker.client.get(starts) or 0) >= SHARED_ATTEMPTS else nullcontext():
            try:
                if count(starts, 1) > SHARED_ATTEMPTS + 1:
                    raise ReadError(Status.UNREADABLE, cause("jobs.crashes"))
                outcome = pool.deliver(Lane(lane), payload)
            except Busy:
                count(starts, -1)
                raise dramatiq.Retry from None
            except ReadError as error:
                outcome = failed_outcome(error)
        place = f"{key}:outcome"
        broker.client.pipeline().rpush(place, outcome).expire(place, KEPT_SECONDS).execute()

    # Before any lane, or a job that is already waiting could find no actor and be thrown away.
    dramatiq.actor(actor_name=ACTOR, broker=broker)(run)
    worker.start()
    for lane, places in pool.places.items():
        # Read when a lane is declared. A worker takes no more than it can start at once.
        worker.queue_prefetch = places
        worker.worker_timeout = LOOK_MILLISECONDS * (1 if lane in ASKED else 2)
        broker.declare_queue(lane)
    try:
        yield
    finally:
        stopping = threading.Thread(target=worker.stop, daemon=True)
        stopping.start()
        stopping.join(GRACE_SECONDS)
        pool.close()
        stopping.join(GRACE_SECONDS)


class _LoggedPause(ConstantBackoff):
    def compute(self, failures: int) -> float:
        if failures == 1:
            log.warning("%s", explain(cause("jobs.redis_awaited")))
        return RECONNECT_SECONDS


def _broker(settings: Settings, retry: Retry) -> Any:  # noqa: ANN401
    """Return a broker under this release's name, so that no worker takes another release's jobs."""
    try:
        client = redis.from_url(
            settings.redis_url.get_secret_value().strip() if settings.redis_url else "",
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            max_connections=1024,  # one for each job that is waited for
            retry=retry,
            retry_on_error=[redis.ConnectionError, redis.TimeoutError],
        )
    except ValueError:
        raise SetupError(cause("jobs.redis_url")) from None
    return RedisBroker(  # type: ignore[no-untyped-call]
        client=client,
        middleware=[],
        namespace=f"fineprint:{work_version()}",
        heartbeat_timeout=1000 * settings.lease_seconds,
        maintenance_chance=200_000,  # in a million commands; it finds the jobs of dead workers
        dead_message_ttl=1000 * KEPT_SECONDS,
    )
