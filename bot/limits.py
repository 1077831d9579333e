"""How much one person may ask of a shared server. The counts stay in memory."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from bot.messages import Reply
from bot.replies import remark
from knowledge.errors import Status
from knowledge.recent import Recent

MOST_PEOPLE = 20_000


class Allowance:
    """At most `most` uses in any `seconds`, for each person."""

    def __init__(
        self, most: int, seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._most, self._seconds, self._clock = most, seconds, clock
        self._uses = Recent[list[float]](MOST_PEOPLE, seconds)
        self._lock = threading.Lock()

    def spend(self, person: str, amount: int = 1) -> int:
        """0 if it is granted. Otherwise nothing is spent, and this is the seconds to wait."""
        with self._lock:
            now = self._clock()
            uses = [x for x in self._uses.get(person) or () if x > now - self._seconds]
            uses += [now] * min(amount, self._most)
            if len(uses) > self._most:
                return math.ceil(uses[-self._most - 1] + self._seconds - now)
            self._uses.put(person, uses)
            return 0


@dataclass(frozen=True)
class Limits:
    """Each method counts a use, and returns the refusal if it is one too many."""

    questions: Allowance = field(default_factory=lambda: Allowance(30, 60))
    readings: Allowance = field(default_factory=lambda: Allowance(20, 3600))

    def ask(self, person: str) -> Reply | None:
        return _refusal("chat.too_fast", "other", self.questions.spend(person))

    def read(self, person: str, intent: str, sites: int) -> Reply | None:
        return _refusal("chat.too_many_new", intent, self.readings.spend(person, sites))


def _refusal(key: str, intent: str, seconds: int) -> Reply | None:
    if not seconds:
        return None
    number, unit = (seconds, "second") if seconds < 60 else (math.ceil(seconds / 60), "minute")
    wait = f"{number} {unit}{'s' * (number > 1)}"
    return replace(remark(key, intent, Status.REFUSED, wait=wait), retry_after=seconds)
