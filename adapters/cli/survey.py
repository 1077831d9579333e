"""The command that puts one question to every stored site."""

import json
import sys
from typing import Annotated

import typer

from adapters.cli import terminal
from bot.settings import load_settings
from bot.skills.survey.summary import OUTCOMES, outcome_of
from bot.skills.survey.table import as_fields, as_spreadsheet
from bot.startup import open_assistant, open_library
from bot.wording import risk_mark, say
from knowledge.api.store import VerdictRow
from knowledge.errors import ReadError
from nlu.surveys import topic_key

app = typer.Typer()


@app.command(epilog=terminal.examples("survey sell", "survey ai_training --csv >training.csv"))
def survey(
    practice: Annotated[
        list[str], typer.Argument(metavar="PRACTICE", help="Such as sell or ai_training.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a site.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="A spreadsheet.")] = False,
) -> None:
    """List what every stored site's policy says on one practice, with its quote. Never fetches."""
    if as_json and as_csv:
        raise typer.BadParameter("choose --json or --csv, not both.")
    settings = load_settings()
    services = open_assistant(settings, open_library(settings), offline=True).services
    typed, topics = " ".join(practice), services.interpreter.questions.for_a_report
    if topic_key(typed) not in topics:
        raise typer.BadParameter(say("survey.unknown", topic=typed, topics=", ".join(topics)))
    lacking = services.surveyor.lacking(public=False)
    for number, site in enumerate(lacking, 1):
        if not services.surveyor.update(site):
            terminal.print_notice(
                say("survey.progress", number=number, total=len(lacking), site=site)
            )
            try:
                services.library.analyse(site)
            except ReadError as error:
                terminal.print_notice(say("warm.failed", site=site, cause=error.cause))
            services.surveyor.update(site)
    found = services.surveyor.survey(topic_key(typed), public=False)
    if as_csv:
        sys.stdout.buffer.write(as_spreadsheet(found.rows))
    elif as_json:
        sys.stdout.writelines(f"{json.dumps(as_fields(row))}\n" for row in found.rows)
    else:
        for row in sorted(found.rows, key=lambda row: OUTCOMES.index(outcome_of(row))):
            terminal.print_result(_line(row))
    terminal.print_notice(say("survey.covered", count=len(found.rows)))
    if found.waiting:
        terminal.print_notice(say("survey.waiting", count=found.waiting))
    if any(row.recorded for row in found.rows):
        terminal.print_notice(say("survey.credit"))


def _line(row: VerdictRow) -> str:
    line = f"{risk_mark(row.risk)} {row.site}: {say(f'survey.outcomes.{outcome_of(row)}')}"
    return f"{line}\n   “{row.quote}”" if row.quote else line
