"""Which chats watch which sites, and how the checks of each site stand.

A chat is known only by its address. Its *room* is that address without a topic.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from knowledge.api.store import Tables, as_cause, as_json, as_text, as_time
from knowledge.clock import now
from knowledge.errors import Cause

# ";" is the character after ":", so the range holds the room's topics and uses the index.
IN_ROOM = "({0} = :room or {0} between :room || ':' and :room || ';')"


@dataclass(frozen=True)
class Watch:
    """One watched site. `failure` is why the last check failed, if it did."""

    site: str
    alerted_at: datetime | None
    failure: Cause | None


def room_of(chat: str) -> str:
    return ":".join(chat.split(":")[:2])


class WatchStore(Tables):
    """A chat's row, and a site's, go with their last watch; so do their unsent alerts."""

    def add(self, chat: str, sites: Iterable[tuple[str, datetime]], most: int) -> list[str]:
        """Watch `sites`, each with its first check's time. Return those beyond a room's `most`."""
        count = f"select count(*) from watches where {IN_ROOM.format('chat')}"
        left_out = []
        with self._db.writing() as db:
            known = {watch.site for watch in self.of(chat)}
            for site, due_at in sites:
                if site in known:
                    continue
                if db.execute(count, {"room": room_of(chat)}).fetchone()[0] >= most:
                    left_out.append(site)
                    continue
                db.execute("insert or ignore into chats (address) values (?)", [chat])
                query = "insert or ignore into watched (site, due_at) values (?, ?)"
                db.execute(query, [site, as_text(due_at)])
                db.execute("insert or ignore into watches values (?, ?)", [chat, site])
        return left_out

    def remove(self, chat: str, sites: Iterable[str]) -> None:
        with self._db.writing() as db:
            for site in sites:
                db.execute("delete from watches where chat = ? and site = ?", [chat, site])

    def of(self, chat: str) -> list[Watch]:
        query = """
            select site, alerted_at, failure from watches join watched using (site)
            where chat = ? order by site"""
        return [
            Watch(site, as_time(alerted_at), as_cause(failure))
            for site, alerted_at, failure in self._db.rows(query, [chat])
        ]

    def move_chat(self, old: str, new: str) -> None:
        """Move a chat's watches and alerts to its new address, keeping what is there already."""
        with self._db.writing() as db:
            for query in (
                "insert or ignore into chats "
                "select :new, digest_at, server, language from chats where address = :old",
                "insert or ignore into watches select :new, site from watches where chat = :old",
                "update outbox set chat = :new where chat = :old",
                "delete from chats where address = :old",
            ):
                db.execute(query, {"old": old, "new": new})

    def move_site(self, old: str, new: str) -> None:
        with self._db.writing() as db:
            for query in (
                "insert or ignore into watched (site, due_at) "
                "select :new, :now from watched where site = :old",
                "insert or ignore into watches select chat, :new from watches where site = :old",
                "delete from watched where site = :old",
            ):
                db.execute(query, {"old": old, "new": new, "now": as_text(now())})

    def sites(self) -> list[str]:
        return [site for (site,) in self._db.rows("select site from watched order by site")]

    def overdue(self) -> int:
        query = "select count(*) from watched where due_at <= ?"
        return int(self._db.value(query, [as_text(now())]))

    def due(self, most: int) -> list[str]:
        """Return the sites that have waited longest for their checks."""
        query = "select site from watched where due_at <= ? order by due_at limit ?"
        return [site for (site,) in self._db.rows(query, [as_text(now()), most])]

    def schedule(self, site: str, due_at: datetime) -> None:
        self._db.write("update watched set due_at = ? where site = ?", [as_text(due_at), site])

    def note_failure(self, site: str, cause: Cause) -> int:
        """Record a failed check, and return how many in a row have now failed."""
        query = """
            update watched set failures = failures + 1, failure = ? where site = ?
            returning failures"""
        return sum(count for (count,) in self._db.write(query, [as_json(cause), site]))

    def changes_told(self, site: str) -> int:
        """Return how many changes the site's watchers have been alerted to."""
        return self._db.value("select alerts from watched where site = ?", [site]) or 0

    def told(self, site: str) -> list[int] | None:
        """Return the versions that the site's watchers know, or None if nobody watches it.

        There are none before its first check.
        """
        stored = self._db.value("select told from watched where site = ?", [site])
        return json.loads(stored) if stored else None

    def note_check(self, site: str, versions: Sequence[int], *, alerted: bool) -> None:
        """Record a successful check, and whether it caused an alert."""
        query = """
            update watched set told = :told, failures = 0, failure = null,
                alerts = alerts + :alerted,
                alerted_at = case when :alerted then :now else alerted_at end
            where site = :site"""
        values = {"told": json.dumps(versions), "alerted": alerted}
        self._db.write(query, {**values, "site": site, "now": as_text(now())})
