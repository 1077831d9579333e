"""An answer's further quotes, a few at a time."""

from bot.conversation.memory import Conversation
from bot.messages import Line, Quote, Reply, quotes_in, remark
from bot.skills.skill import Skill
from bot.wording import say
from knowledge.errors import Status

AT_A_TIME = 3


def next_page(conversation: Conversation, *, titled: bool) -> Reply:
    """Return the next few. A button may be far up the chat, so its page is `titled`."""
    if not conversation.request:
        return remark("chat.nothing_yet", "help")
    intent, waiting, targets = conversation.request.intent, conversation.more, conversation.targets
    ends = [n for n, part in enumerate(waiting, 1) if isinstance(part, Quote) or part.url]
    if not ends:
        return remark("chat.no_more", intent)
    cut = ends[:AT_A_TIME][-1]
    parts, conversation.more = waiting[:cut], waiting[cut:]
    conversation.pages_shown += 1
    quotes = quotes_in(parts)
    if titled and quotes and len(targets) == 1:
        parts.insert(0, Line(say("buttons.more_from", subject=targets[0].subject), strong=True))
    site = targets[0].site if targets else None
    return Reply(Status.ANSWERED, tuple(parts), intent, site, quotes=quotes)


MORE = Skill(["more"], lambda turn: next_page(turn.conversation, titled=turn.message.pressed))
