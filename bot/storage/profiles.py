"""What a person has chosen for themselves. It follows them from chat to chat."""

from dataclasses import dataclass

from knowledge.api.store import Tables
from knowledge.regions import Region


@dataclass(frozen=True)
class Profile:
    """`language` is two letters. A person who has chosen nothing has no row."""

    region: Region | None = None
    language: str | None = None


class ProfileStore(Tables):
    """A person is named as in `Message.person`."""

    def of(self, person: str) -> Profile:
        rows = self._db.rows("select region, language from profiles where person = ?", [person])
        if not rows:
            return Profile()
        [(region, language)] = rows
        return Profile(Region(region) if region else None, language)

    def set_region(self, person: str, region: Region | None) -> None:
        self._set(person, "region", region.code if region else None)

    def set_language(self, person: str, language: str | None) -> None:
        self._set(person, "language", language)

    def _set(self, person: str, column: str, value: str | None) -> None:
        with self._db.writing() as db:
            db.execute("insert or ignore into profiles (person) values (?)", [person])
            db.execute(f"update profiles set {column} = ? where person = ?", [value, person])
            query = "delete from profiles where person = ? and coalesce(region, language) is null"
            db.execute(query, [person])
