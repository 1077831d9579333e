"""Which sites are with a worker, so that their jobs outlast the process that ordered them."""

from knowledge.store.database import Tables


class Leases(Tables):
    def take(self, site: str) -> int:
        """Take a lease on `site`, and return how often it has lapsed already."""
        with self._db.writing() as db:
            db.execute("insert or ignore into leases (site) values (?)", [site])
            return int(db.execute("select lapses from leases where site = ?", [site]).fetchone()[0])

    def lapse(self, site: str) -> None:
        self._db.write("update leases set lapses = lapses + 1 where site = ?", [site])

    def release(self, site: str) -> None:
        self._db.write("delete from leases where site = ?", [site])

    def recover(self) -> list[str]:
        """Return the sites that an earlier process left. Only those with lapses keep their rows."""
        with self._db.writing() as db:
            sites = [site for (site,) in db.execute("select site from leases")]
            db.execute("delete from leases where lapses = 0")
        return sites
