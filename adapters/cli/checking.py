"""The command that checks every watched site now."""

from collections import Counter

import typer

from adapters.cli import terminal
from bot.settings import load_settings
from bot.startup import open_library
from bot.watching.checking import check_site
from bot.wording import say

app = typer.Typer()


@app.command()
def check() -> None:
    """Read every watched site again now, and queue any alerts for `serve` to send."""
    library = open_library(load_settings())
    watches, counts = library.store.watches, Counter(changed=0, same=0, failed=0)
    if not (sites := watches.sites()):
        return terminal.report(say("check.none"))
    for number, site in enumerate(sites, 1):
        terminal.tell(say("check.progress", number=number, total=len(sites), site=site))
        told = watches.changes_told(site)
        if failure := check_site(library, site):
            terminal.report(say("check.failed", site=site, cause=failure.cause))
            counts["failed"] += 1
        elif watches.changes_told(site) > told:
            terminal.report(say("check.changed", site=site))
            counts["changed"] += 1
        else:
            counts["same"] += 1
    terminal.report(say("check.summary", **counts, waiting=library.store.outbox.waiting()))
