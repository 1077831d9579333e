"""What the benchmarks share: a stopwatch, a memory gauge, and real policies to time."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeVar

import psutil

from lab import corpora

USUAL_WORDS = 7000

T = TypeVar("T")
Clock = Callable[[], float]


def seconds(work: Callable[[], object], clock: Clock = time.perf_counter) -> float:
    started = clock()
    work()
    return clock() - started


def median_seconds(work: Callable[[T], object], inputs: Iterable[T]) -> float:
    return median(seconds(partial(work, x)) for x in inputs)


def peak_megabytes(status: str) -> float:
    """Return the peak in a process's /proc/self/status. getrusage would start from its parent's."""
    return int(status.partition("VmHWM:")[2].split()[0]) / 1000


def own_peak_megabytes() -> float:
    return peak_megabytes(Path("/proc/self/status").read_text())


def megabytes(process: psutil.Process) -> float:
    """Return the resident size of a process and its children, with their libraries counted once."""
    sizes = [x.memory_info() for x in (process, *process.children())]
    return float(sum(x.rss - x.shared for x in sizes) + max(x.shared for x in sizes)) / 1e6


def words_in(path: Path) -> int:
    return len(path.read_bytes().split())


def usual_policies() -> list[Path]:
    """Return all the policies of `modern`, those nearest to the usual length first."""
    paths = sorted((corpora.ROOT / "modern/policies").glob("*.md"))
    return sorted(paths, key=lambda path: abs(words_in(path) - USUAL_WORDS))
