"""Small things to remember between runs, by name."""

from knowledge.api.store import Connections


class Facts:
    def __init__(self, connections: Connections) -> None:
        self._connections = connections

    def get(self, name: str) -> str | None:
        with self._connections.reading() as db:
            row = db.execute("select value from facts where name = ?", [name]).fetchone()
        return row[0] if row else None

    def put(self, name: str, value: str) -> None:
        with self._connections.writing() as db:
            db.execute("insert or replace into facts values (?, ?)", [name, value])
