"""What can you do?"""

from collections.abc import Iterable

from bot.commands import COMMANDS, Command
from bot.messages import Line
from bot.wording import listed, say
from knowledge.taxonomy.practice import Practice


def help_lines(practices: Iterable[Practice]) -> list[Line]:
    commands = (
        say(
            "help.command",
            name=command.name,
            argument=_argument(command),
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


def _argument(command: Command) -> str:
    """One that may be left out is not shown, unless a file can take its place."""
    shown = command.argument and (command.file or not command.optional)
    return f" {command.argument}".upper() if shown else ""
