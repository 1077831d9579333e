"""A chat's watches as a list to read, or as CSV, which /watch takes back."""

from collections.abc import Mapping, Sequence

from bot.conversation.targets import imported_names
from bot.messages import Attachment, Line
from bot.replies.spreadsheet import as_csv
from bot.storage import Store
from bot.storage.watches import Watch
from bot.wording import explain, format_date, say

HEADER = ("site", "name", "last change", "problem")


def listing(store: Store, chat: str, watches: Sequence[Watch]) -> list[Line]:
    names = imported_names(store)
    rows = (f"• {names.get(watch.site, watch.site)}: {_state(store, watch)}" for watch in watches)
    title = say("watching.title", count=len(watches))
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
    rows = (
        (
            watch.site,
            names.get(watch.site, ""),
            str(watch.alerted_at.date()) if watch.alerted_at else "",
            explain(watch.failure) if watch.failure else "",
        )
        for watch in watches
    )
    return Attachment("watches.csv", as_csv([HEADER, *rows]))
