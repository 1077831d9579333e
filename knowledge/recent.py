"""Short-lived memory, shared between threads."""

import threading
import time
from collections import OrderedDict
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """The `most` latest values, each for `seconds`."""

    def __init__(self, most: int, seconds: float) -> None:
        self._most, self._seconds = most, seconds
        self._values: OrderedDict[str, tuple[float, T]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> T | None:
        with self._lock:
            self._expire()
            return self._values.get(key, (0, None))[1]

    def put(self, key: str, value: T) -> None:
        with self._lock:
            self._values[key] = time.monotonic() + self._seconds, value
            self._values.move_to_end(key)
            self._expire()

    def discard(self, key: str) -> None:
        with self._lock:
            self._values.pop(key, None)

    def _expire(self) -> None:
        values, now = self._values, time.monotonic()
        while len(values) > self._most or (values and next(iter(values.values()))[0] <= now):
            values.popitem(last=False)
