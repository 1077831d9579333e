import gzip
import shutil
import socket
import ssl
import subprocess
import threading
import time
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import brotli
import httpx
import pytest

from bot.settings import load_settings
from bot.wording import explain
from knowledge.acquire.network import fetch, pacing, transport
from knowledge.document.page import LARGEST_PAGE
from knowledge.errors import ReadError, SetupError, Status
from tests.fakes.errors import raises_saying
from tests.fakes.website import Response, Website, redirect, shop

ZIPPED = {"Content-Encoding": "gzip"}


def error_of(visit, url):
    with pytest.raises(ReadError) as raised:
        visit.fetch(url)
    return raised.value


def refresh(content):
    return f'<meta http-equiv="Refresh" content="{content}"><p>Moved</p>'


def test_says_who_it_is_and_asks_for_english(website, monkeypatch):
    monkeypatch.setenv("FINEPRINT_CONTACT", "ops@bot.example")
    site = website({"/": "hello"})
    load_settings().fetcher().visit().fetch(site.url)
    assert site.headers[0]["User-Agent"].startswith("Fineprint/")
    assert "ops@bot.example" in site.headers[0]["User-Agent"]
    assert site.headers[0]["Accept-Language"].startswith("en")


def test_a_contact_that_cannot_be_a_header_is_named(monkeypatch):
    monkeypatch.setenv("FINEPRINT_CONTACT", "two\nlines")
    with raises_saying(SetupError, "FINEPRINT_CONTACT"):
        load_settings()


@pytest.mark.parametrize("hop", [redirect, lambda url: refresh(f"0; url={url}")])
def test_every_hop_is_vetted(website, fetcher, hop):
    inner = website({"/": "private"})
    site = website({"/": hop(inner.url.replace("127.0.0.1", "localhost"))})
    assert error_of(fetcher.visit(), site.url).status is Status.REFUSED
    assert inner.requests == []


def test_connects_to_the_address_that_it_vetted(named, fetcher, monkeypatch):
    site, resolve, asked = named("shop.example", {"/": "hello"}), socket.getaddrinfo, []
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda x, *a, **k: asked.append(x) or resolve(x, *a, **k)
    )
    assert fetcher.visit().fetch(site.url).content == b"hello"
    assert [x for x in asked if x != "127.0.0.1"] == ["shop.example"]
    assert site.headers[0]["Host"] == site.name


@pytest.mark.parametrize("content", ["0;url=/new", "3; URL='/new'", "0.5, /new"])
def test_follows_a_meta_refresh(website, fetcher, content):
    site = website({"/": refresh(content), "/new": "here"})
    assert fetcher.visit().fetch(site.url).url == f"{site.url}/new"


@pytest.mark.parametrize(
    "page",
    [refresh("900; url=/out"), refresh("5"), f"<noscript>{refresh('0;url=/out')}</noscript>"],
)
def test_a_timeout_or_a_reload_is_no_redirect(website, fetcher, page):
    site = website({"/a": page})
    assert fetcher.visit().fetch(f"{site.url}/a").content == page.encode()


def test_a_redirect_loop_ends(website, fetcher):
    site = website({"/a": redirect("/b"), "/b": refresh("0;url=/a")})
    error = error_of(fetcher.visit(), f"{site.url}/a")
    assert (error.status, explain(error.cause)) == (Status.UNREACHABLE, "it keeps redirecting")
    assert site.requests == ["/a", "/b"] * 2


def test_a_site_that_redirects_for_ever_is_soon_given_up(website, failure):
    site = website({"*": lambda request: redirect(f"{request.path}x")})
    assert failure(site).status is Status.UNREACHABLE
    assert len(site.requests) == 3 * (fetch.MOST_REDIRECTS + 1)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_certificate_is_checked_against_the_name(tmp_path, monkeypatch):
    pem = tmp_path / "site.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=site"
    names = ["-addext", "subjectAltName=DNS:localhost"]
    subprocess.run([*make.split(), *names, "-keyout", pem, "-out", pem], check=True)
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(pem)
    monkeypatch.setattr(transport, "_tls", lambda: ssl.create_default_context(cafile=pem))
    visit = fetch.Fetcher({"localhost", "127.0.0.1"}).visit()
    with closing(Website({"/": "secure"}, serving)) as site:
        url = f"https://{site.name}"
        assert visit.fetch(url.replace("127.0.0.1", "localhost")).content == b"secure"
        assert "certificate" in explain(error_of(visit, url).cause)


def test_cookies_last_for_one_visit(website, fetcher):
    ask = Response(status=302, headers={"Location": "/", "Set-Cookie": "region=us"})
    site = website({"/": lambda request: "in" if request.headers["Cookie"] else ask})
    assert fetcher.visit().fetch(site.url).content == b"in"
    fetcher.visit().fetch(site.url)
    assert [x["Cookie"] for x in site.headers] == [None, "region=us"] * 2


def test_a_page_over_the_limit_is_refused(website, fetcher):
    def endless(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while True:
            request.wfile.write(b"a" * 65536)

    site = website({"/large": Response(b"a" * (LARGEST_PAGE + 1)), "/endless": endless})
    for path in site.pages:
        assert error_of(fetcher.visit(), site.url + path).status is Status.REFUSED


def test_a_compression_bomb_is_never_inflated(website, fetcher):
    packer = zlib.compressobj(wbits=31)
    bomb = b"".join(packer.compress(bytes(10**6)) for _ in range(100)) + packer.flush()
    site = website({"/": Response(bomb, headers=ZIPPED)})
    tracemalloc.start()
    error = error_of(fetcher.visit(), site.url)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert error.status is Status.REFUSED
    assert peak < 6 * LARGEST_PAGE


def test_gzip_is_read_whole_or_not_at_all(website, fetcher):
    both = gzip.compress(b"one ") + gzip.compress(b"two")
    site = website(
        {"/": Response(both, headers=ZIPPED), "/cut": Response(both[:-9], headers=ZIPPED)}
    )
    assert fetcher.visit().fetch(site.url).content == b"one two"
    assert error_of(fetcher.visit(), f"{site.url}/cut").status is Status.UNREACHABLE


def test_a_body_cut_short_is_an_outage(website, fetcher):
    def cut(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\nhalf")

    assert error_of(fetcher.visit(), website({"/": cut}).url).status is Status.UNREACHABLE


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\n\r\n", b"HTTP/1.1 200 OK\r\nX-Slow: "])
def test_a_dripping_server_ends_the_search(website, failure, monkeypatch, start):
    def drip(request):
        request.wfile.write(start)
        while True:
            request.wfile.write(b"a")
            time.sleep(0.02)

    monkeypatch.setattr(fetch, "PAGE_SECONDS", 1)
    site = website({"/": shop()["/"], "*": drip})
    error = failure(site)
    assert (error.status, explain(error.cause)) == (
        Status.UNREACHABLE,
        "it took too long to answer",
    )
    assert site.requests == ["/", "/privacy"]


def test_a_visit_is_bounded_in_pages_and_time(website, fetcher, monkeypatch):
    monkeypatch.setattr(fetch, "MOST_PAGES", 2)
    site, visit = website({"*": "page"}), fetcher.visit()
    for path in ("/1", "/2", "/1#again"):
        visit.fetch(site.url + path)
    assert error_of(visit, f"{site.url}/3").status is Status.REFUSED
    monkeypatch.setattr(fetch, "VISIT_SECONDS", 0)
    assert error_of(fetcher.visit(), site.url).status is Status.UNREACHABLE
    assert site.requests == ["/1", "/2"]


@pytest.mark.parametrize(
    ("code", "headers", "status"),
    [
        (403, {}, Status.BLOCKED),
        (503, {"cf-mitigated": "challenge"}, Status.BLOCKED),
        (500, {}, Status.UNREACHABLE),
        (304, {}, Status.UNREACHABLE),
        (410, {}, Status.NO_POLICY),
        (400, {}, Status.BLOCKED),
        (402, {}, Status.BLOCKED),
        (405, {}, Status.BLOCKED),
        (421, {}, Status.UNREACHABLE),
        (302, {"Location": "http://[broken"}, Status.UNREACHABLE),
        (302, {"Location": "file:///policy"}, Status.REFUSED),
    ],
)
def test_each_failure_has_its_status(website, fetcher, code, headers, status):
    site = website({"/": Response(b"", code, headers)})
    assert error_of(fetcher.visit(), site.url).status is status


def test_an_unchanged_page_is_not_sent_again(website, fetcher):
    stamps = {"ETag": '"v1"', "Last-Modified": "Mon, 02 Mar 2026 10:00:00 GMT"}

    def page(request):
        sent = request.headers["If-None-Match"], request.headers["If-Modified-Since"]
        return (
            Response(status=304) if sent == tuple(stamps.values()) else Response(b"v1", 200, stamps)
        )

    site = website({"/old": redirect("/p"), "/p": page})
    first = fetcher.visit().fetch(f"{site.url}/p")
    first = replace(first, content=b"kept", fetched_at=first.fetched_at - timedelta(days=9))
    again = fetcher.visit(known=[first]).fetch(f"{site.url}/old")
    assert again.fetched_at > first.fetched_at
    assert again == replace(first, fetched_at=again.fetched_at)


def test_a_short_retry_after_is_waited_out(website, fetcher):
    answers = iter([Response(b"", 429, {"Retry-After": "0"}), "at last"])
    assert fetcher.visit().fetch(website({"/": lambda _: next(answers)}).url).content == b"at last"


@pytest.mark.parametrize(("code", "status"), [(429, Status.BLOCKED), (503, Status.UNREACHABLE)])
@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_holds_for_later_visits(website, fetcher, code, status, as_date):
    wait = format_datetime(datetime.now(UTC) + timedelta(hours=1), True) if as_date else "3600"
    site = website({"*": Response(b"", code, {"Retry-After": wait})})
    for path in ("/a", "/b"):
        error = error_of(fetcher.visit(), site.url + path)
        assert (error.status, "come back in" in explain(error.cause)) == (status, True)
    assert site.requests == ["/a"]
    assert fetcher.visit().fetch(website({"/": "fine"}).url).content == b"fine"


def test_a_host_gets_few_requests_at_once(website, fetcher):
    busy, most, lock = set(), [], threading.Lock()

    def page(request):
        with lock:
            busy.add(request)
            most.append(len(busy))
        time.sleep(0.05)
        busy.remove(request)
        return "page"

    site = website({"*": page})
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: fetcher.visit().fetch(site.url), range(6)))
    assert max(most) <= pacing.AT_ONCE


def test_requests_past_the_burst_must_wait(website, fetcher, monkeypatch):
    monkeypatch.setattr(pacing, "BURST", 2)
    monkeypatch.setattr(pacing, "SECONDS_APART", 3600)
    site = website({"*": "page"})
    for _ in range(2):
        fetcher.visit().fetch(site.url)
    assert error_of(fetcher.visit(), site.url).status is Status.UNREACHABLE
    assert len(site.requests) == 2


def test_robots_txt_governs_background_visits_only(website, fetcher):
    rules = "\ufeffUser-agent: Fineprint\r\nDisallow: /privacy\r\n"
    site = website(shop() | {"/robots.txt": rules, "/go": redirect("/privacy")})
    for path in ("/privacy", "/go"):
        error = error_of(fetcher.visit(background=True), site.url + path)
        assert (error.status, "robots.txt" in explain(error.cause)) == (Status.BLOCKED, True)
    assert site.requests == ["/robots.txt", "/go"]
    assert fetcher.visit().fetch(f"{site.url}/privacy").content


def test_an_operator_can_apply_robots_txt_to_questions(website, monkeypatch):
    monkeypatch.setenv("FINEPRINT_ROBOTS", "always")
    site = website(shop() | {"/robots.txt": "User-agent: *\nDisallow: /"})
    assert error_of(load_settings().fetcher().visit(), site.url).status is Status.BLOCKED


def test_a_missing_robots_txt_allows_and_a_failing_one_does_not(website, fetcher):
    assert fetcher.visit(background=True).fetch(website(shop()).url).content
    failing = website(shop() | {"/robots.txt": Response(status=500)})
    assert error_of(fetcher.visit(background=True), failing.url).status is Status.UNREACHABLE
    assert failing.requests == ["/robots.txt"]


@pytest.mark.parametrize(
    "failing",
    [
        Response(b"", 429, {"Retry-After": "0"}),
        Response(b"", 503, {"cf-mitigated": "challenge"}),
        Response(b"#" * (LARGEST_PAGE + 1)),
    ],
    ids=["limited", "challenged", "huge"],
)
def test_a_robots_txt_that_was_not_served_is_asked_for_again(website, fetcher, failing):
    site = website(shop() | {"/robots.txt": failing})
    assert "robots.txt" in explain(error_of(fetcher.visit(background=True), site.url).cause)
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /"
    assert "stay out" in explain(error_of(fetcher.visit(background=True), site.url).cause)
    assert set(site.requests) == {"/robots.txt"}


def test_a_hold_does_not_pass_for_an_empty_robots_txt(website, fetcher):
    site = website({"/": Response(b"", 429, {"Retry-After": "60"})})
    error_of(fetcher.visit(), site.url)
    assert error_of(fetcher.visit(background=True), site.url).status is Status.BLOCKED
    assert fetcher.host(httpx.URL(site.url)).robots is None


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_cookie_goes_back_as_the_bytes_that_came(website, fetcher, encoding):
    cookie = "city=Zürich".encode(encoding).decode("latin-1")  # as http.server holds bytes
    site = website({"/": Response(b"a", headers={"Set-Cookie": f"{cookie}; Path=/"}), "/b": "b"})
    visit = fetcher.visit()
    visit.fetch(site.url)
    assert visit.fetch(f"{site.url}/b").content == b"b"
    assert site.headers[1]["Cookie"] == cookie


def test_follows_a_refresh_header(website, fetcher):
    site = website({"/": Response(headers={"Refresh": "0; url=/new"}), "/new": "here"})
    assert fetcher.visit().fetch(site.url).content == b"here"


@pytest.mark.parametrize(
    ("codings", "pack"),
    [
        (["deflate"], zlib.compress),
        (["deflate"], lambda body: zlib.compress(body, wbits=-15)),
        (["br"], lambda body: brotli.compress(body, quality=1)),
        (["", "gzip"], gzip.compress),
        (["GZIP, br"], lambda body: brotli.compress(gzip.compress(body), quality=1)),
    ],
)
def test_each_compression_is_undone_whole_and_within_bounds(website, fetcher, codings, pack):
    def serving(body):
        headers = "".join(f"Content-Encoding: {coding}\r\n" for coding in codings)

        def answer(request):
            request.wfile.write(f"HTTP/1.0 200 OK\r\n{headers}\r\n".encode() + body)

        return website({"/": answer}).url

    text = b"We keep logs. " * 40_000
    assert fetcher.visit().fetch(serving(pack(text))).content == text
    assert error_of(fetcher.visit(), serving(pack(text)[:-5])).status is Status.UNREACHABLE
    assert error_of(fetcher.visit(), serving(pack(text * 10))).status is Status.REFUSED


def test_an_unknown_compression_is_named(website, fetcher):
    site = website({"/": Response(b"(\xb5/\xfd", headers={"Content-Encoding": "zstd"})})
    assert "zstd" in explain(error_of(fetcher.visit(), site.url).cause)


def test_a_crawl_delay_is_never_cut_short(website, fetcher):
    site = website(shop() | {"/robots.txt": "User-agent: *\nCrawl-delay: 9999"})
    visit = fetcher.visit(background=True)
    assert visit.fetch(f"{site.url}/privacy").content
    assert "9,999 s" in explain(error_of(visit, site.url).cause)
    assert site.requests == ["/robots.txt", "/privacy"]
