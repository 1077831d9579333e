"""The command that stores an Open Terms Archive collection."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

import typer

from adapters.cli import terminal
from bot.settings import load_settings
from bot.startup import open_directory, open_store
from bot.wording import say, spelt
from knowledge.acquire.archive import read_collection
from knowledge.acquire.repository import folder_of
from knowledge.acquire.sites import site_of
from knowledge.errors import ReadError
from knowledge.importing import Imported, Outcome, import_service
from nlu.directory import Directory
from nlu.placing import place
from nlu.vocabulary import key_of

Source = Annotated[str, typer.Argument(help="A folder or a git address.")]


def import_collection(
    versions: Source,
    declarations: Source,
    history: Annotated[bool, typer.Option("--history", help="Keep past versions too.")] = False,
) -> None:
    """Store the privacy policies of an Open Terms Archive collection. Safe to run again."""
    settings = load_settings()
    store, directory = open_store(settings), open_directory(settings)
    terminal.tell(say("import.opening"))
    with folder_of(declarations, depth=1) as declared, folder_of(versions) as recorded:
        collection = read_collection(recorded, declared)
        services = {service.name: service for service in collection.services}
        sites = place({x: y.addresses[0] for x, y in services.items()}, directory, collection.names)
        skipped = list(collection.skipped.items())
        done: dict[str, Imported] = {}
        for number, service in enumerate(collection.services, 1):
            name, total = service.name, len(collection.services)
            terminal.tell(say("import.progress", number=number, total=total, name=name))
            try:
                if services[name] is service:
                    done[name] = import_service(store, sites[name], service, history)
                else:
                    skipped.append((name, say("import.twice")))
            except ReadError as error:
                skipped.append((name, say("import.broken", cause=error.cause)))
    for name, imported in done.items():
        for note in _notes(name, sites[name], imported, directory):
            terminal.report(note)
    for name, cause in sorted(skipped):
        terminal.report(say("import.skipped", name=name, cause=cause))
    counts = Counter(imported.outcome for imported in done.values())
    totals = {outcome.value: counts[outcome] for outcome in Outcome}
    terminal.report(say("import.summary", **totals, skipped=len(skipped)))
    if not done:
        raise typer.Exit(1)
    if not all(imported.recording.dated for imported in done.values()):
        terminal.report(say("import.undated"))
    terminal.report(say("import.closing"))


def _notes(name: str, site: str, imported: Imported, directory: Directory) -> Iterator[str]:
    if imported.outcome is Outcome.KEPT:
        yield say("import.kept", name=name, site=site)
    elif imported.broken:
        day = spelt(imported.recording.time.date())
        yield say("import.earlier", name=name, day=day, cause=imported.broken)
    key = key_of(name)
    typed = next(filter(None, map(site_of, name.split())), site)  # as in "kettle.example VPN"
    if (other := typed if directory.gives_way(key) else directory.names[key].site) != site:
        yield say("import.name_taken", name=name, site=site, other=other)
