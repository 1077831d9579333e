"""Small things to remember between runs, by name."""

from knowledge.api.store import Tables


class Facts(Tables):
    def get(self, name: str) -> str | None:
        rows = self._db.rows("select value from facts where name = ?", [name])
        return rows[0][0] if rows else None

    def put(self, name: str, value: str) -> None:
        self._db.write("insert or replace into facts values (?, ?)", [name, value])
