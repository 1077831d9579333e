"""How much one person, or one group, may ask of a shared server. The counts stay in memory."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial

from bot.messages import Message, Reply, remark
from bot.storage.watches import room_of
from bot.wording import format_wait
from knowledge.cache import ExpiringCache
from knowledge.errors import Status
from nlu.splitting import split_command

MOST_PEOPLE = 20_000
MINUTE, HOUR = 60, 3600


class Allowance:
    """At most `most` uses in any `seconds`, for each person."""

    def __init__(
        self, most: int, seconds: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._most, self._seconds, self._clock = most, seconds, clock
        self._uses = ExpiringCache[str, list[float]](MOST_PEOPLE, seconds)
        self._lock = threading.Lock()

    def spend(self, person: str, amount: int = 1) -> int:
        """Count the uses and return 0, or count nothing and return the seconds to wait."""
        with self._lock:
            now = self._clock()
            uses = [x for x in self._uses.get(person) or () if x > now - self._seconds]
            uses += [now] * min(amount, self._most)
            if len(uses) > self._most:
                return math.ceil(uses[-self._most - 1] + self._seconds - now)
            self._uses[person] = uses
            return 0

    def refund(self, person: str, amount: int) -> None:
        with self._lock:
            self._uses[person] = self._uses.get(person, [])[:-amount]


@dataclass(frozen=True)
class Limits:
    """Each method counts a use, and returns the refusal if it is one too many.

    A group's allowance is for all of its members together, and is above any one member's.
    """

    questions: Allowance = field(default_factory=partial(Allowance, 30, MINUTE))
    new_sites: Allowance = field(default_factory=partial(Allowance, 20, HOUR))
    watches: Allowance = field(default_factory=partial(Allowance, 200, HOUR))
    group_questions: Allowance = field(default_factory=partial(Allowance, 60, MINUTE))
    group_new_sites: Allowance = field(default_factory=partial(Allowance, 40, HOUR))
    group_watches: Allowance = field(default_factory=partial(Allowance, 300, HOUR))
    # A preview comes for nearly every letter typed.
    previews: Allowance = field(default_factory=partial(Allowance, 120, MINUTE))
    erasures: Allowance = field(default_factory=partial(Allowance, 5, MINUTE))
    # Each flood lasts until its room has gone a minute without that refusal.
    floods: ExpiringCache[tuple[str, str], bool] = field(
        default_factory=partial(ExpiringCache, MOST_PEOPLE, MINUTE)
    )

    def ask(self, message: Message) -> Reply | None:
        """Count a message. Having asked too much never keeps anyone from being forgotten."""
        if message.preview or split_command(message.text)[0] == "forget":
            own = self.previews if message.preview else self.erasures
            refusal = _refusal("limits.own.questions", "other", own.spend(message.person))
            return self._in_flood(refusal, message, f"{message.person}/forget")
        spender = message.client or message.person
        if seconds := self.questions.spend(spender):
            refusal = _refusal("limits.own.questions", "other", seconds)
            return self._in_flood(refusal, message, spender)
        if message.chat and (seconds := self.group_questions.spend(room_of(message.chat))):
            self.questions.refund(spender, 1)
            refusal = _refusal("limits.group.questions", "other", seconds)
            return self._in_flood(refusal, message, "")
        return None

    def ingest(self, message: Message, intent: str, sites: int) -> Reply | None:
        return _spend("readings", self.new_sites, self.group_new_sites, message, intent, sites)

    def watch(self, message: Message, sites: int) -> Reply | None:
        return _spend("watches", self.watches, self.group_watches, message, "watch", sites)

    def _in_flood(self, refusal: Reply | None, message: Message, cause: str) -> Reply | None:
        """Mark a refusal as repeated, unless it is the room's first for that `cause` lately."""
        if not refusal:
            return None
        flood = room_of(message.chat), cause
        repeated = flood in self.floods
        self.floods[flood] = True
        return replace(refusal, repeated=repeated)


def _spend(
    what: str, own: Allowance, shared: Allowance, message: Message, intent: str, amount: int
) -> Reply | None:
    spender = message.client or message.person
    if seconds := own.spend(spender, amount):
        return _refusal(f"limits.own.{what}", intent, seconds)
    if message.chat and (seconds := shared.spend(room_of(message.chat), amount)):
        own.refund(spender, amount)
        return _refusal(f"limits.group.{what}", intent, seconds)
    return None


def _refusal(key: str, intent: str, seconds: int) -> Reply | None:
    if not seconds:
        return None
    minutes = math.ceil(seconds / MINUTE)  # rounded up, so that the next try isn't too early
    wait = format_wait(timedelta(seconds=seconds if seconds < MINUTE else minutes * MINUTE))
    return replace(remark(key, intent, Status.REFUSED, wait=wait), retry_after=seconds)
