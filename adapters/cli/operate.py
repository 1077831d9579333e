"""The commands that run and look after a server: serve, worker, doctor, backup, restore, check.

Those that need `adapters.service` import it when they run, so that other commands start quickly.
"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli import terminal
from bot.alerts.schedule import check_site
from bot.settings import load_settings
from bot.startup import open_library
from bot.storage import erasures
from bot.wording import say
from knowledge.api.store import backups

app = typer.Typer()

File = Annotated[Path, typer.Argument(metavar="FILE", readable=False)]


@app.command()
def serve() -> None:
    """Run the bots and web pages whose token or PORT is set, or else the pages on localhost."""
    from adapters.service.serve import serve_everything

    serve_everything(load_settings())


@app.command()
def worker() -> None:
    """Fetch and analyse policies for `serve`, through the Redis at FINEPRINT_REDIS_URL."""
    from adapters.service.worker import work

    work(load_settings())


@app.command()
def doctor() -> None:
    """Check the data folder, the models, the queue and the tokens. Exits 1 if any check fails."""
    from adapters.service.doctor import run_checks

    all_passed = True
    for name, passed, found in run_checks(load_settings()):
        terminal.print_result(
            say("doctor.line", mark="ok" if passed else "FAIL", name=name, found=found)
        )
        all_passed = all_passed and passed
    if not all_passed:
        raise typer.Exit(1)


@app.command(epilog=terminal.examples("backup /backups/fineprint-$(date +%F).db"))
def backup(file: File) -> None:
    """Copy the database to a new file. Safe while `serve` runs."""
    backups.back_up(load_settings().database, file)
    terminal.print_result(say("backup.done", file=file))


@app.command(epilog=terminal.examples("restore /backups/fineprint-2026-03-01.db"))
def restore(file: File) -> None:
    """Replace the database with a backup, and keep the old one. Safe while `serve` runs."""
    kept = erasures.restore(file, load_settings().database)
    terminal.print_result(say("backup.restored", file=file))
    if kept:
        terminal.print_result(say("backup.kept", file=kept))


@app.command()
def check() -> None:
    """Read every watched site again now, and queue any alerts for `serve` to send."""
    library = open_library(load_settings())
    watches, counts = library.store.watches, Counter(changed=0, same=0, failed=0)
    sites = watches.sites()
    if not sites:
        return terminal.print_result(say("check.none"))
    for number, site in enumerate(sites, 1):
        terminal.print_notice(say("check.progress", number=number, total=len(sites), site=site))
        alerted = watches.changes_told(site)
        if failure := check_site(library, site):
            terminal.print_result(say("check.failed", site=site, cause=failure.cause))
            counts["failed"] += 1
        elif watches.changes_told(site) > alerted:
            terminal.print_result(say("check.changed", site=site))
            counts["changed"] += 1
        else:
            if library.store.candidates.of(site):
                terminal.print_result(say("check.unconfirmed", site=site))
            counts["same"] += 1
    terminal.print_result(say("check.summary", **counts, waiting=library.store.outbox.waiting()))
