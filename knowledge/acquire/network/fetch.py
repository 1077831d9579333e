"""Fetch pages from public addresses, obeying each host's pace and our limits of size and time."""

import re
import threading
import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import PurePosixPath

import httpx
from cachetools import LRUCache
from protego import Protego

from knowledge.acquire.network import browser
from knowledge.acquire.network.cookies import CookieJar
from knowledge.acquire.network.guard import vet_url
from knowledge.acquire.network.pacing import Host, retry_after
from knowledge.acquire.network.scripted import script_target
from knowledge.acquire.network.transport import NoConnection, TooSlow, send
from knowledge.clock import now
from knowledge.document.formats import SUFFIXES, Format
from knowledge.document.page import Page
from knowledge.document.text import markup_of
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import absolute_url, without_fragment

PAGE_SECONDS = 12.0
VISIT_SECONDS = 45.0
BACKGROUND_SECONDS = 180.0  # nobody is waiting, and robots.txt may ask for pauses
MOST_REDIRECTS = 6
MOST_PAGES = 50
MOST_RENDERED = 6
MOST_HOSTS = 4096  # remembered
ROBOTS_PATH = "/robots.txt"
ROBOTS_SECONDS = 24 * 3600
LARGEST_ROBOTS = 512_000  # what RFC 9309 asks a reader to parse
DEFAULT_HOLD = 60.0  # after a 429 that names no time
PRODUCT = "Fineprint"
HEADERS = {
    "Accept": "text/html, text/markdown;q=0.9, text/plain;q=0.8, */*;q=0.1",
    "Accept-Language": "en-US, en;q=0.9",
    "Accept-Encoding": "gzip",
}
MISSING = (404, 410)
FAULTS = (206, 304, 408, 421, 425)  # below 500, yet neither a page nor a refusal
MEDIA_TYPES = {"text/markdown": Format.MARKDOWN, "text/plain": Format.TEXT}
REFRESH = re.compile(r"""(?i)\s*(\d{1,5})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""")
LONGEST_REFRESH = 10  # seconds; a later one is a session's timeout, not a redirect


class Fetcher:
    """The fetching settings, and what each host has asked of us. A process's threads share one.

    `allowed_hosts` may be private, on any port. `contact` is added to the user agent.
    With `use_browser`, pages that need scripts are rendered if Chromium is installed.
    """

    def __init__(
        self,
        allowed_hosts: Collection[str],
        *,
        always_obey_robots: bool = False,
        contact: str = "",
        use_browser: bool = True,
    ) -> None:
        self.allowed_hosts = allowed_hosts
        about = "; ".join(filter(None, ["privacy policy reader", contact]))
        self.user_agent = f"{PRODUCT}/{version('fineprint-bot')} ({about})"
        self.always_obey_robots = always_obey_robots
        self.use_browser = use_browser
        self._hosts = LRUCache[bytes, Host](MOST_HOSTS)
        self._lock = threading.Lock()

    def visit(self, *, background: bool = False, known: Sequence[Page] = ()) -> "Visit":
        """Start the requests for one policy.

        A `background` visit obeys robots.txt and has more time. `known` pages are requested
        conditionally, so that the server need not send them again.
        """
        return Visit(self, known, background=background)

    def host(self, url: httpx.URL) -> Host:
        """Return the pace and robots.txt that we keep for the host of `url`."""
        with self._lock:
            return self._hosts.setdefault(url.netloc, Host())


class Visit:
    """The requests made to read one policy, from one thread. They share a deadline and cookies."""

    def __init__(self, fetcher: Fetcher, known: Sequence[Page], *, background: bool) -> None:
        self._fetcher = fetcher
        self._obeys_robots = background or self._fetcher.always_obey_robots
        self._known = {page.url: page for page in known}
        self._deadline = time.monotonic() + (BACKGROUND_SECONDS if background else VISIT_SECONDS)
        self._cookies = CookieJar()
        self._outcomes: dict[str, Page | ReadError] = {}
        self._rendered = 0

    def fetch(self, url: str) -> Page:
        """Return the page at `url`, after redirects. A visit fetches each address only once.

        A known page that has not changed comes back with a new `fetched_at`.
        Raises ReadError, whose status is `no_policy` if the page doesn't exist.
        """
        url = without_fragment(url)
        if url not in self._outcomes:
            if len(self._outcomes) >= MOST_PAGES:
                raise ReadError(Status.REFUSED, cause("limit.pages", limit=MOST_PAGES))
            try:
                self._outcomes[url] = self._fetch_redirected(url, obey_robots=self._obeys_robots)
            except ReadError as error:
                self._outcomes[url] = error
        if isinstance(outcome := self._outcomes[url], ReadError):
            raise outcome
        return outcome

    @property
    def can_render(self) -> bool:
        return self._fetcher.use_browser and browser.is_installed()

    def render(self, page: Page) -> Page:
        """Return `page` after its scripts have run. Raises ReadError, as without a browser."""
        if not self.can_render:
            raise ReadError(Status.UNREADABLE, cause("browser.missing"))
        self._rendered += 1
        if self._rendered > MOST_RENDERED:
            raise ReadError(Status.UNREADABLE, cause("browser.too_many_pages", limit=MOST_RENDERED))
        fetcher = self._fetcher
        return browser.render(
            page, fetcher.allowed_hosts, fetcher.user_agent, self._cookies, self._deadline
        )

    def robots(self, url: httpx.URL) -> Protego:
        """Return the rules in the host's robots.txt.

        Raises ReadError if its server fails to give them, which RFC 9309 counts as a refusal.
        """
        host = self._fetcher.host(url)
        if host.robots is None or host.robots[1] < time.monotonic():
            try:
                content = self._fetch_redirected(
                    str(url.join(ROBOTS_PATH)), obey_robots=False
                ).content
            except (NoConnection, TooSlow):
                raise
            except ReadError as error:
                if not _is_unavailable(error):
                    raise ReadError(
                        error.status, cause("network.robots_unreachable", reason=error.cause)
                    ) from None
                content = b""
            rules = Protego.parse(content[:LARGEST_ROBOTS].decode("utf-8-sig", "replace"))
            host.robots = rules, time.monotonic() + ROBOTS_SECONDS
        return host.robots[0]

    def _fetch_redirected(self, address: str, *, obey_robots: bool) -> Page:
        """Fetch `address` through its redirects of every kind, checking each address on the way."""
        try:
            url = httpx.URL(address)
            seen: list[httpx.URL] = []
            # An address may come twice, since some sites set a cookie and send us back.
            while len(seen) <= MOST_REDIRECTS and seen.count(url) < 2:
                seen.append(url)
                vet_url(url, self._fetcher.allowed_hosts)
                url = url.copy_with(fragment=None, username=None, password=None)
                crawl_delay = self._crawl_delay(url) if obey_robots else 0
                is_page = seen[0].path != ROBOTS_PATH
                response, body = self._get(url, crawl_delay if is_page else None)
                if response.has_redirect_location:
                    url = url.join(response.headers["Location"])
                    continue
                page = self._page_from(response, body)
                refresh = response.headers.get("Refresh", "")
                if not (target := _refresh_target(page, refresh) or script_target(page)):
                    return page
                url = httpx.URL(target)
        except (httpx.InvalidURL, ValueError):
            raise ReadError(Status.UNREACHABLE, cause("network.malformed_address")) from None
        raise ReadError(Status.UNREACHABLE, cause("network.redirect_loop"))

    def _crawl_delay(self, url: httpx.URL) -> float:
        """Return the pause that robots.txt asks for. Raises ReadError if it forbids `url`."""
        rules = self.robots(url)
        if not rules.can_fetch(str(url), PRODUCT):
            raise ReadError(Status.BLOCKED, cause("network.robots_forbid"))
        return rules.crawl_delay(PRODUCT) or 0

    def _get(self, url: httpx.URL, crawl_delay: float | None) -> tuple[httpx.Response, bytes]:
        """Send one request at the host's pace, and once more if the host asks for a short wait."""
        headers = {**HEADERS, "User-Agent": self._fetcher.user_agent}
        if known := self._known.get(str(url)):
            validators = {"If-None-Match": known.etag, "If-Modified-Since": known.last_modified}
            headers |= {
                name: value for name, value in validators.items() if value and value.isascii()
            }
        request = httpx.Request("GET", url, headers=headers)
        self._cookies.add_to(request)
        host = self._fetcher.host(url)
        for _ in range(2):
            with host.request_slot(self._deadline, crawl_delay):
                seconds = min(PAGE_SECONDS, self._deadline - time.monotonic())
                response, body = send(request, self._fetcher.allowed_hosts, seconds)
                wait = retry_after(response.headers.get("Retry-After", ""))
                if response.status_code == 429:
                    host.hold(DEFAULT_HOLD if wait is None else wait, Status.BLOCKED)
                elif response.status_code == 503 and wait is not None:
                    host.hold(wait, Status.UNREACHABLE)
                else:
                    break
        self._cookies.take_from(response)
        return response, body

    def _page_from(self, response: httpx.Response, body: bytes) -> Page:
        url, headers = str(response.url), response.headers
        if response.status_code == 304 and url in self._known:
            return replace(self._known[url], fetched_at=now())
        _check_status(response)
        etag, modified = headers.get("ETag"), headers.get("Last-Modified")
        return Page(
            url, body, _format_of(response), response.charset_encoding, now(), etag, modified
        )


def _check_status(response: httpx.Response) -> None:
    code = response.status_code
    # Cloudflare and AWS mark their challenges, which may come as 503, 202 or 405.
    challenged = "cf-mitigated" in response.headers or "x-amzn-waf-action" in response.headers
    if challenged or code == 999 or (400 <= code < 500 and code not in (*MISSING, *FAULTS)):
        raise ReadError(Status.BLOCKED, cause("network.blocked", status=code))
    if code >= 500 or code in FAULTS:
        raise ReadError(Status.UNREACHABLE, cause("network.server_error", status=code))
    if code >= 300:
        raise ReadError(Status.NO_POLICY, cause("network.not_found", status=code))


def _is_unavailable(error: ReadError) -> bool:
    """Return whether the server itself said that it has no such file for us, now or later."""
    code = error.cause.values.get("status")
    return isinstance(code, int) and 300 <= code < 500 and code not in (429, *FAULTS)


def _format_of(response: httpx.Response) -> Format:
    media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
    format = MEDIA_TYPES.get(media_type, Format.HTML)
    if format is Format.TEXT:  # code hosts serve Markdown as plain text
        return SUFFIXES.get(PurePosixPath(response.url.path).suffix.lower(), format)
    return format


def _refresh_target(page: Page, header: str) -> str | None:
    """Return the address that a Refresh `header` or a meta refresh sends a browser to, if any."""
    refreshes = [header]
    if re.search(rb"(?i)http-equiv\W{1,5}refresh", page.content):
        tags = markup_of(page).css("meta[http-equiv=refresh i]:not(noscript meta)")
        refreshes += [tag.attributes.get("content") or "" for tag in tags]
    for refresh in refreshes:
        match = REFRESH.match(refresh)
        if match and int(match[1]) <= LONGEST_REFRESH:
            target = absolute_url(page.url, match[2])
            return target if target and without_fragment(target) != page.url else None
    return None
