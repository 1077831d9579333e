"""Makes a long-running process give freed memory back. glibc would keep a third more."""

import ctypes
import platform
from contextlib import AbstractContextManager, nullcontext

from bot.jobs.periodic import repeating

M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # from malloc.h
ARENAS = 1  # the default is eight for each core, and none lends its free space to another
OWN_MAPPING = 2**20  # bytes; left alone, this rises to the largest block ever freed
TRIM_SECONDS = 1.0


def small_heap() -> AbstractContextManager[None]:
    """Tune malloc, and return a context that trims the heap. Call it before any thread starts."""
    if platform.libc_ver()[0] != "glibc":
        return nullcontext()
    libc = ctypes.CDLL(None)
    libc.mallopt(M_ARENA_MAX, ARENAS)
    libc.mallopt(M_MMAP_THRESHOLD, OWN_MAPPING)

    def trim() -> float:
        libc.malloc_trim(0)
        return TRIM_SECONDS

    return repeating("give memory back", trim, TRIM_SECONDS)
