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

from bot.conversation.memory import Conversation
from bot.conversation.targets import Site, Target, readable
from bot.messages import Button, Line, Message, Reply
from bot.wording import say
from knowledge.api.actions import LETTER, LETTER_INTENTS, LetterKind, letter_after
from knowledge.api.verdicts import Question
from knowledge.errors import Status
from knowledge.sites import site_of
from nlu.questions import QuestionParser
from nlu.request import Request
from nlu.sites.mentions import Mention

ASK, MORE, CHOOSE = "a", "m", "c"
DATA = re.compile(rf"([{ASK}{MORE}{CHOOSE}]) (\w+) (\d{{1,2}}) (\S+)", re.ASCII)
LONGEST_DATA = 64  # Telegram's limit, the stricter one
NO_USUAL_QUESTION = ("help", "off_topic", "other")  # a free-form question is never kept


def add_buttons(reply: Reply, message: Message, conversation: Conversation) -> Reply:
    """Return the reply with its buttons. The terminal has none, so it is told what to type."""
    if not (message.chat and conversation.request):
        return reply
    has_more = bool(conversation.more and (reply.quotes or reply.source))
    if message.in_terminal:
        hints = [say("chat.more")] if has_more else []
        if _letter_to_offer(reply, conversation):
            hints.append(say("letter.hint"))
        return reply.followed_by(Line(" ".join(hints))) if hints else reply
    buttons = _buttons(reply, message, conversation, has_more=has_more)
    return replace(reply, buttons=tuple(x for x in buttons if DATA.fullmatch(x.data)))


def request_of(data: str, conversation: Conversation, questions: QuestionParser) -> Request:
    """Return what pressing a button asks for."""
    expired = Request([Question("expired")])
    found = DATA.fullmatch(data)
    if not found:
        return expired
    verb, topic, page, whose = found.groups()
    last = conversation.request
    on_topic = last is not None and _topic(last) == topic
    for number, site in enumerate(conversation.suggested):
        if verb == CHOOSE and on_topic and whose in (site, _digest([Site(site)])):
            return replace(expired, choice=number)
    targets = conversation.targets
    fits = whose == _digest(targets) or targets == [Site(whose)]
    same_targets = fits and bool(targets)  # a survey has none
    in_step = fits and int(page) == conversation.pages_shown
    if verb == MORE and on_topic and in_step and conversation.more:
        return Request([Question("more")])
    known = topic in questions.practices or topic in questions.intents
    if not known or topic in NO_USUAL_QUESTION or not (same_targets or site_of(whose) == whose):
        return expired
    mentions = [] if same_targets else [Mention(0, len(whose), whose, whose)]
    return Request([questions.usual(topic)], mentions, page=int(page) if verb == MORE else None)


def letter_buttons(targets: Sequence[Target]) -> list[Button]:
    return [
        Button(say(f"letter.{kind}.button"), _data(ASK, intent, targets))
        for intent, kind in LETTER_INTENTS.items()
    ]


def _buttons(
    reply: Reply, message: Message, conversation: Conversation, *, has_more: bool
) -> Iterator[Button]:
    assert conversation.request
    topic, targets = _topic(conversation.request), conversation.targets
    if reply.status is Status.NEEDS_SITE:
        for site in conversation.suggested:
            yield Button(readable(site)[:60], _data(CHOOSE, topic, [Site(site)]))
    if has_more:
        yield Button(say("buttons.more"), _data(MORE, topic, targets, conversation.pages_shown))
    if kind := _letter_to_offer(reply, conversation):
        yield Button(say(f"letter.{kind}.button"), _data(ASK, f"{LETTER}_{kind}", targets))
    if topic == LETTER and reply.status is Status.ANSWERED:
        yield from letter_buttons(targets)
    if not reply.source or len(targets) != 1:
        return
    others = ["opt_out", "report"]
    if message.alerting and message.alerting.can_post and isinstance(targets[0], Site):
        others.append("watch")
    for other in others:
        if other != topic:
            yield Button(say(f"buttons.{other}"), _data(ASK, other, targets))


def _letter_to_offer(reply: Reply, conversation: Conversation) -> LetterKind | None:
    assert conversation.request
    is_an_answer = reply.source and reply.intent != LETTER
    return letter_after(conversation.request.questions[0]) if is_an_answer else None


def _topic(request: Request) -> str:
    """Return the topic that a button could ask again. A specific question has none."""
    question = request.questions[0]
    return "other" if question.needs_reader or question.age is not None else question.topic


def _data(verb: str, topic: str, targets: Sequence[Target], page: int = 0) -> str:
    start, site = f"{verb} {topic[:40]} {page} ", targets[0].site if targets else None
    if site and list(targets) == [Site(site)] and len(start + site) <= LONGEST_DATA:
        return start + site
    return start + _digest(targets)


def _digest(targets: Sequence[Target]) -> str:
    return "#" + hashlib.sha256(ascii(list(targets)).encode()).hexdigest()[:12]
