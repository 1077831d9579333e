"""The chat commands. The help and both platforms' menus come from this list.

Each one's descriptions are in bot/wording/*/commands.toml, and a skill answers its intent.
"""

from dataclasses import dataclass
from typing import Literal

from bot.wording import say, table


@dataclass(frozen=True)
class Command:
    name: str
    argument: str | None = None
    optional: bool = False
    suggests: Literal["known", "watched"] | None = None  # which sites, as someone types
    takes_list: bool = False  # each word after it may be a site's name
    intent: str = ""  # by default, its name

    @property
    def description(self) -> str:
        return self._words("description")

    @property
    def argument_description(self) -> str:
        return self._words("argument")

    @property
    def file(self) -> str:
        """The description of a file that may be sent with it, if one may."""
        return self._words("file")

    @property
    def usage(self) -> str:
        """An argument that may be left out is not shown, unless a file can take its place."""
        shown = self.argument if self.file or not self.optional else None
        return f"/{self.name} {say(f'arguments.{shown}')}" if shown else f"/{self.name}"

    def _words(self, key: str) -> str:
        return say(f"commands.{self.name}.{key}") if key in table(f"commands.{self.name}") else ""


COMMANDS = (
    Command("ask", "question"),
    Command("report", "site", suggests="known"),
    Command("compare", "sites", suggests="known", takes_list=True),
    Command("survey", "practice"),
    Command("optout", "site", suggests="known", intent="opt_out"),
    Command("letter", "request", suggests="known"),
    Command("changes", "site", suggests="known"),
    Command("watch", "sites", optional=True, suggests="known", takes_list=True),
    Command("unwatch", "sites", suggests="watched", takes_list=True),
    Command("watching", "format", optional=True),
    Command("region", "place", optional=True),
    Command("language", "language", optional=True),
    Command("privacy"),
    Command("forget"),
    Command("help"),
)
# The platforms send /start by themselves, so it is in no menu.
INTENTS = {command.name: command.intent or command.name for command in COMMANDS}
INTENTS["start"] = "start"
LISTS = [command.name for command in COMMANDS if command.takes_list]
