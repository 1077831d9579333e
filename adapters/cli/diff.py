"""The `diff` command, which compares two versions of a policy."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer

from adapters.cli import terminal
from adapters.cli.history import find_version, stored_key, usage_error
from bot.messages import Line, Part, Reply
from bot.replies.changes import one_change, summary_parts, timeline_parts, update_lines
from bot.replies.unread import unread_part_lines
from bot.settings import load_settings
from bot.skills.changes.page import changes_page
from bot.startup import open_store
from bot.wording import say
from knowledge.api.changes import (
    Change,
    Comparison,
    Encode,
    EncodeIn,
    Phrase,
    compare_pages,
    comparison_error,
    timeline_of,
)
from knowledge.api.documents import PolicyPage, read_file, site_named_by
from knowledge.api.store import site_in
from knowledge.api.verdicts import SellingVerdict, Verdict
from knowledge.api.workers import Encoder
from knowledge.errors import ReadError, Status

app = typer.Typer()


@dataclass(frozen=True)
class DiffResult:
    """What `diff` found. `subject` is empty if nothing was compared; `source` names versions."""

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
        raise usage_error("both")
    load = cache(partial(Encoder.load, load_settings().model_dir))

    def encode_in(language: str) -> Encode:
        return lambda texts: load().for_language(language).encode(texts)

    result = _latest(old, encode_in) if new is None else _between(old, new, encode_in)
    reply = Reply(result.status, tuple(result.parts))
    if as_json:
        typer.echo(json.dumps(_result_json(result)))
    elif not as_html:
        terminal.show(reply)
    elif result.subject:
        page = changes_page(result.subject, result.comparison, result.source)
        sys.stdout.buffer.write(page.encode())  # UTF-8, whatever the terminal's encoding
    else:
        terminal.show_no_page(reply)


def _latest(name: str, encode_in: EncodeIn) -> DiffResult:
    if Path(name).is_file():
        raise usage_error("one_file")
    store = open_store(load_settings())
    key = stored_key(store, name)
    site, timeline = site_in(key), timeline_of(store, key, encode_in)
    update, candidate = timeline.update, store.candidates.of(key)
    unread = [candidate.warning] if candidate and candidate.warning else []
    unread += [replace(part, url="") for part in update.new.found.skipped] if update else []
    warning = unread_part_lines(unread)
    if not update:
        return DiffResult([*timeline_parts(site, timeline), *warning])
    parts = [*_all_changes(site, update.comparison), *update_lines(update)]
    parts[1:1] = warning
    if timeline.broken:
        parts.append(Line(say("changes.history.broken")))
    return DiffResult(parts, update.comparison, site, [*update_lines(update), *warning])


def _between(old: str, new: str, encode_in: EncodeIn) -> DiffResult:
    store = cache(lambda: open_store(load_settings()))
    names = old, new
    entries = [None if Path(name).is_file() else find_version(store, name) for name in names]
    stored = [entry for entry in entries if entry]
    editions = [entry.version.edition for entry in stored]
    is_unlike = len({(entry.version.url, entry.form) for entry in stored}) > 1
    if is_unlike or (editions and editions[0].differs_from(editions[-1])):
        raise usage_error("unlike", site=site_in(stored[0].version.site))
    texts = []
    for name, entry in zip(names, entries, strict=True):
        try:
            page = store().page(entry.version) if entry else read_file(Path(name))
            texts.append(PolicyPage.from_page(page))
        except ReadError as error:
            return _unreadable(name, error)
    for name, found, other in zip(names, texts, texts[::-1], strict=True):
        if fault := comparison_error(found, other):
            return _unreadable(name, fault)
    comparison = compare_pages(texts[0], texts[1], encode_in)
    subject = site_in(stored[-1].version.site) if stored else site_named_by(Path(new))
    subject = subject or say("changes.terminal.unnamed")
    source = Line(say("changes.terminal.between", old=Path(old).name, new=Path(new).name))
    # Their addresses are as the files wrote them, and so lead nowhere.
    unread = [replace(part, url="") for text in texts[::-1] for part in text.skipped]
    warning = unread_part_lines(list(dict.fromkeys(unread)))
    parts = _all_changes(subject, comparison)
    parts[1:1] = warning
    return DiffResult(parts, comparison, subject, [source, *warning])


def _unreadable(name: str, error: ReadError) -> DiffResult:
    text = say("changes.terminal.unread", name=name, cause=error.cause)
    return DiffResult([Line(text, strong=True)], status=error.status)


def _all_changes(subject: str, comparison: Comparison) -> list[Part]:
    """Return the summary and every material change. A chat reply has room for only a few."""
    parts = summary_parts(subject, comparison)
    material = [change for change in comparison.changes if change.material]
    for change in material:
        parts += one_change(change)
        if change.old and change.new and change.removed and change.added:
            parts.append(
                Line(f"{_phrases('removed', change.removed)}\n{_phrases('added', change.added)}")
            )
    minor = len(comparison.changes) - len(material)
    if minor:
        parts.append(Line(say("changes.terminal.minor", number=minor)))
    return parts


def _phrases(key: str, phrases: Sequence[Phrase]) -> str:
    each = (
        say("changes.terminal.phrase", **asdict(phrase)) if phrase.verb else f"“{phrase.text}”"
        for phrase in phrases
    )
    return say(f"changes.terminal.{key}", phrases=", ".join(each))


def _result_json(result: DiffResult) -> dict[str, Any]:
    comparison = result.comparison
    return {
        "status": result.status,
        "material": comparison.material,
        "rewritten": comparison.rewritten,
        "switch": comparison.switch,
        "practices": [
            {
                "practice": shift.topic,
                "old": _verdict_json(shift.old, with_risk=shift.has_risk),
                "new": _verdict_json(shift.new, with_risk=shift.has_risk),
                "effect": shift.effect,
            }
            for shift in comparison.shifts
        ],
        "changes": [_change_json(change) for change in comparison.changes],
        "text": Reply(result.status, tuple(result.parts)).text,
    }


def _verdict_json(verdict: Verdict, *, with_risk: bool) -> dict[str, str | None]:
    answer = verdict.status if isinstance(verdict, SellingVerdict) else verdict.answer
    return {"answer": answer, "risk": verdict.risk if with_risk else None}


def _change_json(change: Change) -> dict[str, Any]:
    return {
        "old": change.old.text if change.old else None,
        "new": change.new.text if change.new else None,
        "material": change.material,
        "effect": change.effect,
        "categories": change.categories,
        "removed": [{"text": phrase.text, "verb": phrase.verb} for phrase in change.removed],
        "added": [{"text": phrase.text, "verb": phrase.verb} for phrase in change.added],
    }
