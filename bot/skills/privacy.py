"""The bot's own privacy: what it keeps about the asker, and erasing that."""

from bot.conversation.commands import command_in
from bot.conversation.memory import Conversation, Memory
from bot.conversation.targets import Address, readable
from bot.messages import Line, Message, Reply
from bot.storage import Store
from bot.storage.watches import room_of
from bot.wording import join_words, say
from knowledge.errors import Status
from knowledge.library import Library


class Privacy:
    def __init__(self, library: Library[Store], memory: Memory) -> None:
        self._library, self._store, self._memory = library, library.store, memory

    def shortcut(self, message: Message) -> Reply | None:
        """Neither takes words: "/forget example.com" must not erase all of a chat's watches."""
        name, rest = command_in(message.text)
        if name not in ("privacy", "forget"):
            return None
        if name == "privacy":
            lines = self._kept(message)
        else:
            everything = rest.lower().strip(" .!") in ("", "me", "all", "everything", "please")
            lines = self._forget(message) if everything else [Line(say("forget.no_words"))]
        return Reply(Status.ANSWERED, tuple(lines), "help")

    def _kept(self, message: Message) -> list[Line]:
        """Only this chat's: others may see the reply."""
        own = [*self._stored(message), *_remembered(self._memory.recall(message))]
        return [
            Line(say("privacy.title"), strong=True),
            Line(say("privacy.rules")),
            Line("\n".join([say("privacy.here"), *own]) if own else say("privacy.nothing")),
            Line(say("privacy.closing")),
        ]

    def _stored(self, message: Message) -> list[str]:
        sites, waiting = self._store.chats.kept(room_of(message.chat))
        if not sites:
            return []
        server = message.alerting.server if message.alerting else ""
        pace = "weekly" if self._store.outbox.digest_at(message.chat) else "instant"
        return [
            say("privacy.address", address=join_words([message.chat, *filter(None, [server])])),
            say("privacy.watches", sites=join_words([readable(site) for site in sites]), pace=pace),
            *[say("privacy.waiting", number=waiting)] * bool(waiting),
        ]

    def _forget(self, message: Message) -> list[Line]:
        for conversation in self._memory.of(message.person):
            if copy := conversation.copy:
                copy.shelf.discard(copy.token)
            for target in conversation.targets:
                if isinstance(target, Address):
                    self._library.forget_address(target.url)
        self._memory.forget(message.person)
        if not message.alerting:
            return [Line(say("forget.conversation"), strong=True)]
        if not message.alerting.may_manage():
            return [Line(say("forget.conversation"), strong=True), Line(say("forget.not_manager"))]
        clean = self._store.chats.forget(room_of(message.chat))
        after = say("forget.elsewhere" if clean else "forget.again")
        return [Line(say("forget.done"), strong=True), Line(after)]


def _remembered(conversation: Conversation) -> list[str]:
    sites = [readable(x.site) for x in conversation.targets if x.site]
    lines = []
    if conversation.questions or sites:
        lines.append(say("privacy.about" if sites else "privacy.question", sites=join_words(sites)))
    if conversation.copy and conversation.copy.policy:
        lines.append(say("privacy.copy"))
    return lines
