"""The buttons under a reply, and what pressing one asks for.

A button's data is "verb topic page whose". It holds all that is needed to answer, so it outlives
the process, and it can ask for nothing that its presser couldn't type. Where `whose` can't be a
site, it is a digest that fits only the presser's own conversation. Buttons stay in chats for good:
a later release must still understand this form.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.conversation.dialogue import Dialogue
from bot.conversation.memory import Conversation, next_page
from bot.conversation.targets import Site, Target, readable
from bot.messages import Button, Line, Message, Reply, remark
from bot.skills.skill import Task
from bot.wording import say, table
from knowledge.errors import Status
from knowledge.sites import site_of
from nlu.understanding import NOT_QUESTIONS, Interpreter, Question

ASK, MORE, CHOOSE = "a", "m", "c"
DATA = re.compile(rf"([{ASK}{MORE}{CHOOSE}]) (\w+) (\d{{1,2}}) (\S+)", re.ASCII)
LONGEST_DATA = 64  # Telegram's limit, the stricter one


class Buttons:
    def __init__(self, interpreter: Interpreter, dialogue: Dialogue) -> None:
        self._interpreter, self._dialogue = interpreter, dialogue

    def offer(self, reply: Reply, message: Message, conversation: Conversation) -> Reply:
        """The terminal has no buttons, so it is told what to type."""
        if not (message.chat and conversation.questions):
            return reply
        more = bool(conversation.more and (reply.quotes or reply.source))
        if message.in_terminal:
            return replace(reply, parts=(*reply.parts, *[Line(say("chat.more"))] * more))
        buttons = _buttons(reply, message, conversation, more)
        return replace(reply, buttons=tuple(x for x in buttons if DATA.fullmatch(x.data)))

    def press(self, data: str, conversation: Conversation) -> Task | Reply:
        expired = remark("buttons.expired", "other", Status.NEEDS_SITE)
        if not (found := DATA.fullmatch(data)):
            return expired
        verb, topic, page, whose = found.groups()
        on_topic = bool(conversation.questions) and _topic(conversation.questions[0]) == topic
        chosen = [x for x in conversation.suggested if whose in (x, _digest([Site(x)]))]
        if verb == CHOOSE and on_topic and chosen:
            return self._dialogue.choose(chosen[0], conversation)
        targets = conversation.targets if whose == _digest(conversation.targets) else []
        targets = targets or ([Site(whose)] if site_of(whose) == whose else [])
        in_step = targets == conversation.targets and int(page) == conversation.pages_shown
        if verb == MORE and on_topic and targets and in_step and conversation.more:
            return titled(next_page(conversation), targets)
        if not (targets and (question := self._question(topic))):
            return expired
        conversation.questions, conversation.targets = [question], targets
        task = self._dialogue.settle(conversation)
        if verb == MORE and isinstance(task, Task):
            return replace(task, more_page=int(page))
        return task

    def _question(self, topic: str) -> Question | None:
        """The usual question on a topic. A free-form one is never kept, so it can't come back."""
        if practice := self._interpreter.practices.get(topic):
            question = self._interpreter.question(practice.questions[0], practice.intent)
            return replace(question, practice=practice)
        if topic not in self._interpreter.topics or topic in (*NOT_QUESTIONS, "other"):
            return None
        return self._interpreter.question(table("report.questions").get(topic, topic), topic)


def titled(page: Reply, targets: Sequence[Target]) -> Reply:
    """The button may be far up the chat, so its quotes say whose they are."""
    if len(targets) != 1 or not page.quotes:
        return page
    title = Line(say("buttons.more_from", subject=targets[0].subject), strong=True)
    return replace(page, parts=(title, *page.parts))


def _buttons(
    reply: Reply, message: Message, conversation: Conversation, more: bool
) -> Iterator[Button]:
    topic, targets = _topic(conversation.questions[0]), conversation.targets
    if reply.status is Status.NEEDS_SITE:
        for site in conversation.suggested:
            yield Button(readable(site)[:60], _data(CHOOSE, topic, [Site(site)]))
    if more:
        yield Button(say("buttons.more"), _data(MORE, topic, targets, conversation.pages_shown))
    if not reply.source or len(targets) != 1:
        return
    can_watch = message.alerting and message.alerting.can_post and isinstance(targets[0], Site)
    for other in ("opt_out", "report", *["watch"] * bool(can_watch)):
        if other != topic:
            yield Button(say(f"buttons.{other}"), _data(ASK, other, targets))


def _data(verb: str, topic: str, targets: Sequence[Target], page: int = 0) -> str:
    start, site = f"{verb} {topic[:40]} {page} ", targets[0].site if targets else None
    if site and list(targets) == [Site(site)] and len(start + site) <= LONGEST_DATA:
        return start + site
    return start + _digest(targets)


def _digest(targets: Sequence[Target]) -> str:
    return "#" + hashlib.sha256(ascii(list(targets)).encode()).hexdigest()[:12]


def _topic(question: Question) -> str:
    return question.practice.name if question.practice else question.intent
