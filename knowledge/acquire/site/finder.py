"""From a site, or an address, to the pages of its privacy policy."""

import re
from collections.abc import Iterator
from contextlib import suppress

import httpx

from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.network.transport import NoConnection, TooSlow
from knowledge.acquire.site.leads.anchors import anchors_of
from knowledge.acquire.site.leads.app_stores import app_policy_link, is_listing
from knowledge.acquire.site.leads.links import Lead, named_links
from knowledge.acquire.site.leads.sitemap import sitemap_links
from knowledge.acquire.site.leads.supplements import footer_supplements
from knowledge.acquire.site.search import Search
from knowledge.acquire.site.variants import english_version
from knowledge.document.names import LEGAL, POLICY, PRIVACY, TERMS, US_STATE
from knowledge.document.page import Page
from knowledge.document.sentences import Kind
from knowledge.document.text import PolicyPage, has_scripts, markup_of
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import is_ip, registered_domain

USUAL_PATHS = (
    "/privacy", "/privacy-policy", "/legal/privacy", "/policies/privacy-policy", "/privacy.html",
    "/privacy-notice", "/legal/privacy-policy", "/privacy-policy.html",
)  # fmt: skip
SIGN_UP = re.compile(r"(?i)\b(sign[ -]?(up|in)|regist(er|ration)|join|log[ -]?in|account)\b")
ABOUT = re.compile(r"(?i)\b(about|help|support|contact)\b")


def find_policy(site: str, visit: Visit) -> list[PolicyPage]:
    """The main policy, then its other parts. Raises ReadError with the most telling failure."""
    origin, home = _home_page(site, visit)
    front = home if isinstance(home, Page) else None
    search = Search(visit, front)
    if isinstance(home, ReadError):  # a site that guards its front page may still serve its policy
        search.note(home)
    for pages in _attempts(search, origin, front, visit):
        if pages:
            return pages
    raise search.failure()


def fetch_policy_at(url: str, visit: Visit) -> list[PolicyPage]:
    """The policy at `url`, then its other parts. Raises ReadError.

    An app's page in a store gives the app's policy. The links in a page's menus are not followed:
    the page may be a tenant's, and those lead to the host's policy.
    """
    page = visit.fetch(url)
    if is_listing(url) or is_listing(page.url):
        url = app_policy_link(page)
        if not httpx.URL(url).raw_path.strip(b"/"):  # developers often give just their site
            return find_policy(httpx.URL(url).netloc.decode(), visit)
    return Search(visit, None, given=True).read(Lead(url))


def _attempts(
    search: Search, origin: str, home: Page | None, visit: Visit
) -> Iterator[list[PolicyPage] | None]:
    """Surest and cheapest first."""
    anchors = []
    if home:
        english = _in_english(home, visit)
        for page in filter(None, [english, home]):
            yield search.follow(page)
            anchors += anchors_of(page)
    hubs = named_links(anchors, origin, LEGAL)[:2]
    yield from map(search.look_through, hubs)
    scripted = home is not None and has_scripts(home)
    is_app = scripted and not any(x.url for x in anchors)
    if home and is_app:
        yield _after_scripts(search, home, visit)
    for path in USUAL_PATHS[: 2 if is_app else None]:  # each costs an app a run of the browser
        yield None if search.is_failing else search.attempt(_guess(origin, path))
    # Where the policy is known but can't be read, any other page would be the wrong one.
    if search.is_stuck or (search.is_failing and not home):
        return
    terms = named_links(anchors, origin, TERMS)[:2] or [_guess(origin, "/terms").url]
    sign_up = named_links(anchors, origin, SIGN_UP)[:2] or [_guess(origin, "/signup").url]
    hubs = hubs or [_guess(origin, "/legal").url]
    yield from map(search.look_through, [*hubs, *sign_up, *terms])
    for url in sitemap_links(origin, visit):
        yield search.attempt(Lead(url))
    yield from map(search.look_through, named_links(anchors, origin, ABOUT)[:2])
    if home and scripted and not is_app and visit.can_render:
        yield _after_scripts(search, home, visit)
    us_notices = map(Lead, footer_supplements(origin, anchors, US_STATE)[:1])
    stand_ins = [Lead(url, guessed=True) for url in [*terms, *search.terms, *hubs]]
    if home and _holds_its_policy(home):
        stand_ins.insert(0, Lead(home.url, guessed=True))
    for lead in [*us_notices, *stand_ins]:
        yield None if search.is_stuck else search.attempt(lead)
    if home and _is_foreign(home):
        search.note(ReadError(Status.UNSUPPORTED_LANGUAGE, cause("finder.not_english")))


def _guess(origin: str, path: str) -> Lead:
    return Lead(str(httpx.URL(origin).join(path)), guessed=True)


def _holds_its_policy(home: Page) -> bool:
    """As on a site of one page, or on a host that serves nothing but the policy."""
    return any(
        x.kind is Kind.HEADING and POLICY.search(x.text)
        for x in PolicyPage.from_page(home).sentences
    )


def _is_foreign(home: Page) -> bool:
    return bool(markup_of(home).css_first("html[lang]:not([lang=''], [lang^=en i])"))


def _in_english(home: Page, visit: Visit) -> Page | None:
    with suppress(ReadError):
        if _is_foreign(home) and (url := english_version(home)):
            return visit.fetch(url)
    return None


def _after_scripts(search: Search, home: Page, visit: Visit) -> list[PolicyPage] | None:
    """For a home page whose links are drawn by its scripts."""
    try:
        rendered = visit.render(home)
    except ReadError as error:
        search.note(error)
        return None
    return search.follow(rendered)


def _home_page(site: str, visit: Visit) -> tuple[str, Page | ReadError]:
    """Where the site answers, and what with. Raises ReadError if it doesn't."""
    hosts = [site]
    if registered_domain(site) == site and "." in site and not is_ip(site.partition(":")[0]):
        hosts.append(f"www.{site}")
    silent = []
    for url in (f"{scheme}://{host}/" for scheme in ("https", "http") for host in hosts):
        try:
            home = visit.fetch(url)
            found = PolicyPage.from_page(home)
        except NoConnection as error:
            silent.append(error)
        except TooSlow:
            raise
        except ReadError as error:
            return url, error
        else:
            fault, stand_in = found.refusal(), found.soft_error()
            if stand_in and stand_in.status is Status.UNREACHABLE:
                return home.url, stand_in
            if fault and fault.status is Status.BLOCKED and not _links_to_itself(home):
                return home.url, fault
            return home.url, home
    raise silent[0]


def _links_to_itself(home: Page) -> bool:
    """A sparse home page may mention a captcha. A bot wall links only to its maker's policy."""
    return bool(named_links(anchors_of(home), home.url, PRIVACY))
