"""Gathers the subcommands into the `fineprint` command."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from adapters.cli import ask, diff, extract, history, letter, operate, store, survey, terminal
from bot.wording import explain
from knowledge.errors import SetupError

app = typer.Typer(
    help="Ask whether a site sells your data, and get the answer in its policy's own words.",
    no_args_is_help=True,
    epilog=terminal.examples(
        'ask "does example.com sell my data?"', "chat", "report example.com", "ask --help"
    ),
    rich_markup_mode=None,  # plain help keeps the examples' lines, and reads well in a pipe
    pretty_exceptions_enable=False,
)
app.add_typer(ask.app)
app.add_typer(survey.app)
app.add_typer(letter.app)
app.add_typer(store.app)
app.add_typer(extract.app)
app.add_typer(diff.app)
app.add_typer(history.app)
app.add_typer(operate.app)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"fineprint {version('fineprint-bot')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app(prog_name="fineprint")
    except SetupError as error:
        terminal.print_notice(explain(error.cause))
        sys.exit(1)
