"""The core that every adapter talks to: a Message in, a Reply out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from bot.conversation.buttons import Buttons, titled
from bot.conversation.copies import Copies
from bot.conversation.dialogue import Dialogue
from bot.conversation.limits import Limits
from bot.conversation.memory import Conversation, Memory, next_page
from bot.conversation.targets import OwnCopy, Target, named
from bot.messages import Message, Pending, Reply, joined
from bot.skills.question import Skills
from bot.skills.skill import Job, Task, TaskSkill, answer_each
from bot.storage import Store
from bot.wording import join_words, say
from knowledge.errors import ReadError, Status
from knowledge.library import Library
from knowledge.policy import Policy
from nlu.understanding import Question


class Assistant:
    """Synchronous. Safe to share between threads, if each chat's messages come in order.

    An intent in `task_skills` goes to that skill, and any other to `skills`, site by site.
    A `shortcut` may answer a message before it is interpreted.
    """

    def __init__(
        self,
        library: Library[Store],
        dialogue: Dialogue,
        buttons: Buttons,
        skills: Skills,
        task_skills: Mapping[str, TaskSkill],
        memory: Memory,
        offline: bool = False,
        limits: Limits | None = None,
        shortcuts: Sequence[Callable[[Message], Reply | None]] = (),
    ) -> None:
        self._shortcuts, self._buttons, self._copies = shortcuts, buttons, Copies()
        self._library, self._dialogue, self._task_skills = library, dialogue, task_skills
        self._site_by_site = TaskSkill(partial(answer_each, skill=skills.answer))
        self._memory, self._offline, self._limits = memory, offline, limits

    def begin(self, message: Message) -> Reply | Pending:
        """Quick: whatever needs fetching or encoding is left to the Pending."""
        if self._limits and (refusal := self._limits.ask(message)):
            return refusal
        for shortcut in () if message.pressed else self._shortcuts:
            if reply := shortcut(message):
                return reply
        conversation = self._memory.recall(message)
        task = self._interpret(message, conversation)
        if isinstance(task, Reply):
            return self._buttons.offer(task, message, conversation)
        task = replace(task, targets=[named(target, self._library) for target in task.targets])
        routes, offline = self._route(task), self._offline or message.preview
        reads = any(skill.reads(message, task.targets) for skill in routes)
        at_hand = [(target, self._at_hand(target, offline)) for target in task.targets if reads]
        unread = [target for target, policy in at_hand if policy is None]
        new = sum(isinstance(x, OwnCopy) or x.needs_network(self._library) for x in unread)
        if new and self._limits and (refusal := self._limits.read(message, task.intent, new)):
            return refusal

        def finish() -> Reply:
            found = [policy or self._read(target, offline) for target, policy in at_hand]
            conversation.more, conversation.pages_shown = [], 0
            _note_failure(conversation, task.targets, found)
            reply = joined(
                [
                    skill.answer(Job(message, conversation, questions, task.targets, found))
                    for skill, questions in routes.items()
                ]
            )
            reply = replace(reply, parts=(*reply.parts, *task.after), intent=task.intent)
            if task.more_page is not None and reply.status is Status.ANSWERED:
                pages = [next_page(conversation) for _ in range(task.more_page + 1)]
                reply = titled(pages[-1], task.targets)
            return self._buttons.offer(reply, message, conversation)

        if unread:
            return Pending(say("chat.reading", what=join_words([x.what for x in unread])), finish)
        slow = any(skill.slow for skill in routes)
        return Pending(say("chat.working"), finish) if slow else finish()

    def answer(self, message: Message) -> Reply:
        outcome = self.begin(message)
        return outcome.finish() if isinstance(outcome, Pending) else outcome

    def _route(self, task: Task) -> dict[TaskSkill, list[Question]]:
        routes: dict[TaskSkill, list[Question]] = {}
        for question in task.questions:
            skill = self._task_skills.get(question.intent, self._site_by_site)
            routes.setdefault(skill, []).append(question)
        return routes

    def _interpret(self, message: Message, conversation: Conversation) -> Task | Reply:
        if message.pressed:
            return self._buttons.press(message.text, conversation)
        if brought := self._copies.brought_by(message):
            return self._dialogue.about_copy(*brought, conversation)
        return self._dialogue.interpret(message.text, conversation)

    def _at_hand(self, target: Target, offline: bool) -> Policy | ReadError | None:
        policy = target.ready(self._library, offline)
        if not policy and offline and target.needs_network(self._library):
            return ReadError(Status.NOT_CACHED, "it is not stored")
        return policy

    def _read(self, target: Target, offline: bool) -> Policy | ReadError:
        try:
            return target.read(self._library, offline)
        except ReadError as error:
            return error


def _note_failure(
    conversation: Conversation, targets: Sequence[Target], found: Sequence[Policy | ReadError]
) -> None:
    failed = len(found) == 1 and isinstance(found[0], ReadError)
    conversation.unread_site = targets[0].site if failed else None
