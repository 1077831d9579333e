"""Read a site that blocks us from the Wayback Machine's captures, page by page."""

import asyncio
import json
import re
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from ipaddress import ip_address

import httpx

from knowledge.acquire.network.fetch import DEFAULT_HOLD, HEADERS, MOST_REDIRECTS, Fetcher, Visit
from knowledge.acquire.network.guard import is_public
from knowledge.acquire.network.pacing import retry_after
from knowledge.acquire.network.transport import NoConnection, send, vetted_addresses
from knowledge.clock import now
from knowledge.document.page import Page
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import is_ip, is_reserved

MOST_REQUESTS = 24  # for captures, in one visit
MOST_SEARCHES = 2  # of the index, in one visit
EARLIER_CAPTURES = 2  # tried where the newest is of a bot wall
REQUEST_SECONDS = 20.0  # the archive is slower than most sites
TIMESTAMP = "%Y%m%d%H%M%S"
CAPTURE = re.compile(r"/web/(\d{1,14})(?:id_)?/(https?):/+(.+)")


class ArchiveVisit(Visit):
    """A visit that takes from the archive each page that the site itself won't give.

    `archive` is the archive's address. Once it is down or limits us, `failure` says so.
    """

    def __init__(self, fetcher: Fetcher, archive: str, *, background: bool) -> None:
        super().__init__(fetcher, (), background=background)
        self.failure: ReadError | None = None
        self._live = fetcher.visit(background=background)
        self._archive = httpx.URL(archive)
        self._requests = self._searches = 0
        self._moment = now()  # the archive gives the capture that is nearest to it
        self._bad_capture: datetime | None = None
        self._pages: dict[str, Page | None] = {}

    @property
    def can_render(self) -> bool:
        """A capture's scripts would load today's text from the site that blocks us."""
        return False

    def fetch(self, url: str) -> Page:
        """Return the live page, or else its capture. Raises the site's own ReadError."""
        try:
            live = self._live.fetch(url)
        except NoConnection:
            raise
        except ReadError as error:
            if error.status is not Status.REFUSED and (captured := self._captured(url)):
                return captured
            raise
        return (self._captured(url) if _is_wall(live) else None) or live

    def _captured(self, url: str) -> Page | None:
        """Return the newest capture of `url` that shows the page, and not a wall or an error."""
        if url not in self._pages:
            page = self._capture_near(url, now())
            if not page and self._bad_capture:
                earlier = self._earlier_captures(url, self._bad_capture)
                page = next(filter(None, (self._capture_near(url, x) for x in earlier)), None)
            self._pages[url] = page
        return self._pages[url]

    def _capture_near(self, url: str, moment: datetime) -> Page | None:
        self._moment, self._bad_capture = moment, None
        with suppress(ReadError):
            page = self._fetch_redirected(url, obey_robots=False)
            return None if _is_wall(page) else page
        return None

    def _earlier_captures(self, url: str, before: datetime) -> list[datetime]:
        """Return the times of the last captures that the site answered, the newest first."""
        self._searches += 1
        if self._searches > MOST_SEARCHES:
            return []
        query = {"url": url, "output": "json", "filter": "statuscode:200", "fastLatest": "true"}
        query["limit"] = str(-EARLIER_CAPTURES - 1)
        with suppress(ReadError, ValueError, LookupError, TypeError):
            _, body = self._send(httpx.URL(self._address("/cdx/search/cdx"), params=query))
            fields, *rows = json.loads(body)
            stamps = (row[fields.index("timestamp")] for row in rows)
            times = [datetime.strptime(stamp, TIMESTAMP).replace(tzinfo=UTC) for stamp in stamps]
            return sorted((x for x in times if x < before), reverse=True)[:EARLIER_CAPTURES]
        return []

    def _get(self, url: httpx.URL, crawl_delay: float | None) -> tuple[httpx.Response, bytes]:
        """Return the capture of `url`, as if the site had sent it. Never leaves the archive."""
        stamp = f"{self._moment:{TIMESTAMP}}"
        for _ in range(MOST_REDIRECTS):
            self._requests += 1
            allowed = self._fetcher.allowed_hosts
            if self._requests > MOST_REQUESTS or not may_look_up(url, self._archive, allowed):
                break
            address = httpx.URL(self._address(f"/web/{stamp}id_/{url}"))
            response, body = self._send(address)
            if not response.has_redirect_location:
                self._bad_capture = _capture_time(response)  # until it proves to be a page
                if not self._bad_capture:
                    break
                response.request = httpx.Request("GET", url)
                return response, body
            target = address.join(response.headers["Location"])
            capture = CAPTURE.search(target.raw_path.decode("ascii"))
            if not capture or target.netloc != self._archive.netloc:
                break
            stamp, url = capture[1], httpx.URL(f"{capture[2]}://{capture[3]}")
        raise ReadError(Status.BLOCKED, cause("archive.no_capture"))

    def _page_from(self, response: httpx.Response, body: bytes) -> Page:
        page = super()._page_from(response, body)
        return replace(page, etag=None, last_modified=None, archived_at=_capture_time(response))

    def _address(self, path: str) -> str:
        return str(self._archive).rstrip("/") + path

    def _send(self, address: httpx.URL) -> tuple[httpx.Response, bytes]:
        """Send one request to the archive. After a limit or an outage, send no more."""
        if self.failure:
            raise self.failure
        headers = {**HEADERS, "User-Agent": self._fetcher.user_agent}
        seconds = min(REQUEST_SECONDS, self._deadline - time.monotonic())
        down = ReadError(Status.BLOCKED, cause("archive.down"))
        try:
            # The operator named this host, so it may be a private one.
            response, body = send(
                httpx.Request("GET", address, headers=headers), [address.host], seconds
            )
        except ReadError as error:
            if error.status is Status.UNREACHABLE:
                self.failure = down
            raise
        # A capture is played back with the status that the site gave at the time.
        if not _capture_time(response):
            if response.status_code == 429:
                wait = retry_after(response.headers.get("Retry-After", "")) or DEFAULT_HOLD
                self.failure = ReadError(
                    Status.BLOCKED, cause("archive.limited", seconds=int(wait))
                )
            elif response.status_code >= 500:
                self.failure = down
        if self.failure:
            raise self.failure
        return response, body


def may_look_up(url: httpx.URL, archive: httpx.URL, allowed: Collection[str]) -> bool:
    """Return whether `archive` may learn of `url`. A public one learns only of public hosts."""
    if _is_private(archive.host):
        return True
    if is_ip(url.host) or is_reserved(url.host) or url.host.removeprefix("www.") in allowed:
        return False
    with suppress(ReadError):
        return url.host not in allowed and bool(asyncio.run(vetted_addresses(url, ())))
    return False


def _is_private(host: str) -> bool:
    return not is_public(ip_address(host)) if is_ip(host) else host == "localhost"


def _is_wall(page: Page) -> bool:
    with suppress(ReadError):
        refusal = PolicyPage.from_page(page).refusal()
        return refusal is not None and refusal.status is Status.BLOCKED
    return False


def _capture_time(response: httpx.Response) -> datetime | None:
    """Return when the page was captured. The archive's own pages and errors have no such time."""
    with suppress(ValueError, OverflowError):
        taken = parsedate_to_datetime(response.headers.get("Memento-Datetime", ""))
        return min(taken.replace(tzinfo=taken.tzinfo or UTC), now())
    return None
