"""The commands that compare versions of a policy, and list a site's."""

import json
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer

from adapters.cli import terminal
from bot.messages import Line, Part, Reply
from bot.replies.changes import one_change, summary_parts, timeline_parts, update_lines
from bot.replies.html import render
from bot.replies.sources import file_name
from bot.settings import load_settings
from bot.skills.changes.page import changes_page
from bot.startup import open_store
from bot.storage import Store
from bot.wording import say, table
from knowledge.acquire.files import read_file, site_named_by
from knowledge.changes import Change, Comparison, Phrase, compare_sentences
from knowledge.changes.alignment import Encode
from knowledge.changes.soundness import comparison_error
from knowledge.changes.timeline import timeline_of
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status
from knowledge.models.encoder import Encoder, Vectors
from knowledge.sites import site_of
from knowledge.store.history import HistoryEntry

SHORT_HASH = 12

app = typer.Typer()


@dataclass(frozen=True)
class Outcome:
    """`subject` is empty if nothing was compared. `source` says which versions were."""

    parts: list[Part]
    comparison: Comparison = field(default_factory=Comparison)
    subject: str = ""
    source: Sequence[Part] = ()
    status: Status = Status.ANSWERED


@app.command(
    epilog=terminal.examples("diff example.com", "diff old.html new.html --html >changes.html")
)
def diff(
    old: Annotated[str, typer.Argument(help="A file, or SITE@HASH. Or a site, alone.")],
    new: Annotated[str | None, typer.Argument(help="A file, or SITE@HASH.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object.")] = False,
    as_html: Annotated[bool, typer.Option("--html", help="Side by side, as a page.")] = False,
) -> None:
    """Show what changed in meaning between two versions, or a site's latest material change."""
    if as_json and as_html:
        raise _mistake("both")
    load = cache(partial(Encoder.load, load_settings().model_dir))

    def encode(texts: Sequence[str]) -> Vectors:
        return load().encode(texts)

    outcome = _latest(old, encode) if new is None else _between(old, new, encode)
    reply = Reply(outcome.status, tuple(outcome.parts))
    if as_json:
        typer.echo(json.dumps(_described(outcome)))
    elif not as_html:
        terminal.show(reply)
    elif outcome.subject:
        page = changes_page(outcome.subject, outcome.comparison, outcome.source)
        sys.stdout.buffer.write(page.encode())  # UTF-8, whatever the terminal's encoding
    else:
        terminal.tell(reply.text)  # standard output is most likely a file
        sys.stdout.buffer.write(render("nothing.html", why=reply.parts).encode())


@app.command(epilog=terminal.examples("history example.com"))
def history(
    site: str,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a version.")] = False,
) -> None:
    """List a site's stored versions, the latest first, with their dates and hashes."""
    store = open_store(load_settings())
    for entry in store.history.entries(_stored_site(store, site)):
        terminal.report(json.dumps(_listed(entry)) if as_json else _row(entry))


def _latest(name: str, encode: Encode) -> Outcome:
    if Path(name).is_file():
        raise _mistake("one_file")
    store = open_store(load_settings())
    site = _stored_site(store, name)
    timeline = timeline_of(store, site, encode)
    if not (update := timeline.update):
        return Outcome(timeline_parts(site, timeline))
    parts = [*_whole(site, update.comparison), *update_lines(update)]
    parts += [Line(say("changes.history.broken"))] * timeline.broken
    return Outcome(parts, update.comparison, site, update_lines(update))


def _between(old: str, new: str, encode: Encode) -> Outcome:
    store = cache(lambda: open_store(load_settings()))
    names = old, new
    entries = [None if Path(x).is_file() else _entry(store, x) for x in names]
    stored = [x for x in entries if x]
    if len({(x.version.url, x.form) for x in stored}) > 1:
        raise _mistake("unlike", site=stored[0].version.site)
    texts = []
    for name, entry in zip(names, entries, strict=True):
        try:
            page = store().page(entry.version) if entry else read_file(Path(name))
            texts.append(PolicyPage.parse(page))
        except ReadError as error:
            return _unread(name, error)
    for name, found, other in zip(names, texts, texts[::-1], strict=True):
        if fault := comparison_error(found, other):
            return _unread(name, fault)
    comparison = compare_sentences(
        texts[0].sentences, texts[1].sentences, encode, texts[1].page.url
    )
    subject = stored[-1].version.site if stored else site_named_by(Path(new))
    subject = subject or say("changes.terminal.unnamed")
    source = Line(say("changes.terminal.between", old=Path(old).name, new=Path(new).name))
    return Outcome(_whole(subject, comparison), comparison, subject, [source])


def _unread(name: str, error: ReadError) -> Outcome:
    text = say("changes.terminal.unread", name=name, cause=error.cause)
    return Outcome([Line(text, strong=True)], status=error.status)


def _mistake(key: str, **values: str) -> typer.BadParameter:
    return typer.BadParameter(terminal.inert(say(f"changes.terminal.{key}", **values)))


def _stored_site(store: Store, name: str) -> str:
    if not (held := store.stored_site(store.names().get(name) or site_of(name) or "")):
        raise _mistake("no_site", site=name)
    return held.site


def _entry(store: Callable[[], Store], name: str) -> HistoryEntry:
    written, _, start = name.rpartition("@")
    if not (written and re.fullmatch("[0-9a-fA-F]+", start)):
        raise _mistake("no_file", name=name)
    site = _stored_site(store(), written)
    found = [x for x in store().history.entries(site) if x.sha256.startswith(start.lower())]
    if len({x.sha256 for x in found}) != 1:
        raise _mistake("several" if found else "no_version", site=site, hash=start)
    return found[0]


def _whole(subject: str, comparison: Comparison) -> list[Part]:
    """Every material change, where chat has room for a few."""
    parts = summary_parts(subject, comparison)
    material = [change for change in comparison.changes if change.material]
    for change in material:
        parts += one_change(change)
        if change.old and change.new and change.removed and change.added:
            parts.append(
                Line(f"{_phrases('removed', change.removed)}\n{_phrases('added', change.added)}")
            )
    if rest := len(comparison.changes) - len(material):
        parts.append(Line(say("changes.terminal.minor", number=rest)))
    return parts


def _phrases(key: str, phrases: Sequence[Phrase]) -> str:
    each = (
        say("changes.terminal.phrase", **asdict(x)) if x.verb else f"“{x.text}”" for x in phrases
    )
    return say(f"changes.terminal.{key}", phrases=", ".join(each))


def _described(outcome: Outcome) -> dict[str, Any]:
    comparison = outcome.comparison
    return {
        "status": outcome.status,
        "material": comparison.material,
        "rewritten": comparison.rewritten,
        "switch": comparison.switch,
        "practices": [
            {
                "practice": x.practice,
                "old": {"answer": x.old.answer, "risk": x.old.risk},
                "new": {"answer": x.new.answer, "risk": x.new.risk},
                "effect": x.effect,
            }
            for x in comparison.shifts
        ],
        "changes": [_change(change) for change in comparison.changes],
        "text": Reply(outcome.status, tuple(outcome.parts)).text,
    }


def _change(change: Change) -> dict[str, Any]:
    return {
        "old": change.old.text if change.old else None,
        "new": change.new.text if change.new else None,
        "material": change.material,
        "effect": change.effect,
        "categories": change.categories,
        "removed": [{"text": x.text, "verb": x.verb} for x in change.removed],
        "added": [{"text": x.text, "verb": x.verb} for x in change.added],
    }


def _listed(entry: HistoryEntry) -> dict[str, Any]:
    version = entry.version
    return {
        "sha256": entry.sha256,
        "url": version.url,
        "origin": version.origin,
        "first_fetched_at": entry.since.isoformat(),
        "fetched_at": version.fetched_at.isoformat(),
        "dated": version.dated,
        "technical": version.technical,
        "current": entry.current,
    }


def _row(entry: HistoryEntry) -> str:
    version = entry.version
    holds = {"current": entry.current, "technical": version.technical, "undated": not version.dated}
    notes = "; ".join(note for key, note in table("changes.terminal.notes").items() if holds[key])
    columns = f"{entry.since:%Y-%m-%d}  {entry.sha256[:SHORT_HASH]}  {version.origin:8}"
    return f"{columns}  {file_name(version.url) or version.url}  {notes}".rstrip()
