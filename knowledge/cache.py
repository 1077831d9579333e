"""A cache whose entries expire, safe to share between threads."""

import threading
import time
from collections.abc import Callable, Iterator, MutableMapping
from typing import TypeVar

from cachetools import TTLCache

Key = TypeVar("Key")
Value = TypeVar("Value")


class ExpiringCache(MutableMapping[Key, Value]):
    """Holds up to `maxsize` values, each for `ttl` seconds. The least recently used goes first."""

    def __init__(
        self, maxsize: int, ttl: float, timer: Callable[[], float] = time.monotonic
    ) -> None:
        self._cache: TTLCache[Key, Value] = TTLCache(maxsize, ttl, timer)
        self._lock = threading.Lock()

    def __getitem__(self, key: Key) -> Value:
        with self._lock:
            self._cache.expire()  # so that what has expired also leaves memory
            return self._cache[key]

    def __setitem__(self, key: Key, value: Value) -> None:
        with self._lock:
            self._cache[key] = value

    def __delitem__(self, key: Key) -> None:
        """Remove `key`. It is no error if it has gone, since it can expire at any moment."""
        with self._lock:
            self._cache.pop(key, None)

    def __iter__(self) -> Iterator[Key]:
        with self._lock:
            return iter(list(self._cache))

    def __len__(self) -> int:
        with self._lock:
            return len(self._cache)
