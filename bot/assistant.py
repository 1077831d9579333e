"""The core that every adapter talks to: a Message in, a Reply out."""

from collections.abc import Sequence
from dataclasses import replace

from bot.dialogue import Dialogue, Task
from bot.memory import Conversation, Memory
from bot.messages import Line, Message, Reading, Reply
from bot.replies import answered, failed, source_lines
from bot.skills.draft import Draft, Part
from bot.skills.routing import Skills
from bot.targets import Target, named
from bot.wording import listed, say
from knowledge.errors import ReadError, Status
from knowledge.library import Library
from knowledge.policy import Policy

TERMINAL_CHATS = ("", "terminal")  # of `fineprint ask` and `fineprint chat`


class Assistant:
    """Synchronous. Safe to share between threads, if each chat's messages come in order."""

    def __init__(
        self,
        library: Library,
        dialogue: Dialogue,
        skills: Skills,
        memory: Memory,
        offline: bool = False,
    ) -> None:
        self._library, self._dialogue, self._skills = library, dialogue, skills
        self._memory, self._offline = memory, offline

    def begin(self, message: Message) -> Reply | Reading:
        """Quick: whatever needs fetching or encoding is left to the Reading."""
        conversation = self._memory.recall(message)
        task = self._dialogue.interpret(message.text, conversation)
        if isinstance(task, Reply):
            return task
        task = replace(task, targets=[named(target, self._library) for target in task.targets])
        at_hand = [self._at_hand(target) for target in task.targets]

        def finish() -> Reply:
            found = [x or self._read(t) for t, x in zip(task.targets, at_hand, strict=True)]
            return self._reply(task, found, conversation, message.chat)

        unread = [t.what for t, x in zip(task.targets, at_hand, strict=True) if x is None]
        return Reading(say("chat.reading", what=listed(unread)), finish) if unread else finish()

    def answer(self, message: Message) -> Reply:
        outcome = self.begin(message)
        return outcome.finish() if isinstance(outcome, Reading) else outcome

    def _at_hand(self, target: Target) -> Policy | ReadError | None:
        policy = target.ready(self._library, self._offline)
        if not policy and self._offline and target.needs_network(self._library):
            return ReadError(Status.NOT_CACHED, "it is not stored")
        return policy

    def _read(self, target: Target) -> Policy | ReadError:
        try:
            return target.read(self._library, self._offline)
        except ReadError as error:
            return error

    def _reply(
        self,
        task: Task,
        found: Sequence[Policy | ReadError],
        conversation: Conversation,
        chat: str,
    ) -> Reply:
        """Several answers come as one reply, whose fields describe the first."""
        replies: list[Reply] = []
        parts: list[Part] = [*task.before]
        conversation.more = []
        for target, policy in zip(task.targets, found, strict=True):
            if isinstance(policy, ReadError):
                replies.append(failed(task.intent, target, policy, chat in TERMINAL_CHATS))
                parts += replies[-1].parts
                continue
            for question in task.questions:
                draft = self._skills.answer(question, policy)
                replies.append(answered(task.intent, target, policy, draft))
                parts += replies[-1].parts
                conversation.more += _titled(draft, target) if len(found) > 1 else draft.more
            parts += source_lines(target, policy)
        if conversation.more and chat:
            parts.append(Line(say("chat.more")))
        return replace(replies[0], parts=(*parts, *task.after))


def _titled(draft: Draft, target: Target) -> list[Part]:
    """Among several sites' further quotes, each must say whose it is."""
    title = Line(f"{target.subject}:", strong=True)
    return [part for further in draft.more for part in (title, further)]
