"""What can you do?"""

from collections.abc import Iterable

from bot.conversation.commands import COMMANDS
from bot.messages import Line
from bot.wording import join_words, say
from knowledge.taxonomy.practice import Practice


def help_lines(practices: Iterable[Practice]) -> list[Line]:
    commands = (say("help.command", usage=x.usage, description=x.description) for x in COMMANDS)
    return [
        Line(say("help.intro"), strong=True),
        Line(say("help.examples")),
        Line(say("help.topics", topics=join_words([practice.subject for practice in practices]))),
        Line("\n".join(commands)),
        Line(say("help.own_copy")),
        Line(say("help.caveat")),
    ]
