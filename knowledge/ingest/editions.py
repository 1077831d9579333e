"""Which of a site's editions answers an asker, and where a fetched one belongs."""

from datetime import timedelta

from knowledge.acquire.site.leads.locales import marks_of
from knowledge.clock import now
from knowledge.editions import (
    ANYONE,
    UNMARKED,
    Asker,
    Edition,
    Offer,
    edition_in,
    site_in,
    suitability,
)
from knowledge.errors import ReadError, Status, cause
from knowledge.ingest.orders import OrderResult
from knowledge.policy import Origin
from knowledge.store.editions import FurtherEdition
from knowledge.store.policies import PolicyStore
from knowledge.store.stored_site import StoredSite

TRY_AGAIN_AFTER = timedelta(days=1)  # an edition that has never been read
GONE = ("finder.other_edition", "network.not_found", "page.not_found")


def better_keys(
    store: PolicyStore, default: StoredSite, asker: Asker, *, offline: bool
) -> list[str]:
    """Return the keys of the editions that suit `asker` better than the default, the best first."""
    main = default.versions[0]
    bar = suitability(main.edition, asker)
    if main.origin is Origin.ADDED or (asker == ANYONE and bar == suitability(UNMARKED, ANYONE)):
        return []
    usable = [
        further
        for further in store.editions.of(default.site)
        if suitability(further.edition, asker) > bar
        if further.is_stored or not (offline or _just_failed(further))
        if main.edition.regions or not _is_withdrawn(further)
    ]
    usable.sort(key=lambda further: suitability(further.edition, asker), reverse=True)
    return [further.key for further in usable]


def offer_for(store: PolicyStore, key: str) -> Offer | None:
    """Return where the edition under `key` can be fetched. A default edition has no offer.

    Neither has a recording whose address is everyone's: we would get our own country's text there.
    """
    site, edition = site_in(key), edition_in(key)
    if edition is None:
        return None
    if offer := next((x.offer for x in store.editions.of(site) if x.key == key), None):
        return offer
    for own, default in zip(store.current(key)[:1], store.current(site), strict=False):
        if own.url != default.url and marks_of(own.url).edition != UNMARKED:
            return Offer(edition, own.url)
    return None


def edition_fetched(store: PolicyStore, key: str, result: OrderResult) -> Edition:
    """Return which edition a visit gave. Raises ReadError if it is not the one under `key`."""
    url, found = result.documents[0].page.url, result.edition
    if wanted := edition_in(key):
        is_default = any(url == default.url for default in store.current(site_in(key))[:1])
        if is_default or found.differs_from(Edition(wanted.regions)):
            raise ReadError(Status.NO_POLICY, cause("finder.other_edition"))
    for old in store.own_versions(key)[:1]:
        # Fetched by its address alone, a page doesn't show which list it stands in.
        if (old.url, old.origin) == (url, Origin.FETCHED) and not (result.home or found.regions):
            return Edition(old.edition.regions, found.language)
    return found


def _just_failed(further: FurtherEdition) -> bool:
    return further.failed_at is not None and now() - further.failed_at < TRY_AGAIN_AFTER


def _is_withdrawn(further: FurtherEdition) -> bool:
    """Return whether the site neither links nor serves it any more."""
    return not further.offer and further.failure is not None and further.failure.code in GONE
