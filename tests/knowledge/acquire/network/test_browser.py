import asyncio
import gzip
import json
import os

import pytest

from bot.wording import explain
from knowledge.acquire.network import browser
from knowledge.acquire.network.fetch import Fetcher
from knowledge.acquire.network.proxy import guarding_proxy
from knowledge.acquire.site.finder import find_policy
from knowledge.errors import Status
from tests.fakes.website import HOME, Response, paths, policy, redirect, text, titled

needs_chromium = pytest.mark.skipif(
    not browser.is_installed() and not os.environ.get("CI"), reason="needs Chromium and playwright"
)
LOAD = "fetch('/text').then(x => x.text()).then(x => { document.body.innerHTML = x })"


@pytest.fixture
def fetcher(allowed):
    return Fetcher(allowed)


def scripted(script):
    shell = titled("Privacy policy", f"<p>Loading</p><script>{script}</script>")
    return {"/": HOME, "/privacy": shell, "/text": policy("<p>We sell your café orders.</p>")}


def test_without_a_browser_the_cause_says_what_would_help(failure, monkeypatch):
    monkeypatch.setenv("PATH", "")
    error = failure(scripted(LOAD))
    assert error.status is Status.UNREADABLE
    assert "Chromium" in explain(error.cause)


@pytest.mark.slow
@needs_chromium
def test_renders_a_policy_behind_the_guard(website, find):
    inner = website({"*": "private"})
    refused = inner.url.replace("127.0.0.1", "localhost")
    tries = f"""
        new WebSocket("{refused.replace("http", "ws")}/socket");
        Promise.allSettled([fetch("{refused}/direct"), fetch("/hop")]).then(() => {LOAD})"""
    site = website(scripted(tries) | {"/hop": redirect(f"{refused}/redirected")})
    (found,) = find(site)
    assert "We sell your café orders." in text([found])
    assert inner.requests == []
    assert "/hop" in site.requests
    assert site.requests.count("/privacy") == 1
    assert all(x["User-Agent"].startswith("Fineprint/") for x in site.headers)


@pytest.mark.slow
@needs_chromium
def test_finds_the_policy_of_an_app_that_draws_every_page(website, fetcher):
    views = json.dumps({"/": HOME.replace("/privacy", "/p/7"), "/p/7": policy()})
    code = f"document.body.innerHTML = {views}[location.pathname]"
    script = Response(code.encode(), headers={"Content-Type": "text/javascript"})
    site = website({"*": '<body><script src="/app.js"></script>', "/app.js": script})
    assert paths(find_policy(site.name, fetcher.visit())) == ["/p/7"]


@pytest.mark.slow
@needs_chromium
def test_a_script_that_never_ends_is_given_up(failure, monkeypatch):
    monkeypatch.setattr(browser, "RENDER_SECONDS", 2)
    error = failure(scripted("while (true) {}"))
    assert (error.status, "did not finish" in explain(error.cause)) == (Status.UNREADABLE, True)


@pytest.mark.slow
@needs_chromium
def test_a_script_cannot_load_a_compression_bomb(failure, monkeypatch):
    monkeypatch.setattr(browser, "MOST_INFLATED", 10**6)
    bomb = gzip.compress(policy(f"<!--{' ' * 3 * 10**6}-->").encode())
    site = scripted(LOAD) | {"/text": Response(bomb, headers={"Content-Encoding": "gzip"})}
    assert failure(site).status is Status.UNREADABLE


@pytest.mark.slow
@needs_chromium
def test_the_browser_has_the_visits_cookies_and_sees_into_web_components(website, fetcher):
    script = """fetch("/text").then(x => x.text()).then(text => {
        const outer = document.querySelector("div").attachShadow({mode: "open"});
        outer.innerHTML = "<div></div>";
        outer.firstChild.attachShadow({mode: "closed"}).innerHTML = text })"""
    shell = f'<html lang="en"><div></div><script>{script}</script>'.encode()
    site = website(
        {
            "/": Response(shell, headers={"Set-Cookie": "pass=1; HttpOnly"}),
            "/text": lambda request: policy() if request.headers["Cookie"] == "pass=1" else "",
        }
    )
    visit = fetcher.visit()
    markup = visit.render(visit.fetch(site.url)).content.decode()
    assert markup.startswith('<html lang="en"><head>')
    assert "We retain invoices" in markup and markup.count("shadowrootmode") == 2


def test_a_bot_wall_is_never_run(website, failure):
    wall = titled("Just a moment", f"<p>Checking your browser.</p><script>{LOAD}</script>")
    site = website(scripted(LOAD) | {"/privacy": wall})
    assert failure(site).status is Status.BLOCKED
    assert "/text" not in site.requests


@pytest.mark.parametrize(("host", "passes"), [("127.0.0.1", True), ("localhost", False)])
async def test_the_proxy_tunnels_only_to_vetted_hosts(website, allowed, host, passes):
    site = website({"/": "through"})
    async with guarding_proxy(allowed) as proxy:
        reader, writer = await asyncio.open_connection("127.0.0.1", int(proxy.split(":")[2]))
        target = site.name.replace("127.0.0.1", host)
        writer.write(f"CONNECT {target} HTTP/1.1\r\n\r\n".encode())
        if await reader.readline():
            writer.write(b"GET / HTTP/1.0\r\n\r\n")
        assert (await reader.read()).endswith(b"through") == passes
        writer.close()


@pytest.mark.slow
@needs_chromium
def test_a_part_that_a_vendors_script_loads_is_read(find):
    load = "fetch('/us').then(x => x.text()).then(x => { notice.innerHTML = x })"
    page = policy(f'<div id="notice"></div><script>{load}</script>')
    [found] = find({"/": HOME, "/privacy": page, "/us": "<p>We sell your café orders.</p>" * 6})
    assert "We sell your café orders." in text([found]) and found.skipped == ()
