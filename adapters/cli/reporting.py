"""The command that reports on a whole policy."""

import json
import sys
from typing import Annotated

import typer

from adapters.cli import terminal
from adapters.cli.asking import Offline, answer, whole
from bot.messages import Message
from bot.pages.rendering import render
from bot.reporting import report_json
from bot.settings import load_settings
from bot.startup import open_assistant, open_library
from bot.wording import say

app = typer.Typer()


@app.command(
    epilog=terminal.examples("report example.com", "report example.com --html >report.html")
)
def report(
    site: Annotated[list[str], typer.Argument(metavar="SITE", help="Its address or its name.")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object.")] = False,
    as_html: Annotated[bool, typer.Option("--html", help="The whole report, as a page.")] = False,
    offline: Offline = False,
) -> None:
    """Report on a site's policy: selling, risk, topics, grade and GDPR coverage."""
    if as_json and as_html:
        raise typer.BadParameter("choose --json or --html, not both.")
    settings = load_settings()
    assistant = open_assistant(settings, open_library(settings), offline=offline)
    text = whole(" ".join(["/report", *site]))
    reply = answer(assistant, Message(text, page="file" if as_html else "none"))
    if (as_json or as_html) and reply.source and not reply.report:
        raise typer.BadParameter(say("pages.one_site"))
    if as_json:
        typer.echo(json.dumps(report_json(reply)))
    elif not as_html:
        terminal.show(reply)
        if reply.report:
            terminal.tell(say("pages.hint"))
    elif reply.report:
        sys.stdout.buffer.write(reply.files[0].content)  # UTF-8, whatever the terminal's encoding
    else:
        terminal.tell(reply.text)  # standard output is most likely a file
        sys.stdout.buffer.write(render("nothing.html", why=reply.parts).encode())
