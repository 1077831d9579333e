"""The chat commands. Help and both platforms' menus derive from this list."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    name: str
    description: str
    argument: str | None = None
    argument_description: str = ""


COMMANDS = (
    Command(
        "ask",
        "Ask about a site's privacy policy",
        "question",
        "For example: does example.com sell my data?",
    ),
    Command("report", "A site's whole policy at a glance", "site", "For example: example.com"),
    Command(
        "compare",
        "Set two to four sites side by side",
        "sites",
        "For example: example.com example.org",
    ),
    Command("optout", "Find the ways to opt out at a site", "site", "For example: example.com"),
    Command("help", "What I can answer, with examples"),
)
