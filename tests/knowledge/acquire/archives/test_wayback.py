"""A site that blocks us, and a Wayback Machine on loopback."""

import gzip
import socket
from datetime import timedelta

import httpx
import pytest

from bot.alerts.schedule import check_site
from bot.jobs.payloads import carry_out, payload_of, result_in
from bot.messages import Message
from bot.settings import load_settings
from bot.startup import open_assistant, open_library
from knowledge.acquire.archives.wayback import MOST_REQUESTS, MOST_SEARCHES, may_look_up
from knowledge.acquire.network.fetch import Fetcher
from knowledge.clock import now
from knowledge.errors import ReadError, Status, cause
from knowledge.ingest.archiving import VISITS_A_MINUTE, ArchivePace
from knowledge.ingest.process import Processor
from tests.fakes.storing import DENIES, SELLS, age
from tests.fakes.watching import queued, saying, watch
from tests.fakes.wayback import Wayback
from tests.fakes.website import HOME, Response, link, redirect

FORBIDDEN = Response(b"Forbidden", 403)
WALL = "<title>Just a moment...</title><p>Checking your browser. Verify you are human.</p>"
PUBLIC_ARCHIVE = httpx.URL("https://web.archive.org")


def days_ago(days):
    return (now() - timedelta(days=days)).date().isoformat()


@pytest.fixture
def wayback(home, monkeypatch):
    archive = Wayback()
    monkeypatch.setenv("FINEPRINT_WAYBACK_URL", archive.url)
    yield archive
    archive.close()


@pytest.fixture
def library(wayback, encoder):
    return open_library(load_settings(), encoder)


@pytest.fixture
def sells(assistant):
    return lambda name: assistant.answer(Message(f"does {name} sell my data?", "chat", "ana"))


@pytest.fixture
def walled(website, wayback):
    site = website({"*": FORBIDDEN})
    wayback.capture(site.url, {"/": HOME, "/privacy": saying(SELLS)})
    return site


@pytest.mark.parametrize(
    "pages",
    [{"*": FORBIDDEN}, {"*": WALL}, {"/": HOME, "/privacy": FORBIDDEN}, {"/": FORBIDDEN}],
    ids=["status", "challenge", "only the policy", "only the home page"],
)
def test_a_blocked_site_is_answered_from_a_dated_copy(walled, sells, wayback, pages):
    walled.pages = pages
    reply = sells(walled.name)
    assert (reply.sell, reply.source.url) == ("sells", f"{walled.url}/privacy")
    assert reply.as_json()["source"]["archived_at"] == "2025-06-01T12:00:00+00:00"
    assert "archived copy of 1 June 2025" in reply.text
    asked = len(wayback.requests)
    assert sells(walled.name).source == reply.source and len(wayback.requests) == asked


def test_a_site_that_answers_is_never_looked_up(website, sells, wayback):
    reply = sells(website({"/": HOME, "/privacy": saying(DENIES)}).name)
    assert reply.source.archived_at is None
    assert sells(website({"/": HOME}).name).status == "no_policy"
    assert wayback.requests == []


def test_a_persons_own_address_is_never_looked_up(walled, sells, wayback):
    assert sells(f"{walled.url}/privacy").status == "blocked"
    assert wayback.requests == []


def test_a_capture_of_the_wall_gives_way_to_an_earlier_one(walled, sells, wayback):
    wayback.capture(walled.url, {"/privacy": WALL}, "2025-08-01")
    wayback.capture(walled.url, {"/": FORBIDDEN, "/privacy": FORBIDDEN}, "2025-09-01")
    reply = sells(walled.name)
    assert reply.sell == "sells" and reply.source.archived_at.startswith("2025-06-01")


def test_supplements_come_from_the_archive_or_are_named_as_unread(walled, sells, wayback):
    notices = link("/ca", "California Privacy Notice") + link("/va", "Virginia Privacy Notice")
    zipped = Response(gzip.compress(saying(SELLS).encode()), headers={"Content-Encoding": "gzip"})
    wayback.capture(walled.url, {"/privacy": saying(f"{DENIES} {notices}"), "/ca": zipped})
    reply = sells(walled.name)
    assert reply.sell == "sells" and [x["url"] for x in reply.unread] == [f"{walled.url}/va"]


@pytest.mark.parametrize("status", [404, 403, 429, 503, 200])
def test_an_archive_that_has_nothing_leaves_the_honest_answer(walled, sells, wayback, status):
    wayback.trouble = Response(saying(DENIES).encode(), status)
    reply = sells(walled.name)
    assert reply.status == "blocked" and "send it to me as a file" in reply.text


def test_a_limit_stops_all_look_ups(walled, website, sells, wayback):
    wayback.trouble = Response(b"", 429)
    assert sells(walled.name).status == sells(website({"*": FORBIDDEN}).name).status == "blocked"
    assert len(wayback.requests) == 1


def test_a_redirect_out_of_the_archive_is_not_followed(walled, website, sells, wayback):
    other = website({"*": saying(DENIES)})
    wayback.trouble = redirect(f"{other.url}/web/20250601120000id_/{walled.url}/privacy")
    assert sells(walled.name).status == "blocked" and other.requests == []


def test_an_older_capture_replaces_nothing_and_alerts_nobody(website, wayback, library, home):
    site = website({"/": HOME, "/privacy": saying(DENIES)})
    wayback.capture(site.url, {"/": HOME, "/privacy": saying(SELLS)}, days_ago(30))
    library.load_site(site.name)
    watch(library.store, site.name)
    age(home, 10)
    site.pages = {"*": FORBIDDEN}
    assert check_site(library, site.name).status is Status.BLOCKED
    policy = library.load_site(site.name)
    assert policy.archived_at is None and policy.failure and queued(home) == []
    assert len(library.store.history(site.name)) == 1

    wayback.capture(site.url, {"/privacy": saying(SELLS)}, days_ago(2))
    assert check_site(library, site.name) is None
    [alert] = queued(home)
    assert SELLS in alert and "archived copy" in alert

    site.pages = {"/": HOME, "/privacy": saying(SELLS)}
    assert check_site(library, site.name) is None
    assert library.load_site(site.name).archived_at is None and len(queued(home)) == 1


def test_a_worker_needs_no_setting_of_its_own(walled, wayback, encoder):
    worker = Processor(encoder, Fetcher({"127.0.0.1"}, use_browser=False))

    def run(job):
        return result_in(carry_out(payload_of(job), worker.run), job)

    policy = open_library(load_settings(), encoder, run).load_site(walled.name)
    assert policy.archived_at.date().isoformat() == "2025-06-01"


def test_an_empty_setting_turns_it_off(walled, wayback, encoder, monkeypatch):
    monkeypatch.setenv("FINEPRINT_WAYBACK_URL", "")
    settings = load_settings()
    assistant = open_assistant(settings, open_library(settings, encoder))
    assert assistant.answer(Message(f"does {walled.name} sell my data?")).status == "blocked"
    assert wayback.requests == [] and "archive" not in assistant.answer(Message("/privacy")).text
    monkeypatch.delenv("FINEPRINT_WAYBACK_URL")
    assert load_settings().wayback_url.host == PUBLIC_ARCHIVE.host


def test_the_privacy_page_says_what_the_archive_learns(assistant):
    assert "learns that site's name" in assistant.answer(Message("/privacy")).text


@pytest.mark.parametrize(
    ("host", "address", "permitted"),
    [
        ("teapots.com", "93.184.216.34", True),
        ("wiki.teapots.com", "10.0.0.7", False),
        ("allowed.teapots.com", "93.184.216.34", False),
        ("93.184.216.34", "93.184.216.34", False),
        *(
            (host, "93.184.216.34", False)
            for host in ("a.example", "a.invalid", "a.test", "a.local", "a.internal", "example.com")
        ),
    ],
)
def test_the_public_archive_learns_only_of_public_hosts(monkeypatch, host, address, permitted):
    """Only the look-up of the name is played: nothing connects."""
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (address, 0))])
    url = httpx.URL(f"https://{host}/privacy")
    assert may_look_up(url, PUBLIC_ARCHIVE, {"allowed.teapots.com"}) is permitted


def test_the_pace_keeps_to_the_archives_limits():
    assert VISITS_A_MINUTE * MOST_REQUESTS <= 480 and VISITS_A_MINUTE * MOST_SEARCHES <= 24
    time = [0.0]
    pace = ArchivePace("http://127.0.0.1:1", lambda: time[0])
    block = ReadError(Status.BLOCKED, cause("page.challenge"))
    assert sum(pace.admits(block) for _ in range(50)) == VISITS_A_MINUTE
    time[0] = 61
    assert not pace.admits(ReadError(Status.BLOCKED, cause("network.robots_forbid")))
    assert pace.admits(block)
    pace.note_failure(ReadError(Status.BLOCKED, cause("archive.limited", seconds=100)))
    time[0] = 160
    assert not pace.admits(block)
    time[0] = 162
    assert pace.admits(block)
