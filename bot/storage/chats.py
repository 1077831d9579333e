"""What is kept about a chat, and erasing it from the file for good."""

from collections.abc import Collection, Iterable

from bot.storage.erasures import Eraser, Erasure
from bot.storage.watches import IN_ROOM
from knowledge.api.languages import ENGLISH
from knowledge.api.store import Tables


class ChatStore(Tables):
    """A *server* is a group of chats that the bot joins and leaves as one."""

    def kept(self, room: str) -> tuple[list[str], int]:
        """Return the sites that a room and its topics watch, and how many alerts wait for them."""
        where, values = IN_ROOM.format("chat"), {"room": room}
        rows = self._db.rows(f"select distinct site from watches where {where}", values)
        waiting = self._db.value(f"select count(*) from outbox where {where}", values)
        return sorted(site for (site,) in rows), waiting

    def forget(self, *chats: str, person: str = "") -> bool:
        """Erase topics, or rooms with their topics, and any `person`'s profile.

        Returns False if a busy file may keep a trace.
        """
        return Eraser(self._db).erase(Erasure(chats, [person] if person else []))

    def place(self, chats: Iterable[str], server: str) -> None:
        """Note the server of those `chats` that are stored."""
        query = "select 1 from chats where address = ? and server is not ?"
        unplaced = [chat for chat in chats if self._db.rows(query, [chat, server])]
        for chat in unplaced:
            self._db.write("update chats set server = ? where address = ?", [server, chat])

    def language(self, chat: str) -> str | None:
        """Return the language of a chat's alerts, or None if it watches nothing."""
        query = "select coalesce(language, ?) from chats where address = ?"
        language: str | None = self._db.value(query, [ENGLISH, chat])
        return language

    def set_language(self, chat: str, language: str) -> None:
        """Set the language of a chat's alerts. Nothing is stored of one that watches nothing."""
        if self.language(chat) not in (None, language):
            query = "update chats set language = nullif(?, ?) where address = ?"
            self._db.write(query, [language, ENGLISH, chat])

    def servers(self) -> set[str]:
        query = "select distinct server from chats where server is not null"
        return {server for (server,) in self._db.rows(query)}

    def forget_servers(self, servers: Collection[str]) -> None:
        rows = self._db.rows("select address, server from chats where server is not null")
        chats = [chat for chat, server in rows if server in servers]
        if chats:
            self.forget(*chats)
