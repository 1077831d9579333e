"""Each site's verdict on each topic, as rows, so that a survey need not open every policy.

They are derived data. Any edit of a site deletes its rows, and `stamp` names the rules that made
them.
"""

from collections.abc import Iterable
from typing import NamedTuple

from knowledge.store.database import Tables

OVERALL = "report"  # the topic of the row that holds a site's rating


class VerdictRow(NamedTuple):
    """One site's verdict on one topic.

    `sell` is set only on selling, and `score` only on OVERALL. A verdict is not `sure` if it was
    doubted, or if a part that wasn't read could overturn it. `url` leads to the quote, or else to
    the policy. It is `recorded` if this copy is from a collection, and `imported` if any was.
    """

    site: str
    topic: str
    answer: str | None
    sell: str | None
    risk: str
    score: int | None
    sure: bool
    quote: str | None
    url: str
    region: str | None
    fetched_at: str
    recorded: bool
    imported: bool = False


STORED = VerdictRow._fields[:-1]
IMPORTED = "site in (select site from names)"


class VerdictStore(Tables):
    def on(self, topic: str, stamp: str) -> list[VerdictRow]:
        """Return the rows on a topic that were made by the rules of `stamp`, in order of site."""
        query = f"""
            select {", ".join(STORED)}, {IMPORTED} from verdicts
            where topic = ? and stamp = ? order by site"""
        return list(map(VerdictRow._make, self._db.rows(query, [topic, stamp])))

    def lacking(self, stamp: str) -> dict[str, bool]:
        """Return each site with a policy of its own but no such rows, and whether it's imported.

        Only a site's default edition has rows, and another's key has a fragment.
        """
        query = f"""
            select site, {IMPORTED} from (
                select site from documents where version is not null and site not like '%#%'
                except select site from verdicts where topic = ? and stamp = ?)"""
        return dict(self._db.rows(query, [OVERALL, stamp]))

    def save(self, site: str, rows: Iterable[VerdictRow], stamp: str) -> None:
        """Replace all of a site's rows."""
        marks = "?, " * len(STORED)
        insert = f"insert into verdicts ({', '.join(STORED)}, stamp) values ({marks}?)"
        with self._db.writing() as db:
            db.execute("delete from verdicts where site = ?", [site])
            db.conn.executemany(insert, [(*row[: len(STORED)], stamp) for row in rows])
