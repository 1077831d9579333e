"""What each person in each chat was last talking about. It stays in memory, and expires."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from bot.conversation.copies import COPY_SECONDS, OwnCopy
from bot.conversation.targets import Address, Target
from bot.messages import Message, Part
from bot.storage import Store
from knowledge.api.store import Library
from knowledge.cache import ExpiringCache
from knowledge.regions import Region
from nlu.request import Request

LIFETIME_SECONDS = 30 * 60
MOST_CONVERSATIONS = 2000
LANGUAGE_SECONDS, MOST_LANGUAGES = 7 * 24 * 3600, 20_000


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
    chosen_language: str | None = None  # likewise
    language: str | None = None  # of the last message that told one
    forgotten: bool = False  # so work that is still under way for it must keep nothing


class Memory:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._conversations = ExpiringCache[tuple[str, str], Conversation](
            MOST_CONVERSATIONS, LIFETIME_SECONDS, clock
        )
        # How to erase each address or copy, by who gave it. One can outlast its conversation.
        self._given = ExpiringCache[tuple[str, str], Callable[[], object]](
            MOST_CONVERSATIONS, COPY_SECONDS, clock
        )
        # The language that each person last wrote in.
        self.languages = ExpiringCache[str, str](MOST_LANGUAGES, LANGUAGE_SECONDS, clock)

    def recall(self, message: Message) -> Conversation:
        """Return the sender's conversation, and renew it. A message in no chat stands alone."""
        if not message.chat:
            return Conversation()
        key = message.chat, message.person
        conversation = self._conversations[key] = self._conversations.get(key) or Conversation()
        return conversation

    def note_given(
        self, person: str, conversation: Conversation, target: Target, library: Library[Store]
    ) -> None:
        """Note an address or copy that has just been loaded, or erase it if /forget came first."""
        erase: Callable[[], object]
        if isinstance(target, Address):
            name, erase = target.url, partial(library.forget_address, target.url)
        elif isinstance(target, OwnCopy):
            name, erase = target.token, partial(target.cache.pop, target.token, None)
        else:
            return
        self._given[person, name] = erase
        if conversation.forgotten:
            del self._given[person, name]
            erase()

    def forget(self, person: str) -> None:
        """Erase a person's conversations in every chat, their language, and all that they gave."""
        self.languages.pop(person, None)
        for key in self._conversations:
            if key[1] == person and (conversation := self._conversations.pop(key, None)):
                conversation.forgotten = True
        for key in self._given:
            if key[0] == person and (erase := self._given.pop(key, None)):
                erase()
