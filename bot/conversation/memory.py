"""What each person in each chat was last talking about. It stays in memory, and expires."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field

from bot.conversation.targets import OwnCopy, Target
from bot.messages import Message, Part, Quote, Reply, remark
from knowledge.errors import Status
from nlu.understanding import Question

LIFETIME_SECONDS = 30 * 60
MOST_CONVERSATIONS = 2000


@dataclass
class Conversation:
    targets: list[Target] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    more: list[Part] = field(default_factory=list)
    suggested: tuple[str, ...] = ()  # the sites of an open "Did you mean…?"
    awaits_site: bool = False
    pages_shown: int = 0  # of `more`
    unread_site: str | None = None  # the last answer failed on it, so a copy sent next is its
    copy: OwnCopy | None = None


class Memory:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._recent: OrderedDict[tuple[str, str], tuple[float, Conversation]] = OrderedDict()
        self._lock = threading.Lock()

    def recall(self, message: Message) -> Conversation:
        """A message that belongs to no chat stands on its own."""
        if not message.chat:
            return Conversation()
        key, now = (message.chat, message.person), self._clock()
        with self._lock:
            while self._recent and next(iter(self._recent.values()))[0] <= now:
                self._recent.popitem(last=False)
            _, conversation = self._recent.pop(key, (0, Conversation()))
            self._recent[key] = (now + LIFETIME_SECONDS, conversation)
            if len(self._recent) > MOST_CONVERSATIONS:
                self._recent.popitem(last=False)
        return conversation

    def of(self, person: str) -> list[Conversation]:
        with self._lock:
            now = self._clock()
            return [x for key, (end, x) in self._recent.items() if key[1] == person and end > now]

    def forget(self, person: str) -> None:
        with self._lock:
            for key in [key for key in self._recent if key[1] == person]:
                del self._recent[key]


MORE_AT_A_TIME = 3


def next_page(conversation: Conversation) -> Reply:
    if not conversation.questions:
        return remark("chat.nothing_yet", "help")
    intent, waiting = conversation.questions[0].intent, conversation.more
    ends = [n for n, part in enumerate(waiting, 1) if isinstance(part, Quote) or part.url]
    if not ends:
        return remark("chat.no_more", intent)
    cut = ends[:MORE_AT_A_TIME][-1]
    parts, conversation.more = waiting[:cut], waiting[cut:]
    conversation.pages_shown += 1
    quotes = tuple(part for part in parts if isinstance(part, Quote))
    site = conversation.targets[0].site if conversation.targets else None
    return Reply(Status.ANSWERED, tuple(parts), intent, site, quotes=quotes)
