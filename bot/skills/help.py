"""What can you do?"""

from collections.abc import Iterable

from bot.commands import COMMANDS
from bot.messages import Line
from bot.wording import listed, say
from knowledge.taxonomy.practice import Practice


def help_lines(practices: Iterable[Practice]) -> list[Line]:
    commands = (
        say(
            "help.command",
            name=command.name,
            argument=f" {command.argument.upper()}" if command.argument else "",
            description=command.description,
        )
        for command in COMMANDS
    )
    return [
        Line(say("help.intro"), strong=True),
        Line(say("help.examples")),
        Line(say("help.topics", topics=listed([practice.subject for practice in practices]))),
        Line("\n".join(commands)),
        Line(say("help.caveat")),
    ]
