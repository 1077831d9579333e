"""The commands that fill and list the store: add, warm and sites."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from adapters.cli import importing, terminal
from bot.replies.sources import file_name
from bot.settings import load_settings
from bot.startup import open_library, open_store
from bot.storage import Store
from bot.wording import explain, join_words, say
from knowledge.api.documents import read_site_list, site_named_by
from knowledge.api.store import (
    Library,
    StoredSite,
    is_stale,
)
from knowledge.api.workers import models_version
from knowledge.errors import ReadError
from knowledge.sites import site_of

app = typer.Typer()
app.add_typer(importing.app)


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
    """Store policies (web pages, PDF, DOCX, ODT, RTF or text). Exits 1 if a file was skipped."""
    given = site_of(site) if site is not None else None
    if site is not None and not given:
        raise typer.BadParameter("give a site's address, such as shop.example", param_hint="--site")
    library = open_library(load_settings())
    files = list(dict.fromkeys(files))
    stored: dict[str, dict[str, Path]] = {}
    for path in files:
        owner = given or site_named_by(path)
        if not path.exists():
            terminal.print_notice(say("add.missing", file=path))
        elif not owner:
            terminal.print_notice(say("add.no_site", file=path))
        elif other := stored.get(owner, {}).get(path.name):
            terminal.print_notice(say("add.same_name", file=path, other=other))
        else:
            before = _document_names(library, owner)
            owners_files = [file for file in files if (given or site_named_by(file)) == owner]
            updating = any(file.name in before for file in owners_files)
            alone = owner not in stored and (not updating if replace is None else replace)
            try:
                library.add(path, owner, replace=alone)
            except ReadError as error:
                terminal.print_notice(say("add.failed", file=path, cause=error.cause))
                continue
            stored.setdefault(owner, {})[path.name] = path
            terminal.print_result(_added_line(path, owner, before, _document_names(library, owner)))
    if sum(map(len, stored.values())) < len(files):
        raise typer.Exit(1)


@app.command(epilog=terminal.examples("warm sites.csv"))
def warm(
    sites: Annotated[Path, typer.Argument(metavar="LIST", readable=False)],
    force: Annotated[
        bool,
        typer.Option("--force", help="Read fresh sites too, and accept any new text at once."),
    ] = False,
) -> None:
    """Read the new and stale sites in a list (text or CSV). Exits 1 if any was not read."""
    wanted = read_site_list(sites)
    library = open_library(load_settings())
    for line, text in wanted.skipped:
        terminal.print_result(say("warm.no_site", line=line, text=text[:80]))
    counts = Counter(read=0, fresh=0, failed=len(wanted.skipped))
    for number, site in enumerate(wanted.sites, 1):
        terminal.print_notice(
            say("warm.progress", number=number, total=len(wanted.sites), site=site)
        )
        try:
            counts["read" if library.warm(site, force=force) else "fresh"] += 1
            if library.store.candidates.of(site):
                terminal.print_result(say("warm.unconfirmed", site=site))
        except ReadError as error:
            key = "warm.not_refreshed" if library.holds(site) else "warm.failed"
            terminal.print_result(say(key, site=site, cause=error.cause))
            counts["failed"] += 1
    terminal.print_result(say("warm.summary", **counts))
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
        _site_json(site, names.get(site), stored_site)
        for site in sorted(store.sites())
        if (stored_site := store.stored_site(site))
    ]
    width = max((len(entry["site"]) for entry in entries), default=0)
    for entry in entries:
        terminal.print_result(json.dumps(entry) if as_json else _site_row(entry, width))
    if not entries:
        terminal.print_notice(say("sites.none"))


def _document_names(library: Library[Store], site: str) -> list[str]:
    return [file_name(version.url) or version.url for version in library.store.own_versions(site)]


def _added_line(path: Path, site: str, before: list[str], after: list[str]) -> str:
    if len(after) > 1:
        return say("add.beside", file=path, site=site, documents=join_words(after))
    stored = say("add.stored", file=path, site=site)
    gone = [name for name in before if name not in after]
    return f"{stored} {say('add.replaced', old=join_words(gone))}" if gone else stored


def _site_json(site: str, name: str | None, stored_site: StoredSite) -> dict[str, Any]:
    main = stored_site.versions[0]
    return {
        "site": site,
        "name": name,
        "origin": main.origin,
        "fetched_at": main.fetched_at.isoformat(),
        "archived_at": main.archived_at and main.archived_at.isoformat(),
        "documents": [version.url for version in stored_site.versions],
        "analysed": all(
            version.models_version == models_version() for version in stored_site.versions
        ),
        "stale": is_stale(stored_site),
        "refresh_failure": explain(stored_site.failure) if stored_site.failure else None,
        "falls_back_to": stored_site.site if stored_site.site != site else None,
    }


def _site_row(entry: dict[str, Any], width: int) -> str:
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
