"""The chat commands. Help, both platforms' menus and the table in docs/chat.md come from here."""

import re
from dataclasses import dataclass
from typing import Literal

COMMAND = re.compile(r"(?s)/(\w+)(?:@\w+)?(?:\s+(.*))?")
ONE_SITE = "For example: example.com"


@dataclass(frozen=True)
class Command:
    """With `file`, which describes it, a file may be sent too. `sites` says which to suggest."""

    name: str
    description: str
    argument: str | None = None
    argument_description: str = ""
    optional: bool = False
    file: str = ""
    sites: Literal["known", "watched"] | None = None

    @property
    def usage(self) -> str:
        """An argument that may be left out is not shown, unless a file can take its place."""
        shown = self.argument if self.file or not self.optional else None
        return f"/{self.name} {shown.upper()}" if shown else f"/{self.name}"


COMMANDS = (
    Command(
        "ask",
        "Ask about a site's privacy policy",
        "question",
        "For example: does example.com sell my data?",
        file="Your own copy of the policy, as HTML, PDF or text",
    ),
    Command("report", "A site's whole policy at a glance", "site", ONE_SITE, sites="known"),
    Command(
        "compare",
        "Set two to four sites side by side",
        "sites",
        "For example: example.com example.org",
        sites="known",
    ),
    Command("optout", "Find the ways to opt out at a site", "site", ONE_SITE, sites="known"),
    Command("changes", "What last changed in a policy", "site", ONE_SITE, sites="known"),
    Command(
        "watch",
        "Get an alert when a policy changes",
        "sites",
        "One or more sites. Add “weekly” for a digest",
        optional=True,
        file="A text or CSV file of sites",
        sites="known",
    ),
    Command("unwatch", "Stop alerts", "sites", "One or more sites, or “all”", sites="watched"),
    Command("watching", "List this chat's watches", "format", "“csv” for a file", optional=True),
    Command("privacy", "What I keep about you and this chat"),
    Command("forget", "Erase what I keep, at once"),
    Command("help", "What I can answer, with examples"),
)


def command_in(text: str) -> tuple[str, str]:
    """The name of a leading command, in lower case, and the rest. Both are empty if it has none."""
    found = COMMAND.fullmatch(text.strip())
    return (found[1].lower(), found[2] or "") if found else ("", "")


def reference() -> str:
    """A Markdown table."""
    rows = (f"| `{command.usage}` | {command.description} |" for command in COMMANDS)
    return "\n".join(["| Command | Does |", "|---|---|", *rows])
