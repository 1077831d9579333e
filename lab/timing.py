"""What the benchmarks share: a stopwatch, and real policies to time."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeVar

from lab import corpora

USUAL_WORDS = 7000

T = TypeVar("T")
Clock = Callable[[], float]


def seconds(job: Callable[[], object], clock: Clock = time.perf_counter) -> float:
    started = clock()
    job()
    return clock() - started


def median_seconds(job: Callable[[T], object], inputs: Iterable[T]) -> float:
    return median(seconds(partial(job, x)) for x in inputs)


def words_in(path: Path) -> int:
    return len(path.read_bytes().split())


def usual_policies() -> list[Path]:
    """All of `modern`, those nearest to the usual length first."""
    paths = sorted((corpora.ROOT / "modern/policies").glob("*.md"))
    return sorted(paths, key=lambda path: abs(words_in(path) - USUAL_WORDS))
