"""`fineprint import`: fill the store from the Open Terms Archive's collections."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

import typer

from adapters.cli import terminal
from bot.settings import load_settings
from bot.startup import open_directory, open_store
from bot.storage import Store
from bot.wording import format_date, say
from knowledge.api.store import (
    RECOMMENDED,
    Imported,
    ImportOutcome,
    Repositories,
    folder_of,
    import_service,
    read_collection,
)
from knowledge.errors import ReadError, SetupError, cause
from knowledge.sites import site_of
from nlu.languages.keys import key_of
from nlu.sites.directory import Directory
from nlu.sites.imported import assign_sites

app = typer.Typer()

Source = Annotated[str | None, typer.Argument(help="A folder or a git address.")]


@dataclass
class Tally:
    done: list[Imported] = field(default_factory=list)
    skipped: int = 0


@app.command(
    "import", epilog=terminal.examples("import", "import contrib-versions contrib-declarations")
)
def import_collections(
    versions: Source = None,
    declarations: Source = None,
    history: Annotated[bool, typer.Option("--history", help="Keep past versions too.")] = False,
) -> None:
    """Store the privacy policies of Open Terms Archive collections. Safe to run again.

    With no arguments, it takes the recommended collections.
    """
    if versions is not None and declarations is None:
        raise typer.BadParameter(say("import.both"))
    settings = load_settings()
    store, directory = open_store(settings), open_directory(settings)
    tally, failed = Tally(), False
    if versions is not None and declarations is not None:
        terminal.print_notice(say("import.opening"))
        _import(Repositories(versions, declarations), store, directory, tally, history=history)
    else:
        for name, repositories in RECOMMENDED.items():
            terminal.print_notice(say("import.cloning", name=name))
            try:
                _import(repositories, store, directory, tally, history=history)
            except SetupError as error:
                if not error.cause.code.startswith(("git.failed", "collection.")):
                    raise
                terminal.print_result(say("import.not_opened", name=name, cause=error.cause))
                failed = True
    counts = Counter(imported.outcome for imported in tally.done)
    totals = {outcome.value: counts[outcome] for outcome in ImportOutcome}
    terminal.print_result(say("import.summary", **totals, skipped=tally.skipped))
    if not all(imported.recording.dated for imported in tally.done):
        terminal.print_result(say("import.undated"))
    if tally.done:
        terminal.print_result(say("import.closing"))
    if failed or not tally.done:
        raise typer.Exit(1)


def _import(
    repositories: Repositories, store: Store, directory: Directory, tally: Tally, *, history: bool
) -> None:
    """Import one collection, and print what needs saying about its services."""
    with (
        folder_of(repositories.declarations, depth=1) as declared,
        folder_of(repositories.versions) as recorded,
    ):
        collection = read_collection(recorded, declared, repositories.regions)
        services = {service.name: service for service in collection.services}
        addresses = {name: service.addresses[0] for name, service in services.items()}
        sites = assign_sites(addresses, directory, [*collection.names, *store.names()])
        skipped = list(collection.skipped.items())
        done: dict[str, Imported] = {}
        for number, service in enumerate(collection.services, 1):
            name, total = service.name, len(collection.services)
            terminal.print_notice(say("import.progress", number=number, total=total, name=name))
            try:
                if services[name] is service:
                    done[name] = import_service(store, sites[name], service, history=history)
                else:
                    skipped.append((name, cause("import.twice")))
            except ReadError as error:
                skipped.append((name, cause("import.broken", why=error.cause)))
    for name, imported in done.items():
        for note in _notes(name, sites[name], imported, directory):
            terminal.print_result(note)
    for name, why in sorted(skipped, key=lambda pair: pair[0]):
        terminal.print_result(say("import.skipped", name=name, cause=why))
    tally.done += done.values()
    tally.skipped += len(skipped)


def _notes(name: str, site: str, imported: Imported, directory: Directory) -> Iterator[str]:
    if imported.outcome is ImportOutcome.KEPT:
        yield say("import.kept", name=name, site=site)
    elif imported.broken:
        day = format_date(imported.recording.time.date())
        yield say("import.earlier", name=name, day=day, cause=imported.broken)
    key = key_of(name)
    typed = next(filter(None, map(site_of, name.split())), site)  # as in "kettle.example VPN"
    other = typed if directory.gives_way(key) else directory.names[key].site
    if other != site:
        yield say("import.name_taken", name=name, site=site, other=other)
