"""Which editions a site has: those that it offers, and those that are stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from knowledge.editions import Edition, Offer, edition_key
from knowledge.errors import Cause
from knowledge.store.database import Tables, as_cause, as_time

OFFERS = TypeAdapter(tuple[Offer, ...])


@dataclass(frozen=True)
class FurtherEdition:
    """An edition beside a site's default. `failed_at` is when fetching it last failed."""

    key: str
    edition: Edition
    offer: Offer | None
    is_stored: bool
    failed_at: datetime | None
    failure: Cause | None


class EditionStore(Tables):
    def of(self, site: str) -> list[FurtherEdition]:
        """Return the site's further editions, those that it offers first."""
        # "$" is the character after "#", so the range holds the site's keys and uses the index.
        query = """
            select site, offers, failed_at, failure, exists (
                select 1 from documents where site = sites.site and version is not null)
            from sites where site = :site or site between :site || '#' and :site || '$'"""
        rows = {key: rest for key, *rest in self._db.rows(query, {"site": site})}
        listed = rows.pop(site, [None])[0]
        offers = {edition_key(site, x.edition): x for x in OFFERS.validate_json(listed or "[]")}
        editions = []
        for key in dict.fromkeys([*offers, *rows]):
            _, failed_at, failure, is_stored = rows.get(key, (None, None, None, False))
            if is_stored or key in offers:
                edition = Edition.from_tag(key.partition("#")[2])
                editions.append(
                    FurtherEdition(
                        key,
                        edition,
                        offers.get(key),
                        bool(is_stored),
                        as_time(failed_at),
                        as_cause(failure),
                    )
                )
        return editions

    def note_offers(self, site: str, offers: Sequence[Offer]) -> None:
        listed = OFFERS.dump_json(tuple(offers)).decode() if offers else None
        self._db.write("update sites set offers = ? where site = ?", [listed, site])
