"""An answer's further quotes, a few at a time."""

from bot.memory import Conversation
from bot.messages import Quote, Reply
from bot.replies import remark
from knowledge.errors import Status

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
