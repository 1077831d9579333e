"""The commands that run a server, and look after it. Each imports only what it needs."""

import threading
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli import terminal
from bot.settings import load_settings
from bot.wording import say
from knowledge.store import backups

app = typer.Typer()

File = Annotated[Path, typer.Argument(metavar="FILE", readable=False)]


@app.command()
def serve() -> None:
    """Run the Telegram bot, the Discord bot and the web pages: those whose token or PORT is set."""
    from adapters.serve import serve_everything

    serve_everything(load_settings())


@app.command()
def worker() -> None:
    """Fetch and analyse policies for `serve`. On another machine, set FINEPRINT_REDIS_URL."""
    from adapters.worker import work

    work(load_settings(), threading.Event())


@app.command()
def doctor() -> None:
    """Check the data folder, the models, the queue and the tokens. Exits 1 if any check fails."""
    from adapters.doctor import examine

    sound = True
    for name, passed, found in examine(load_settings()):
        terminal.report(say("doctor.line", mark="ok" if passed else "FAIL", name=name, found=found))
        sound = sound and passed
    if not sound:
        raise typer.Exit(1)


@app.command(epilog=terminal.examples("backup /backups/fineprint-$(date +%F).db"))
def backup(file: File) -> None:
    """Copy the database to a new file. Safe while `serve` runs."""
    backups.back_up(load_settings().database, file)
    terminal.report(say("backup.done", file=file))


@app.command(epilog=terminal.examples("restore /backups/fineprint-2026-03-01.db"))
def restore(file: File) -> None:
    """Replace the database with a backup, and keep the old one. Safe while `serve` runs."""
    kept = backups.restore(file, load_settings().database)
    terminal.report(say("backup.restored", file=file))
    if kept:
        terminal.report(say("backup.kept", file=kept))
