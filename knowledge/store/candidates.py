"""The new texts that sites have shown, which wait for a second fetch. Only digests are kept."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta

from knowledge.clock import now
from knowledge.document.unread import PartKind, UnreadPart
from knowledge.store.database import Tables, as_text

FIRST_WAIT = timedelta(minutes=5)  # it doubles with each fetch that settles nothing
MOST_FETCHES = 8  # after those, only a question or a daily check causes one


@dataclass(frozen=True)
class Candidate:
    """What a site has shown since it last showed its stored policy: a digest of each text.

    `warning` is about the latest of them, and `due_at` is when to fetch again.
    """

    digests: tuple[str, ...]
    warning: UnreadPart | None
    due_at: datetime


class CandidateStore(Tables):
    """A site's row goes when its current versions are next set."""

    def of(self, site: str) -> Candidate | None:
        query = "select digests, warning, url, due_at from candidates where site = ?"
        rows = self._db.rows(query, [site])
        if not rows:
            return None
        [(digests, kind, url, due_at)] = rows
        warning = UnreadPart(PartKind(kind), url) if kind else None
        return Candidate(tuple(json.loads(digests)), warning, datetime.fromisoformat(due_at))

    def due(self, most: int) -> list[str]:
        """Return the sites to fetch again now. A further edition waits for its next question."""
        query = """
            select site from candidates where due_at <= ? and fetches < ? and site not like '%#%'
            order by due_at limit ?"""
        return [site for (site,) in self._db.rows(query, [as_text(now()), MOST_FETCHES, most])]

    def add(self, site: str, digest: str, warning: UnreadPart | None) -> None:
        """Note a text at its first sight."""
        query = """
            insert into candidates (site, digests, warning, url, due_at) values (?, ?, ?, ?, ?)
            on conflict do update
            set digests = excluded.digests, warning = excluded.warning, url = excluded.url"""
        kind, url = (warning.what, warning.url) if warning else (None, None)
        with self._db.writing() as db:
            earlier = self.of(site)
            digests = [*(earlier.digests if earlier else ()), digest][-MOST_FETCHES:]
            if earlier:
                self.postpone(site)
            db.execute(query, [site, json.dumps(digests), kind, url, as_text(now() + FIRST_WAIT)])

    def postpone(self, site: str) -> None:
        """Count a fetch that has settled nothing, and put off the next one."""
        query = """
            update candidates set fetches = min(fetches + 1, ?) where site = ? returning fetches"""
        with self._db.writing() as db:
            for (fetches,) in db.execute(query, [MOST_FETCHES, site]).fetchall():
                due_at = as_text(now() + FIRST_WAIT * 2**fetches)
                db.execute("update candidates set due_at = ? where site = ?", [due_at, site])
