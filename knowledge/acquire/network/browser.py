"""Run a page's scripts in Chromium. Needs the extra `browser`, and `chromium` on PATH."""

import asyncio
import os
import shutil
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from knowledge.acquire.network.cookies import CookieJar
from knowledge.acquire.network.proxy import guarding_proxy
from knowledge.decoding import decode
from knowledge.document.formats import Format
from knowledge.document.page import LARGEST_PAGE, Page, check_size
from knowledge.errors import ReadError, Status, cause
from knowledge.sites import without_fragment

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Route
    from playwright.async_api import Page as Tab

START_SECONDS = 20.0
RENDER_SECONDS = 20.0
QUIET_SECONDS = 8.0  # trackers can keep a finished page's network busy for ever
TIMER_SECONDS = 2.0  # for a page that is still empty when its network is quiet
FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # With no names and no UDP, the proxy is the only way out.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=256",
)
MOST_INFLATED = 50_000_000  # bytes, for all that a page loads
SKIPPED_RESOURCES = ("image", "media", "font")
# A closed shadow root shows its text to a person, but not to a script of ours.
OPEN_SHADOW_ROOTS = """{
    const attach = Element.prototype.attachShadow;
    Element.prototype.attachShadow = function (init) {
        return attach.call(this, {...init, mode: "open"});
    };
}"""
# Playwright's `content` would send us the page whatever its size.
READ_MARKUP = """limit => {
    const page = document.documentElement, roots = [document];
    for (const root of roots)
        for (const element of root.querySelectorAll("*"))
            if (element.shadowRoot) roots.push(element.shadowRoot);
    const inside = page.getHTML({shadowRoots: roots.slice(1), serializableShadowRoots: true});
    return (page.cloneNode().outerHTML.replace(/<\\/html>$/, "") + inside).slice(0, limit);
}"""

_one_at_a_time = threading.Lock()  # a browser takes more memory than the rest of the process


def is_installed() -> bool:
    return bool(shutil.which("chromium") and find_spec("playwright"))


def render(
    page: Page, allowed: Collection[str], user_agent: str, cookies: CookieJar, deadline: float
) -> Page:
    """Return `page` as it stands after its scripts have run. Raises ReadError.

    The result has no ETag or date of change: a script's text can change while its page does not.
    """
    from playwright.async_api import Error

    if not _one_at_a_time.acquire(timeout=max(deadline - time.monotonic(), 0)):
        raise ReadError(Status.UNREADABLE, cause("browser.busy"))
    try:
        seconds = min(RENDER_SECONDS, deadline - time.monotonic())
        url, markup = asyncio.run(_render(page, allowed, user_agent, cookies, seconds))
    except (Error, TimeoutError):
        raise ReadError(Status.UNREADABLE, cause("browser.unfinished")) from None
    finally:
        _one_at_a_time.release()
    if not url.startswith("http"):
        raise ReadError(Status.UNREADABLE, cause("browser.bad_redirect"))
    content = markup.encode(errors="replace")
    check_size(len(content))
    return Page(without_fragment(url), content, Format.HTML, "utf-8")


async def _render(
    page: Page, allowed: Collection[str], user_agent: str, cookies: CookieJar, seconds: float
) -> tuple[str, str]:
    """Start Chromium behind the guarding proxy, and return the page's final address and markup."""
    from playwright.async_api import Error, async_playwright

    async with guarding_proxy(allowed) as proxy, async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(
                executable_path=shutil.which("chromium"),
                args=FLAGS,
                # Playwright turns the sandbox off unless asked. Root can't start with it.
                chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
                # A stranger's scripts run in there, so it is given none of our tokens.
                env={
                    name: value
                    for name, value in os.environ.items()
                    if not name.startswith("FINEPRINT_")
                },
                timeout=START_SECONDS * 1000,
            )
        except Error:
            raise ReadError(Status.UNREADABLE, cause("browser.wont_start")) from None
        async with browser, asyncio.timeout(seconds):
            context = await browser.new_context(
                proxy={"server": proxy, "bypass": "<-loopback>"},
                user_agent=user_agent,
                locale="en-US",
                accept_downloads=False,
                service_workers="block",
            )
            for cookie in cookies.for_browser():
                with suppress(Error):  # one that Chromium rejects must not cost us the others
                    await context.add_cookies([cookie])
            return await _load(context, page)


async def _load(context: "BrowserContext", page: Page) -> tuple[str, str]:
    """Load `page` in a tab, wait until it is quiet, and return its address and markup."""
    from playwright.async_api import TimeoutError as PlaywrightTimeout

    async def handle_request(route: "Route") -> None:
        if route.request.resource_type in SKIPPED_RESOURCES:
            await route.abort()
        elif route.request.is_navigation_request() and route.request.url == page.url:
            markup = decode(page.content, page.charset)
            await route.fulfill(body=markup, content_type="text/html; charset=utf-8")
        else:
            await route.continue_()

    await context.route("**/*", handle_request)
    await context.add_init_script(OPEN_SHADOW_ROOTS)
    tab = await context.new_page()
    await _limit_decompression(context, tab)
    await tab.goto(page.url, wait_until="commit")
    with suppress(PlaywrightTimeout):
        await tab.wait_for_load_state("networkidle", timeout=QUIET_SECONDS * 1000)
    with suppress(PlaywrightTimeout):
        filled = "() => document.body?.innerText.length > 600"
        await tab.wait_for_function(filled, polling=100, timeout=TIMER_SECONDS * 1000)
    markup = str(await tab.evaluate(READ_MARKUP, LARGEST_PAGE + 1))
    await context.unroute_all(behavior="ignoreErrors")
    return tab.url, markup


async def _limit_decompression(context: "BrowserContext", tab: "Tab") -> None:
    """Close the tab once it has decompressed too much. The proxy sees only compressed bytes."""
    inflated = 0

    async def count(event: dict[str, int]) -> None:
        nonlocal inflated
        inflated += event["dataLength"]
        if inflated - event["dataLength"] <= MOST_INFLATED < inflated:
            await tab.close()

    session = await context.new_cdp_session(tab)
    session.on("Network.dataReceived", count)
    await session.send("Network.enable")
