"""From a site, or an address, to the pages of its privacy policy."""

import re
from collections.abc import Iterator
from contextlib import suppress

import httpx

from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.network.transport import NoConnection, TooSlow
from knowledge.acquire.site.choosing import behind_picker, default_edition, marked
from knowledge.acquire.site.leads.anchors import anchors_of
from knowledge.acquire.site.leads.app_stores import app_policy_link, is_listing
from knowledge.acquire.site.leads.links import Lead, named_links
from knowledge.acquire.site.leads.sitemap import sitemap_links
from knowledge.acquire.site.leads.supplements import footer_supplements
from knowledge.acquire.site.search import PolicySearch
from knowledge.acquire.site.variants import english_version
from knowledge.document.names import LEGAL, POLICY, PRIVACY, TERMS, US_STATE
from knowledge.document.page import Page
from knowledge.document.sentences import Kind
from knowledge.document.text import PolicyPage, has_scripts, markup_of
from knowledge.errors import ReadError, Status, cause
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import POLICY_LANGUAGES, table
from knowledge.sites import is_ip, registered_domain

SIGN_UP = re.compile(r"(?i)\b(sign[ -]?(up|in)|regist(er|ration)|join|log[ -]?in|account)\b")
ABOUT = re.compile(r"(?i)\b(about|help|support|contact)\b")


def find_policy(site: str, visit: Visit) -> list[PolicyPage]:
    """Return the pages of the default edition of the site's policy, the main one first.

    Raises ReadError with the failure that best explains why there is none.
    """
    origin, home = _home_page(site, visit)
    home_page = home if isinstance(home, Page) else None
    search = PolicySearch(visit, home_page)
    if isinstance(home, ReadError):  # a site that guards its front page may still serve its policy
        search.note_failure(home)
    for pages in _attempts(search, origin, home_page, visit):
        if pages:
            return default_edition(pages, home_page, visit)
    raise search.best_error()


def fetch_policy_at(url: str, visit: Visit) -> list[PolicyPage]:
    """Return the policy at `url`, then its other parts. Raises ReadError.

    An app's page in a store gives the app's policy. The links in a page's menus are not followed:
    the page may be a tenant's, and those lead to the host's policy.
    """
    page = visit.fetch(url)
    if is_listing(url) or is_listing(page.url):
        url = app_policy_link(page)
        if not httpx.URL(url).raw_path.strip(b"/"):  # developers often give just their site
            return find_policy(httpx.URL(url).netloc.decode(), visit)
    return marked(PolicySearch(visit, None, given=True).fetch_policy(Lead(url)))


def _attempts(
    search: PolicySearch, origin: str, home: Page | None, visit: Visit
) -> Iterator[list[PolicyPage] | None]:
    """Try each way to the policy, the surest and cheapest first. Yield None for each that fails."""
    anchors = []
    if home:
        yield behind_picker(home, visit)
        english = _english_home(home, visit)
        for page in filter(None, [english, home]):
            yield search.try_links_on(page)
            anchors += anchors_of(page)
    hubs = named_links(anchors, origin, LEGAL)[:2]
    yield from map(search.try_links_at, hubs)
    scripted = home is not None and has_scripts(home)
    is_app = scripted and not any(anchor.url for anchor in anchors)
    if home and is_app:
        yield _follow_rendered_links(search, home, visit)
    language = _declared_language(home) if home else ENGLISH
    for path in _usual_paths(language)[: 2 if is_app else None]:  # each costs an app a browser run
        if not search.is_failing:
            yield search.try_lead(_guess(origin, path))
    # Where the policy is known but can't be read, any other page would be the wrong one.
    if search.is_stuck or (search.is_failing and not home):
        return
    terms = named_links(anchors, origin, TERMS)[:2] or [_guess(origin, "/terms").url]
    sign_up = named_links(anchors, origin, SIGN_UP)[:2] or [_guess(origin, "/signup").url]
    hubs = hubs or [_guess(origin, "/legal").url]
    yield from map(search.try_links_at, [*hubs, *sign_up, *terms])
    for url in sitemap_links(origin, visit):
        yield search.try_lead(Lead(url))
    yield from map(search.try_links_at, named_links(anchors, origin, ABOUT)[:2])
    if home and scripted and not is_app and visit.can_render:
        yield _follow_rendered_links(search, home, visit)
    us_notices = map(Lead, footer_supplements(origin, anchors, US_STATE)[:1])
    last_resorts = [Lead(url, guessed=True) for url in [*terms, *search.terms_links, *hubs]]
    if home and _holds_its_policy(home):
        last_resorts.insert(0, Lead(home.url, guessed=True))
    for lead in [*us_notices, *last_resorts]:
        if not search.is_stuck:
            yield search.try_lead(lead)
    if language not in POLICY_LANGUAGES:
        reason = cause("finder.in_language", language=language)
        search.note_failure(ReadError(Status.UNSUPPORTED_LANGUAGE, reason))


def _usual_paths(language: str) -> list[str]:
    """Return where a site in this language may keep its policy, the likeliest first."""
    known = (code for code in dict.fromkeys([language, ENGLISH]) if code in POLICY_LANGUAGES)
    return [path for code in known for path in table(code, "page")["usual_paths"]]


def _guess(origin: str, path: str) -> Lead:
    return Lead(str(httpx.URL(origin).join(path)), guessed=True)


def _holds_its_policy(home: Page) -> bool:
    """Return whether the policy is on the home page itself, as on a site of one page."""
    return any(
        sentence.kind is Kind.HEADING and POLICY.search(sentence.text)
        for sentence in PolicyPage.from_page(home).sentences
    )


def _declared_language(home: Page) -> str:
    html = markup_of(home).css_first("html[lang]")
    code = re.match(r"[a-z]{2,3}\b", (html.attributes["lang"] or "").lower()) if html else None
    return code[0] if code else ENGLISH


def _english_home(home: Page, visit: Visit) -> Page | None:
    with suppress(ReadError):
        if _declared_language(home) != ENGLISH and (url := english_version(home)):
            return visit.fetch(url)
    return None


def _follow_rendered_links(
    search: PolicySearch, home: Page, visit: Visit
) -> list[PolicyPage] | None:
    """Run the home page's scripts, and try the policy links that they draw."""
    try:
        rendered = visit.render(home)
    except ReadError as error:
        search.note_failure(error)
        return None
    return search.try_links_on(rendered)


def _home_page(site: str, visit: Visit) -> tuple[str, Page | ReadError]:
    """Return the address at which the site answers, and its home page or why that is unusable.

    Raises ReadError if the site answers at no address.
    """
    hosts = [site]
    if registered_domain(site) == site and "." in site and not is_ip(site.partition(":")[0]):
        hosts.append(f"www.{site}")
    connection_errors = []
    for url in (f"{scheme}://{host}/" for scheme in ("https", "http") for host in hosts):
        try:
            home = visit.fetch(url)
            text = PolicyPage.from_page(home)
        except NoConnection as error:
            connection_errors.append(error)
        except TooSlow:
            raise
        except ReadError as error:
            return url, error
        else:
            refusal, soft_error = text.refusal(), text.soft_error()
            if soft_error and soft_error.status is Status.UNREACHABLE:
                return home.url, soft_error
            if refusal and refusal.status is Status.BLOCKED and not _links_to_own_policy(home):
                return home.url, refusal
            return home.url, home
    raise connection_errors[0]


def _links_to_own_policy(home: Page) -> bool:
    """Tell a sparse home page that mentions a captcha from a bot wall, which has no such link."""
    return bool(named_links(anchors_of(home), home.url, PRIVACY))
