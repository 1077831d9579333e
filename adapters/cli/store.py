"""The command that stores an Open Terms Archive collection."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from adapters.cli import terminal
from bot.replies.sources import file_name
from bot.settings import load_settings
from bot.startup import open_directory, open_library, open_store
from bot.storage import Store
from bot.wording import explain, format_date, join_words, say
from knowledge.acquire.archives.git import folder_of
from knowledge.acquire.archives.open_terms import read_collection
from knowledge.acquire.files import site_named_by
from knowledge.acquire.site_lists import read_site_list
from knowledge.errors import ReadError
from knowledge.ingest.importing import Imported, Outcome, import_service
from knowledge.ingest.update import is_stale
from knowledge.library import Library
from knowledge.models.version import models_version
from knowledge.sites import site_of
from knowledge.store.stored_site import StoredSite
from nlu.languages.en.vocabulary import key_of
from nlu.sites.directory import Directory
from nlu.sites.imported import assign_sites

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
        sites = assign_sites(
            {x: y.addresses[0] for x, y in services.items()}, directory, collection.names
        )
        skipped = list(collection.skipped.items())
        done: dict[str, Imported] = {}
        for number, service in enumerate(collection.services, 1):
            name, total = service.name, len(collection.services)
            terminal.tell(say("import.progress", number=number, total=total, name=name))
            try:
                if services[name] is service:
                    done[name] = import_service(store, sites[name], service, history=history)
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
        day = format_date(imported.recording.time.date())
        yield say("import.earlier", name=name, day=day, cause=imported.broken)
    key = key_of(name)
    typed = next(filter(None, map(site_of, name.split())), site)  # as in "kettle.example VPN"
    if (other := typed if directory.gives_way(key) else directory.names[key].site) != site:
        yield say("import.name_taken", name=name, site=site, other=other)


app = typer.Typer()
app.command("import", epilog=terminal.examples("import contrib-versions contrib-declarations"))(
    import_collection
)


@app.command(epilog=terminal.examples("add shop.example.md", "add policy.pdf --site shop.example"))
def add(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False)],
    site: Annotated[
        str | None, typer.Option(help="By default, the file's name: shop.example.md.")
    ] = None,
    replace: Annotated[
        bool | None,
        typer.Option(
            "--replace/--beside",
            help="Drop or keep the site's other documents. By default a file with a stored name "
            "updates that document, and one with a new name replaces the policy.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Read and store policies (HTML, PDF, Markdown or text). Exits 1 if a file was skipped."""
    given = site_of(site) if site is not None else None
    if site is not None and not given:
        raise typer.BadParameter("give a site's address, such as shop.example", param_hint="--site")
    library = open_library(load_settings())
    files = list(dict.fromkeys(files))
    stored: dict[str, dict[str, Path]] = {}
    for path in files:
        owner = given or site_named_by(path)
        if not path.exists():
            terminal.tell(say("add.missing", file=path))
        elif not owner:
            terminal.tell(say("add.no_site", file=path))
        elif other := stored.get(owner, {}).get(path.name):
            terminal.tell(say("add.same_name", file=path, other=other))
        else:
            before = _documents(library, owner)
            updating = any(x.name in before for x in files if (given or site_named_by(x)) == owner)
            alone = owner not in stored and (not updating if replace is None else replace)
            try:
                library.add(path, owner, alone)
            except ReadError as error:
                terminal.tell(say("add.failed", file=path, cause=error.cause))
                continue
            stored.setdefault(owner, {})[path.name] = path
            terminal.report(_added(path, owner, before, _documents(library, owner)))
    if sum(map(len, stored.values())) < len(files):
        raise typer.Exit(1)


@app.command(epilog=terminal.examples("warm sites.csv"))
def warm(
    sites: Annotated[Path, typer.Argument(metavar="LIST", readable=False)],
    force: Annotated[
        bool,
        typer.Option("--force", help="Read fresh sites too, and accept a much shorter policy."),
    ] = False,
) -> None:
    """Read the new and stale sites in a list (text or CSV). Exits 1 if any was not read."""
    wanted = read_site_list(sites)
    library = open_library(load_settings())
    for line, text in wanted.skipped:
        terminal.report(say("warm.no_site", line=line, text=text[:80]))
    counts = Counter(read=0, fresh=0, failed=len(wanted.skipped))
    for number, site in enumerate(wanted.sites, 1):
        terminal.tell(say("warm.progress", number=number, total=len(wanted.sites), site=site))
        try:
            counts["read" if library.warm(site, force) else "fresh"] += 1
        except ReadError as error:
            key = "warm.not_refreshed" if library.holds(site) else "warm.failed"
            terminal.report(say(key, site=site, cause=error.cause))
            counts["failed"] += 1
    terminal.report(say("warm.summary", **counts))
    if counts["failed"]:
        raise typer.Exit(1)


@app.command()
def sites(
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a site.")] = False,
) -> None:
    """List the stored sites: where each policy came from, and when."""
    store = open_store(load_settings())
    names = {site: name for name, site in store.names().items()}
    entries = [
        _entry(site, names.get(site), held)
        for site in sorted(store.sites())
        if (held := store.stored_site(site))
    ]
    width = max((len(entry["site"]) for entry in entries), default=0)
    for entry in entries:
        terminal.report(json.dumps(entry) if as_json else _row(entry, width))
    if not entries:
        terminal.tell(say("sites.none"))


def _documents(library: Library[Store], site: str) -> list[str]:
    return [file_name(x.url) or x.url for x in library.store.current(site) if x.site == site]


def _added(path: Path, site: str, before: list[str], after: list[str]) -> str:
    if len(after) > 1:
        return say("add.beside", file=path, site=site, documents=join_words(after))
    stored, gone = say("add.stored", file=path, site=site), [x for x in before if x not in after]
    return f"{stored} {say('add.replaced', old=join_words(gone))}" if gone else stored


def _entry(site: str, name: str | None, held: StoredSite) -> dict[str, Any]:
    main = held.versions[0]
    return {
        "site": site,
        "name": name,
        "origin": main.origin,
        "fetched_at": main.fetched_at.isoformat(),
        "documents": [version.url for version in held.versions],
        "analysed": all(x.models_version == models_version() for x in held.versions),
        "stale": is_stale(held),
        "refresh_failure": explain(held.failure) if held.failure else None,
        "falls_back_to": held.site if held.site != site else None,
    }


def _row(entry: dict[str, Any], width: int) -> str:
    count = len(entry["documents"])
    notes = [
        entry["name"],
        entry["falls_back_to"] and say("sites.falls_back", site=entry["falls_back_to"]),
        say("sites.documents", count=count) if count > 1 else "",
        entry["stale"] and say("sites.failed" if entry["refresh_failure"] else "sites.stale"),
        "" if entry["analysed"] else say("sites.unanalysed"),
    ]
    columns = f"{entry['site']:{width}}  {entry['origin']:8}  {entry['fetched_at'][:10]}"
    return f"{columns}  {'; '.join(filter(None, notes))}".rstrip()
