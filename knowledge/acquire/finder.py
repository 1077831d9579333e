"""From a site to the pages of its privacy policy."""

from collections import deque
from dataclasses import dataclass, replace

import httpx

from knowledge.acquire.fetch import Visit
from knowledge.acquire.links import policy_links, supplement_links
from knowledge.acquire.page import Page
from knowledge.acquire.sites import is_ip, registered_domain
from knowledge.acquire.transport import NoConnection
from knowledge.document.screening import is_challenge, screen
from knowledge.document.sentences import Sentence, sentences_of
from knowledge.errors import ReadError, Status

USUAL_PATHS = ("/privacy", "/privacy-policy", "/legal/privacy", "/policies/privacy-policy")
MOST_LINKS = 3  # from one page
MOST_CANDIDATES = 10
MOST_SUPPLEMENTS = 3


@dataclass(frozen=True)
class PolicyPage:
    """One document of a policy, with its text.

    Only the main one has `unread`, the addresses of linked supplements that could not be read,
    and `home`, the site's home page, whose footer may offer opt-outs.
    """

    page: Page
    title: str
    sentences: list[Sentence]
    unread: tuple[str, ...] = ()
    home: Page | None = None

    @classmethod
    def stored(cls, page: Page) -> "PolicyPage":
        """The text of a page that was accepted before, as it was read then. Never screens."""
        document = page.parse()
        return cls(page, document.title, sentences_of(document))

    @classmethod
    def of(cls, page: Page) -> "PolicyPage":
        """Raises ReadError if `page` is not a policy that we can read."""
        document = page.parse()
        sentences = sentences_of(document)
        screen(document.title, sentences)
        return cls(page, document.title, sentences)


def find_policy(site: str, visit: Visit) -> list[PolicyPage]:
    """The main policy, then its supplements. Raises ReadError with the most telling failure."""
    failures: list[ReadError] = []
    home = None
    try:
        home = _home_page(site, visit)
        origin, linked = httpx.URL(home.url), policy_links(home)[:MOST_LINKS]
    except _NoHome as failure:  # a site that guards its front page may still serve its policy
        origin, linked = httpx.URL(failure.url), []
        failures.append(failure.error)
    queue = deque([*linked, *(str(origin.join(path)) for path in USUAL_PATHS)])
    tried: set[str] = set()
    while queue and len(tried) < MOST_CANDIDATES:
        url = queue.popleft()
        if url in tried:
            continue
        tried.add(url)
        page = None
        try:
            page = visit.fetch(url)
            return with_supplements(replace(PolicyPage.of(page), home=home), visit)
        except ReadError as error:
            if (
                url in linked or error.status is not Status.UNREADABLE
            ):  # a guess may hit a catch-all
                failures.append(error)
        if page and url in linked:  # a privacy hub, perhaps
            queue.extendleft(reversed(policy_links(page)[:MOST_LINKS]))
    nothing = ReadError(Status.NO_POLICY, "none is linked from its home page or at a usual address")
    if linked:
        nothing = ReadError(Status.NO_POLICY, f"its privacy link, {linked[0]}, leads to no policy")
    raise next((error for error in failures if error.status is not Status.NO_POLICY), nothing)


def read_policy_at(url: str, visit: Visit) -> list[PolicyPage]:
    """The policy at `url`, then its other parts. Raises ReadError."""
    return with_supplements(PolicyPage.of(visit.fetch(url)), visit)


def with_supplements(main: PolicyPage, visit: Visit) -> list[PolicyPage]:
    found, unread = {}, []
    for url in supplement_links(main.page.url, main.sentences)[:MOST_SUPPLEMENTS]:
        try:
            page = visit.fetch(url)
            if page.url != main.page.url:
                found[page.url] = PolicyPage.of(page)
        except ReadError:
            unread.append(url)
    return [replace(main, unread=tuple(unread)), *found.values()]


class _NoHome(Exception):
    def __init__(self, url: str, error: ReadError) -> None:
        self.url, self.error = url, error


def _home_page(site: str, visit: Visit) -> Page:
    hosts = [site]
    if registered_domain(site) == site and "." in site and not is_ip(site.partition(":")[0]):
        hosts.append(f"www.{site}")
    silent = []
    for url in (f"{scheme}://{host}/" for scheme in ("https", "http") for host in hosts):
        try:
            home = visit.fetch(url)
            document = home.parse()
            if not policy_links(home) and is_challenge(document.title, sentences_of(document)):
                raise ReadError(Status.BLOCKED, "it shows a check for humans in place of the page")
            return home
        except NoConnection as error:
            silent.append(error)
        except ReadError as error:
            if error.status in (Status.REFUSED, Status.UNREACHABLE):
                raise
            raise _NoHome(url, error) from None
    raise silent[0]
