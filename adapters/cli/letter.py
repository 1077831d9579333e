"""The command that drafts a letter."""

import json
from typing import Annotated

import typer

from adapters.cli import terminal
from adapters.cli.ask import Offline, answer
from bot.messages import Message
from bot.settings import load_settings
from bot.skills.letters import letter_json
from bot.startup import open_assistant, open_library
from bot.wording import join_words, say
from knowledge.api.actions import LetterKind
from knowledge.api.documents import without_surrogates
from knowledge.regions import Region, near_regions, parse_region

app = typer.Typer()


def _region(typed: str) -> Region:
    if region := parse_region(typed):
        return region
    near = [f"{region.code} ({region.name()})" for region in near_regions(typed)]
    key = "letter.near_regions" if near else "letter.unknown_region"
    raise typer.BadParameter(
        terminal.printable(say(key, typed=typed, regions=join_words(near, "or")))
    )


@app.command(
    epilog=terminal.examples(
        "letter delete example.com --region IE",
        "letter optout example.com example.org --region US-CA",
    )
)
def letter(
    kind: Annotated[
        LetterKind,
        typer.Argument(
            metavar="KIND",
            case_sensitive=False,
            help="delete, access, object (to marketing) or optout (of sale).",
        ),
    ],
    site: Annotated[list[str], typer.Argument(metavar="SITE", help="Its address or its name.")],
    region: Annotated[
        Region | None,
        typer.Option(parser=_region, metavar="R", help="Where you live, such as IE, GB or US-CA."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object.")] = False,
    offline: Offline = False,
) -> None:
    """Draft a request to a site, for you to send. It cites your region's law."""
    settings = load_settings()
    assistant = open_assistant(settings, open_library(settings), offline=offline)
    text = without_surrogates(" ".join(["/letter", kind, *site]))
    reply = answer(assistant, Message(text, page="none" if as_json else "file", region=region))
    if not as_json:
        terminal.show(reply)
    elif reply.source and not reply.letter:
        raise typer.BadParameter(say("letter.one_site"))
    else:
        typer.echo(json.dumps(letter_json(reply)))
