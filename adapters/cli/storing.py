"""The commands that fill the store, and the one that lists it."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from adapters.cli import terminal
from adapters.cli.importing import import_collection
from bot.replies import file_name
from bot.settings import load_settings
from bot.startup import open_library, open_store
from bot.wording import listed, say
from knowledge.acquire.files import site_named_by
from knowledge.acquire.site_lists import read_site_list
from knowledge.acquire.sites import site_of
from knowledge.analysis.pipeline import models_version
from knowledge.errors import ReadError
from knowledge.freshness import is_stale
from knowledge.library import Library
from knowledge.store.holdings import Holding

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
        if (held := store.holding(site))
    ]
    width = max((len(entry["site"]) for entry in entries), default=0)
    for entry in entries:
        terminal.report(json.dumps(entry) if as_json else _row(entry, width))
    if not entries:
        terminal.tell(say("sites.none"))


def _documents(library: Library, site: str) -> list[str]:
    return [file_name(x.url) or x.url for x in library.store.current(site) if x.site == site]


def _added(path: Path, site: str, before: list[str], after: list[str]) -> str:
    if len(after) > 1:
        return say("add.beside", file=path, site=site, documents=listed(after))
    stored, gone = say("add.stored", file=path, site=site), [x for x in before if x not in after]
    return f"{stored} {say('add.replaced', old=listed(gone))}" if gone else stored


def _entry(site: str, name: str | None, held: Holding) -> dict[str, Any]:
    main = held.versions[0]
    return {
        "site": site,
        "name": name,
        "origin": main.origin,
        "fetched_at": main.fetched_at.isoformat(),
        "documents": [version.url for version in held.versions],
        "analysed": all(x.models_version == models_version() for x in held.versions),
        "stale": is_stale(held),
        "refresh_failure": held.failure,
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
