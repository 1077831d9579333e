"""The `fineprint` command."""

import io
import sys

import typer

from adapters.cli import asking, changes, checking, extracting, reporting, storing, terminal
from knowledge.errors import SetupError

app = typer.Typer(
    help="Ask whether a site sells your data, and get the answer in its policy's own words.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(asking.app)
app.add_typer(reporting.app)
app.add_typer(storing.app)
app.add_typer(extracting.app)
app.add_typer(changes.app)
app.add_typer(checking.app)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app()
    except SetupError as error:
        terminal.tell(str(error))
        sys.exit(1)
