"""From the policy that a search found to the edition that is wanted, marked as what it is."""

from contextlib import suppress
from dataclasses import replace

from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.site.leads.anchors import anchors_of
from knowledge.acquire.site.leads.links import Lead, named_links
from knowledge.acquire.site.leads.locales import marks_of, regions_at
from knowledge.acquire.site.leads.offers import alternatives, asks_for_a_country, listed_offers
from knowledge.acquire.site.leads.supplements import page_key
from knowledge.acquire.site.search import Pages, PolicySearch
from knowledge.acquire.site.variants import english_version
from knowledge.document.names import LEGAL, PRIVACY
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.editions import ANYONE, UNMARKED, Asker, Edition, Offer, best_offers, suitability
from knowledge.errors import ReadError, Status
from knowledge.languages.detect import ENGLISH
from knowledge.regions import US

MOST_HOMES = 2
PICKER_WORDS = 300  # a longer home page has more to it than its menu of countries


def marked(pages: Pages, home: Page | None = None) -> Pages:
    """Return the pages, with the main one saying which edition it is and which others there are."""
    main, url = pages[0], pages[0].page.url
    offers = list(main.offers) or alternatives(main.page, anchors_of(main.page))
    if not offers and main.language != ENGLISH and (english := english_version(main.page)):
        offers = [Offer(Edition((), ENGLISH), english)]
    listed = next((x.edition for x in offers if page_key(x.url) == page_key(url)), UNMARKED)
    if not offers and home:
        offers = alternatives(home, anchors_of(home), is_home=True)
    by_address = marks_of(url).edition.regions if offers else regions_at(url)
    regions = regions_at(url) or main.edition.regions or listed.regions or by_address
    if any(main.edition.covers(region) for region in regions):
        regions = main.edition.regions  # /eea/privacy may be listed for the UK too
    edition = Edition(regions, main.language)
    return [replace(main, edition=edition, offers=tuple(offers)), *pages[1:]]


def default_edition(pages: Pages, home: Page | None, visit: Visit) -> Pages:
    """Return the US or English edition of a policy, whichever one the site led us to."""
    pages = marked(pages, home)
    main = pages[0]
    if not main.offers or US in main.edition.regions:
        return pages
    best = best_offers(main.offers, ANYONE)[0]
    is_better = suitability(best.edition, ANYONE) > suitability(main.edition, ANYONE)
    is_read = any(page_key(part.page.url) == page_key(best.url) for part in pages)
    if is_better or (US in best.edition.regions and not is_read):
        with suppress(ReadError):  # what was found stands, under its own name
            other = fetch_offer(best, visit)
            if other[0].page.url != main.page.url:
                others = (x for x in main.offers if x.edition != main.edition)
                offers = (Offer(main.edition, main.page.url), *others)
                return [replace(other[0], offers=offers, home=other[0].home or home), *other[1:]]
    return pages


def fetch_offer(offer: Offer, visit: Visit) -> Pages:
    """Return the pages of an edition that a site offers. Raises ReadError."""
    edition = offer.edition
    asker = Asker(next(iter(edition.regions), None), edition.language or ANYONE.language)
    if offer.is_home:
        pages = _linked_from(offer, asker, visit)
    else:
        search = PolicySearch(visit, None, asker=asker, on_site=True)
        pages = search.fetch_policy(Lead(offer.url, edition=edition))
    main, *parts = marked(pages)
    if not main.edition.regions or US in main.edition.regions:
        return [main, *parts]
    # A link to the US edition looks like one to a notice for US states.
    others = {page_key(x.url) for x in main.offers if x.edition.differs_from(main.edition)}
    unread = tuple(url for url in main.unread if page_key(url) not in others)
    parts = [part for part in parts if page_key(part.page.url) not in others]
    return [replace(main, unread=unread), *parts]


def behind_picker(home: Page, visit: Visit) -> Pages | None:
    """Return the default edition, if the home page only asks for a country. Raises ReadError."""
    anchors = anchors_of(home)
    if named_links(anchors, home.url, PRIVACY):
        text = PolicyPage.from_page(home)
        if text.words > PICKER_WORDS or not asks_for_a_country(text.sentences):
            return None
    offers = listed_offers(home, anchors, is_home=True)
    offers = offers or alternatives(home, anchors, is_home=True)
    if any(PRIVACY.search(offer.url) for offer in offers):
        return None  # a list of policies, which the search takes up
    elsewhere = [offer for offer in offers if page_key(offer.url) != page_key(home.url)]
    for offer in best_offers(offers, ANYONE)[:MOST_HOMES]:
        if offer not in elsewhere:
            return None
        try:
            main, *parts = fetch_offer(offer, visit)
        except ReadError as error:
            if error.status is Status.BLOCKED:  # a guess might find another country's policy
                raise
        else:
            return [replace(main, offers=main.offers or tuple(offers)), *parts]
    return None


def _linked_from(offer: Offer, asker: Asker, visit: Visit) -> Pages:
    """Return the policy that one country's home page links. It may be the one for all of them."""
    home = visit.fetch(offer.url)
    search = PolicySearch(visit, home, asker=asker)
    pages = search.try_links_on(home)
    for hub in named_links(anchors_of(home), home.url, LEGAL)[:MOST_HOMES]:
        pages = pages or search.try_links_at(hub)
    folder = home.url.partition("?")[0].rstrip("/")
    if not (pages or search.is_stuck):
        pages = search.try_lead(Lead(f"{folder}/privacy", guessed=True))
    if not pages:
        raise search.best_error()
    main = pages[0]
    is_its_own = main.page.url.startswith(f"{folder}/") and home.url == offer.url
    if main.edition == UNMARKED and (is_its_own or _is_marked_as(main.page.url, offer.edition)):
        return [replace(main, edition=offer.edition), *pages[1:]]
    return pages


def _is_marked_as(url: str, edition: Edition) -> bool:
    return any(map(edition.covers, marks_of(url).edition.regions))
