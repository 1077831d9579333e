"""What is kept about a chat, and erasing it from the file for good."""

from collections.abc import Collection, Iterable

from bot.storage.watches import IN_ROOM
from knowledge.api.store import Connections

PERSONAL = ("chats", "watches", "watched", "outbox")


class ChatStore:
    """A *server* is a group of chats that the bot joins and leaves as one."""

    def __init__(self, connections: Connections) -> None:
        self._connections = connections

    def kept(self, room: str) -> tuple[list[str], int]:
        """Return the sites that a room and its topics watch, and how many alerts wait for them."""
        where, values = IN_ROOM.format("chat"), {"room": room}
        with self._connections.reading() as db:
            rows = db.execute(f"select distinct site from watches where {where}", values)
            sites = sorted(site for (site,) in rows)
            waiting = db.execute(f"select count(*) from outbox where {where}", values).fetchone()
        return sites, waiting[0]

    def forget(self, *chats: str) -> bool:
        """Erase topics, or rooms with their topics. Return False if the log may hold a trace."""
        with self._connections.writing() as db:
            for chat in chats:
                db.execute(f"delete from chats where {IN_ROOM.format('address')}", {"room": chat})
        return self._connections.scrub(PERSONAL)

    def place(self, chats: Iterable[str], server: str) -> None:
        """Note the server of those `chats` that are stored."""
        query = "select 1 from chats where address = ? and server is not ?"
        with self._connections.reading() as db:
            unplaced = [x for x in chats if db.execute(query, [x, server]).fetchone()]
        for chat in unplaced:
            with self._connections.writing() as db:
                db.execute("update chats set server = ? where address = ?", [server, chat])

    def servers(self) -> set[str]:
        query = "select distinct server from chats where server is not null"
        with self._connections.reading() as db:
            return {server for (server,) in db.execute(query)}

    def forget_servers(self, servers: Collection[str]) -> None:
        query = "select address, server from chats where server is not null"
        with self._connections.reading() as db:
            chats = [chat for chat, server in db.execute(query) if server in servers]
        if chats:
            self.forget(*chats)
