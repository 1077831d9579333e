"""What each person in each chat was last talking about. It stays in memory, and expires."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from bot.conversation.copies import OwnCopy
from bot.conversation.targets import Target
from bot.messages import Message, Part
from knowledge.cache import ExpiringCache
from knowledge.regions import Region
from nlu.request import Request

LIFETIME_SECONDS = 30 * 60
MOST_CONVERSATIONS = 2000


@dataclass
class Conversation:
    request: Request | None = None  # the last that asked about a site
    targets: list[Target] = field(default_factory=list)
    earlier: list[Target] = field(default_factory=list)  # the targets before those
    more: list[Part] = field(default_factory=list)  # further quotes, not shown yet
    pages_shown: int = 0  # of `more`
    suggested: tuple[str, ...] = ()  # the sites of an open "Did you mean…?"
    awaits_site: bool = False
    unread_site: str | None = None  # the last answer failed on it, so a copy sent next is its
    copy: OwnCopy | None = None
    region: Region | None = None  # of someone who has no stored profile, as in the terminal


class Memory:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._conversations = ExpiringCache[tuple[str, str], Conversation](
            MOST_CONVERSATIONS, LIFETIME_SECONDS, clock
        )

    def recall(self, message: Message) -> Conversation:
        """Return the sender's conversation, and renew it. A message in no chat stands alone."""
        if not message.chat:
            return Conversation()
        key = message.chat, message.person
        conversation = self._conversations[key] = self._conversations.get(key) or Conversation()
        return conversation

    def forget(self, person: str) -> list[Conversation]:
        """Remove a person's conversations in every chat, and return them."""
        keys = [key for key in self._conversations if key[1] == person]
        return [found for key in keys if (found := self._conversations.pop(key, None))]
