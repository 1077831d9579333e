"""A chat's watches as a list to read, or as CSV, which /watch takes back."""

import csv
import io
from collections.abc import Mapping, Sequence

from bot.conversation.targets import imported_names
from bot.messages import Attachment, Line
from bot.storage import Store
from bot.storage.watches import Watch
from bot.wording import explain, format_date, say

HEADER = ("site", "name", "last change", "problem")
FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def listing(store: Store, chat: str, watches: Sequence[Watch]) -> list[Line]:
    names = imported_names(store)
    rows = (f"• {names.get(x.site, x.site)}: {_state(store, x)}" for x in watches)
    title = say("watching.title" if len(watches) > 1 else "watching.one", number=len(watches))
    digest = store.outbox.digest_at(chat)
    pace = [say("watching.digest", day=format_date(digest.date()))] if digest else []
    closing = " ".join([*pace, say("watching.more")])
    return [Line(title, strong=True), Line("\n".join(rows)), Line(closing)]


def _state(store: Store, watch: Watch) -> str:
    held = store.stored_site(watch.site)
    day = format_date(held.versions[0].fetched_at.date()) if held else None
    notes = [say("watching.read" if day else "watching.unread", day=day)]
    if watch.alerted_at:
        notes.append(say("watching.changed", day=format_date(watch.alerted_at.date())))
    if watch.failure:
        notes.append(say("watching.failed", cause=watch.failure))
    return "; ".join(notes)


def export(watches: Sequence[Watch], names: Mapping[str, str]) -> Attachment:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(HEADER)
    for watch in watches:
        day = str(watch.alerted_at.date()) if watch.alerted_at else ""
        cells = (
            watch.site,
            names.get(watch.site, ""),
            day,
            explain(watch.failure) if watch.failure else "",
        )
        writer.writerow(map(_inert, cells))
    # Without the BOM, Excel takes the file for a legacy encoding.
    return Attachment("watches.csv", text.getvalue().encode("utf-8-sig", "replace"))


def _inert(cell: str) -> str:
    # Some spreadsheets split at semicolons or tabs, which would start a new cell inside this one.
    cell = " ".join(cell.replace(";", ",").split())
    return f"'{cell}" if cell.startswith(FORMULA) else cell
