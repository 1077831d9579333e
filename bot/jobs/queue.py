"""What passes between `serve` and its workers, as JSON in huey's queues.

Only huey's storage is used. Its consumer would pickle, and it loses the task of a worker that dies.
"""

import logging
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from enum import StrEnum
from typing import Any, Literal, TypeVar

from huey.storage import RedisStorage, SqliteStorage
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from redis import ConnectionPool, RedisError

from bot.settings import Settings
from knowledge.api.workers import Order, OrderResult, models_version
from knowledge.errors import Cause, Outage, SetupError, Status, cause

FORMAT = 2  # of Job and Note
TIMEOUT_SECONDS = 5

log = logging.getLogger(__name__)


def work_version() -> str:
    """Return the version that two processes must have in common to share work."""
    return f"{FORMAT}_{models_version()}"


class Lane(StrEnum):
    """The queues, in the order in which workers look at them."""

    QUESTIONS = "questions"
    BACKGROUND = "background"


class _Json(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", frozen=True)

    ticket: str
    version: str = Field(default_factory=work_version)


class Job(_Json):
    """One order for a worker. With no `order`, it only asks whether a worker is there.

    One that may have killed a worker runs `alone`, so that a second death is surely its own.
    """

    reply_to: str
    lease_seconds: float
    order: Order | None = None
    alone: bool = False


class Note(_Json):
    """A worker's word on a job. If it `failed`, `status` and `cause` are the ReadError's."""

    state: Literal["working", "done", "failed", "returned"]
    result: OrderResult | None = None
    status: Status = Status.UNREADABLE
    cause: Cause = Cause("jobs.failed")


Message = TypeVar("Message", Job, Note)


class Queue:
    """Carries jobs and notes. Each method raises Outage if the queue can't be used.

    Safe to share between threads.
    Jobs wait under their version, so during an upgrade an old worker takes none of the new.
    """

    def __init__(self, settings: Settings) -> None:
        self._path = settings.home / "queue.db"
        self._url = settings.redis_url and settings.redis_url.get_secret_value().strip()
        self._storages: dict[str, Any] = {}

    @property
    def name(self) -> str:
        return "Redis" if self._url else str(self._path)

    def send(self, job: Job, lane: Lane) -> None:
        with self._lane(lane) as storage:
            storage.enqueue(job.model_dump_json().encode())

    def take(self, lane: Lane) -> Job | None:
        with self._lane(lane) as storage:
            return _parsed(Job, storage.dequeue())

    def waiting(self, lane: Lane) -> int:
        with self._lane(lane) as storage:
            return int(storage.queue_size())

    def clear(self, lane: Lane) -> None:
        with self._lane(lane) as storage:
            storage.flush_queue()

    def answer(self, job: Job, note: Note) -> None:
        with self._storage(job.reply_to) as storage:
            storage.enqueue(note.model_dump_json().encode())

    def hear(self, address: str) -> Note | None:
        with self._storage(address) as storage:
            return _parsed(Note, storage.dequeue())

    def generation(self) -> object:
        """Return a value that changes when the queue loses its contents, as when Redis restarts."""
        with self._storage("state") as storage:
            storage.put_if_empty("generation", secrets.token_bytes(8))
            return storage.peek_data("generation")

    def _lane(self, lane: Lane) -> AbstractContextManager[Any]:
        return self._storage(f"{lane}_{work_version()}")

    @contextmanager
    def _storage(self, name: str) -> Iterator[Any]:
        try:
            if name not in self._storages:
                self._storages[name] = self._open(f"fineprint_{name}")
            yield self._storages[name]
        except RedisError as error:  # its message may hold the address
            raise Outage(cause("jobs.redis_down", why=type(error).__name__)) from None
        except (sqlite3.Error, OSError) as error:
            path, why = str(self._path), str(error)
            raise Outage(cause("jobs.queue_unusable", path=path, why=why)) from None

    def _open(self, name: str) -> object:
        if not self._url:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            storage = SqliteStorage(name, str(self._path), 1, False, timeout=TIMEOUT_SECONDS)
            storage.sql("pragma secure_delete = on")
            return storage
        try:
            limits = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), TIMEOUT_SECONDS)
            pool = ConnectionPool.from_url(self._url, **limits)
        except ValueError:
            raise SetupError(cause("jobs.redis_url")) from None
        return RedisStorage(name, blocking=False, connection_pool=pool)


def _parsed(kind: type[Message], content: bytes | None) -> Message | None:
    try:
        return None if content is None else kind.model_validate_json(content)
    except ValidationError:
        log.warning("Dropped a message in the queue that is no %s.", kind.__name__)
        return None
