"""The chat commands. Help and both platforms' menus derive from this list."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    """With `file`, which describes it, a file may be sent too."""

    name: str
    description: str
    argument: str | None = None
    argument_description: str = ""
    optional: bool = False
    file: str = ""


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
    Command("changes", "What last changed in a policy", "site", "For example: example.com"),
    Command(
        "watch",
        "Get an alert when a policy changes",
        "sites",
        "One or more sites. Add “weekly” for a digest",
        optional=True,
        file="A text or CSV file of sites",
    ),
    Command("unwatch", "Stop alerts", "sites", "One or more sites, or “all”"),
    Command("watching", "List this chat's watches", "format", "“csv” for a file", optional=True),
    Command("help", "What I can answer, with examples"),
)
