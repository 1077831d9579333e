"""The help, and the replies to greetings, thanks and other talk that is about no policy."""

from bot.conversation.commands import COMMANDS
from bot.messages import Line, Reply, remark
from bot.skills.skill import Skill, Turn
from bot.wording import join_words, say, topic_name
from knowledge.errors import Status

REMARKS = {  # by intent: the wording's key, and the reply's documented intent and status
    "start": ("help.start", "help", Status.ANSWERED),
    "thanks": ("chat.thanks", "off_topic", Status.ANSWERED),
    "off_topic": ("chat.off_topic", "off_topic", Status.ANSWERED),
    "bad_link": ("links.bad", "other", Status.NEEDS_SITE),
    "expired": ("buttons.expired", "other", Status.NEEDS_SITE),
}


def _help(turn: Turn) -> Reply:
    practices = turn.services.interpreter.questions.practices
    topics = join_words([topic_name(name, practice) for name, practice in practices.items()])
    commands = (say("help.command", usage=x.usage, description=x.description) for x in COMMANDS)
    lines = (
        Line(say("help.intro"), strong=True),
        Line(say("help.examples")),
        Line(say("help.topics", topics=topics)),
        Line("\n".join(commands)),
        Line(say("help.own_copy")),
        Line(say("help.caveat")),
    )
    return Reply(Status.ANSWERED, lines, "help")


HELP = Skill(["help"], _help)
SMALL_TALK = Skill(list(REMARKS), lambda turn: remark(*REMARKS[turn.request.intent]))
