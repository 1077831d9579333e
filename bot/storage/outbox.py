"""Alerts that wait to be sent. What an alert says is a list, which is stored as JSON."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from bot.storage.watches import room_of
from bot.wording import speaking, spoken_or_english
from knowledge.api.languages import ENGLISH
from knowledge.api.store import Tables, as_text, as_time
from knowledge.clock import now

DIGEST_EVERY = timedelta(days=7)


@dataclass(frozen=True)
class QueuedAlert:
    """One alert or digest for one chat. `attempts` have failed since its last page was sent."""

    id: int
    chat: str
    parts: list[Any]
    pages_sent: int
    attempts: int


class Outbox(Tables):
    def queue(self, site: str, alerts: Mapping[str, tuple[Sequence[Any], Sequence[Any]]]) -> None:
        """Queue an alert for each chat that watches `site`, in its language or else in English.

        `alerts` has each language's alert, and a shorter form that waits for a chat's digest.
        """
        query = """
            insert into outbox (chat, site, parts, due_at)
            select chat, site,
                json_extract(
                    coalesce(
                        json_extract(:alerts, '$.' || language),
                        json_extract(:alerts, '$.' || :english)),
                    case when digest_at is null then '$[0]' else '$[1]' end),
                case when digest_at is null then :now end
            from watches join chats on address = chat where site = :site"""
        values = {"alerts": json.dumps(alerts), "english": ENGLISH}
        self._db.write(query, {**values, "site": site, "now": as_text(now())})

    def waiting(self) -> int:
        return int(self._db.value("select count(*) from outbox"))

    def due(self, platform: str, busy: Collection[str], most: int) -> list[QueuedAlert]:
        """Return one alert for each room that isn't `busy`. A chat's alerts keep their order."""
        query = """
            select id, chat, parts, pages_sent, attempts from outbox as alert
            where chat like ? || ':%' and due_at <= ? and not exists (
                select 1 from outbox
                where chat = alert.chat and id < alert.id and due_at is not null)
            order by id"""
        alerts: dict[str, QueuedAlert] = {}
        with (
            self._db.reading() as db,
            closing(db.execute(query, [platform, as_text(now())])) as rows,
        ):
            for number, chat, parts, *counts in rows:
                room = room_of(chat)
                if room not in busy and room not in alerts:
                    alerts[room] = QueuedAlert(number, chat, json.loads(parts), *counts)
                if len(alerts) == most:
                    break
        return list(alerts.values())

    def page_sent(self, alert: QueuedAlert) -> None:
        query = "update outbox set pages_sent = ?, attempts = 0 where id = ?"
        self._db.write(query, [alert.pages_sent + 1, alert.id])

    def postpone(self, alert: QueuedAlert, wait: timedelta) -> None:
        query = "update outbox set attempts = attempts + 1, due_at = ? where id = ?"
        self._db.write(query, [as_text(now() + wait), alert.id])

    def remove(self, alert: QueuedAlert) -> None:
        self._db.write("delete from outbox where id = ?", [alert.id])

    def digest_at(self, chat: str) -> datetime | None:
        """Return when the chat's next digest is due, or None if its alerts come at once."""
        return as_time(self._db.value("select digest_at from chats where address = ?", [chat]))

    def set_weekly(self, chat: str, weekly: bool) -> None:
        """Turn the weekly digest on or off. Turning it off sends whatever waited for it."""
        values = {"chat": chat, "now": as_text(now()), "first": as_text(now() + DIGEST_EVERY)}
        with self._db.writing() as db:
            if weekly:
                query = "update chats set digest_at = coalesce(digest_at, :first)"
                db.execute(f"{query} where address = :chat", values)
            else:
                db.execute("update chats set digest_at = null where address = :chat", values)
                query = "update outbox set due_at = :now where chat = :chat and due_at is null"
                db.execute(query, values)

    def release_digests(self, title: Callable[[], Sequence[Any]]) -> None:
        """Join what waited for each digest that is due into one alert. A quiet week sends none."""
        due = "select address, digest_at, language from chats where digest_at <= ?"
        waiting = "from outbox where chat = ? and due_at is null"
        if not self._db.rows(due, [as_text(now())]):
            return  # as nearly always, and without taking the lock
        with self._db.writing() as db:
            for chat, digest_at, language in db.execute(due, [as_text(now())]).fetchall():
                rows = db.execute(f"select parts {waiting} order by id", [chat]).fetchall()
                parts = [part for (text,) in rows for part in json.loads(text)]
                if parts:
                    with speaking(spoken_or_english(language)):
                        parts = [*title(), *parts]
                    db.execute(f"delete {waiting}", [chat])
                    query = "insert into outbox (chat, parts, due_at) values (?, ?, ?)"
                    db.execute(query, [chat, json.dumps(parts), as_text(now())])
                late = (now() - datetime.fromisoformat(digest_at)) % DIGEST_EVERY
                query = "update chats set digest_at = ? where address = ?"
                db.execute(query, [as_text(now() - late + DIGEST_EVERY), chat])
