"""The `history` command, and finding the stored version that a name such as SITE@HASH means."""

import json
import re
from collections.abc import Callable
from typing import Annotated, Any

import typer

from adapters.cli import terminal
from bot.replies.sources import file_name
from bot.settings import load_settings
from bot.startup import open_store
from bot.storage import Store
from bot.wording import say, table
from knowledge.api.store import Asker, HistoryEntry, better_keys, site_in
from knowledge.sites import site_of

SHORT_HASH = 12

app = typer.Typer()


@app.command(epilog=terminal.examples("history example.com"))
def history(
    site: str,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a version.")] = False,
) -> None:
    """List a site's stored versions, the latest first, with their dates and hashes."""
    store = open_store(load_settings())
    for entry in store.history(stored_key(store, site)):
        terminal.print_result(json.dumps(_entry_json(entry)) if as_json else _entry_row(entry))


def usage_error(key: str, **values: str) -> typer.BadParameter:
    return typer.BadParameter(terminal.printable(say(f"changes.terminal.{key}", **values)))


def stored_key(store: Store, name: str) -> str:
    """Return the key of the site's stored edition for the terminal's region."""
    stored = store.stored_site(store.names().get(name) or site_of(name) or "")
    if not stored:
        raise usage_error("no_site", site=name)
    asker = Asker(load_settings().region)
    return next(iter(better_keys(store, stored, asker, offline=True)), stored.site)


def find_version(store: Callable[[], Store], name: str) -> HistoryEntry:
    """Return the stored version that `name`, written as SITE@HASH, stands for."""
    written, _, start = name.rpartition("@")
    if not (written and re.fullmatch("[0-9a-fA-F]+", start)):
        raise usage_error("no_file", name=name)
    site = stored_key(store(), written)
    found = [entry for entry in store().history(site) if entry.sha256.startswith(start.lower())]
    if len({entry.sha256 for entry in found}) != 1:
        raise usage_error("several" if found else "no_version", site=site_in(site), hash=start)
    return found[0]


def _entry_json(entry: HistoryEntry) -> dict[str, Any]:
    version = entry.version
    return {
        "sha256": entry.sha256,
        "url": version.url,
        "origin": version.origin,
        "first_fetched_at": entry.since.isoformat(),
        "fetched_at": version.fetched_at.isoformat(),
        "archived_at": version.archived_at and version.archived_at.isoformat(),
        "regions": [region.code for region in version.edition.regions],
        "dated": version.dated,
        "technical": version.technical,
        "current": entry.current,
    }


def _entry_row(entry: HistoryEntry) -> str:
    version = entry.version
    holds = {"current": entry.current, "technical": version.technical, "undated": not version.dated}
    notes = [note for key, note in table("changes.terminal.notes").items() if holds[key]]
    notes += [region.code for region in version.edition.regions]
    if version.archived_at:
        notes.append(say("archive.label"))
    columns = f"{entry.since:%Y-%m-%d}  {entry.sha256[:SHORT_HASH]}  {version.origin:8}"
    return f"{columns}  {file_name(version.url) or version.url}  {'; '.join(notes)}".rstrip()
