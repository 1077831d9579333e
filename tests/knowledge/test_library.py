import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from bot.jobs import backlog
from bot.messages import Message, Reply
from bot.settings import load_settings
from bot.startup import open_assistant, open_library
from knowledge.document.page import Page
from knowledge.errors import Busy, ReadError, Status
from knowledge.ingest import freshness
from tests.fakes.storing import DENIES, SELLS, age, dump, markdown, sql, write
from tests.fakes.website import HOME, Response, policy, shop

SUBDOMAINS = ("blog.kettle.example", "ann.github.io", "ann.substack.com")
NOTICE = '<p>See our <a href="/california">California privacy notice</a> for more.</p>'
CHOICE = '<footer><a href="/dns">Do Not Sell or Share My Personal Information</a></footer>'


@pytest.fixture
def encoded(encoder, monkeypatch):
    texts, encode = [], encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda given: texts.extend(given) or encode(given))
    return texts


def ask(assistant, site, chat=""):
    return assistant.answer(Message(f"does {site} sell my data?", chat))


def test_a_second_question_fetches_nothing_and_encodes_only_itself(encoder, website, encoded):
    site = website(shop(f"<p>{SELLS}</p>"))

    def started():
        return open_assistant(load_settings(), open_library(load_settings(), encoder))

    before, again = started(), started()
    first = ask(before, site.name)
    before.services.library.finish()
    site.requests.clear()
    encoded.clear()
    reply = again.begin(Message(f"does {site.name} sell my data?"))
    assert isinstance(reply, Reply) and reply == first
    assert site.requests == [] and len(encoded) == 1 and "sell my data" in encoded[0]


def test_new_models_rebuild_from_the_kept_bytes(library, website, home):
    site = website(shop(f"<p>{SELLS}</p>"))
    before = library.load_site(site.name).main.analysis
    site.requests.clear()
    sql(home, "update analyses set models_version = 'old', analysis = 'in another layout'")
    assert library.cached_site(site.name) is None
    assert (
        open_library(load_settings(), library.encoder).load_site(site.name).main.analysis == before
    )
    assert library.cached_site(site.name) and site.requests == []


@pytest.mark.parametrize("works", [True, False])
def test_many_askers_cause_one_visit(library, website, works):
    site, together = website(shop() if works else {"*": Response(status=500)}), threading.Barrier(6)

    def read(_):
        together.wait()
        try:
            return library.load_site(site.name).site
        except ReadError as error:
            return error.status

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(read, range(6))) == {site.name if works else Status.UNREACHABLE}
    assert site.requests.count("/") == 1


def test_a_failure_is_soon_forgotten(encoder, website, monkeypatch):
    monkeypatch.setattr(freshness, "FAILURE_SECONDS", 0)
    library, site = open_library(load_settings(), encoder), website({"*": Response(status=500)})
    with pytest.raises(ReadError):
        library.load_site(site.name)
    site.pages.update(shop())
    assert library.load_site(site.name).site == site.name


@pytest.mark.parametrize(
    ("page", "status"),
    [
        (Response(status=403), "blocked"),
        (Response(status=500), "unreachable"),
        (Response(status=404), "no_policy"),
        (Response(b""), "unreadable"),
        (Response(b"a" * 6_000_000), "refused"),
    ],
)
def test_a_bad_page_stores_nothing_and_gets_a_fitting_step(assistant, website, home, page, status):
    site, before = website({"/": HOME, "/privacy": page}), dump(home)
    in_chat, in_terminal = ask(assistant, site.name, "telegram:1"), ask(assistant, site.name)
    assert (in_chat.status, in_chat.sell, in_chat.risk) == (status, None, None)
    assert "again" in in_chat.text or "address" in in_chat.text
    assert "--file" not in in_chat.text and "FINEPRINT_ALLOW" not in in_chat.text
    assert ("--file" in in_terminal.text) == (status in ("blocked", "unreadable"))
    assert dump(home) == before


def test_an_address_never_speaks_for_its_site(library, website, home):
    site, before = website({"/ann/policy": policy(CHOICE)}), dump(home)
    read = library.load_address(f"{site.url}/ann/policy")
    assert library.load_address(f"{site.url}/ann/policy") is read and len(site.requests) == 1
    assert f"{site.url}/dns" in [found.url for _, found in read.opt_outs]
    assert dump(home) == before


@pytest.fixture
def blog(website, home, monkeypatch):
    """A site with no policy, on loopback, that SUBDOMAINS lead to. List it before `library`."""
    site, resolve, connect = (
        website({"/": "<p>Our blog.</p>"}),
        socket.getaddrinfo,
        socket.socket.connect,
    )

    def resolve_here(host, *args, **kwargs):
        return resolve("127.0.0.1" if host in SUBDOMAINS else host, *args, **kwargs)

    def connect_here(self, address):
        if address != ("127.0.0.1", 80):
            raise ConnectionRefusedError
        return connect(self, ("127.0.0.1", int(site.name.partition(":")[2])))

    monkeypatch.setenv("FINEPRINT_ALLOW_HOSTS", ",".join(SUBDOMAINS))
    monkeypatch.setattr(socket, "getaddrinfo", resolve_here)
    monkeypatch.setattr(socket.socket, "connect", connect_here)
    return site


def test_a_subdomain_falls_back_until_it_has_its_own(blog, assistant, library, tmp_path, home):
    library.add(write(tmp_path, "p.md"), "kettle.example")
    reply = ask(assistant, "blog.kettle.example")
    assert reply.sell == "sells" and "so this is kettle.example's" in reply.text
    blog.pages.update(shop(f"<p>{DENIES}</p>"))
    assert ask(assistant, "blog.kettle.example").sell == "sells"
    age(home, 8)
    assert ask(assistant, "blog.kettle.example").sell == "does_not_sell"
    assert ask(assistant, "kettle.example").sell == "sells"


@pytest.mark.parametrize("host", ["github.io", "substack.com"])
def test_a_tenant_never_falls_back_to_its_shared_host(blog, library, tmp_path, host):
    library.add(write(tmp_path, "p.md"), host)
    with pytest.raises(ReadError) as caught:
        library.load_site(f"ann.{host}")
    assert caught.value.status is Status.NO_POLICY


@pytest.mark.parametrize("where", ["/", "/privacy"])
def test_a_footers_opt_out_is_kept_with_its_page(assistant, library, website, where):
    site = website(shop())
    site.pages[where] += CHOICE
    reply = assistant.answer(Message(f"how do I opt out of {site.name} selling my data?"))
    assert {"url": f"{site.url}/dns", "party": "first", "purpose": "sharing"} in reply.links
    assert reply.quotes[0].text.startswith("Do Not Sell")
    assert reply.quotes[0].url.startswith(f"{site.url}{where}#")


def test_a_notice_that_could_not_be_read_is_named(assistant, library, website):
    site = website(shop(f"<p>{DENIES}</p>{NOTICE}"))
    reply = ask(assistant, site.name)
    assert reply.unread == ({"what": "linked_notice", "url": f"{site.url}/california"},)
    assert reply.risk == "medium" and f"{site.url}/california" in reply.text


def test_a_files_notice_is_unread_until_it_is_added(library, tmp_path):
    link = "See our [California privacy notice](/california)."
    library.add(write(tmp_path, "main.md", markdown(link)), "kettle.example")
    library.add(write(tmp_path, "cookies.md"), "kettle.example")
    assert [part.url for part in library.cached_site("kettle.example").unread] == [
        "https://kettle.example/california"
    ]
    notice = markdown().replace("Privacy policy", "California privacy notice")
    library.add(write(tmp_path, "ca.md", notice), "kettle.example")
    assert library.cached_site("kettle.example").unread == []


def test_the_backlog_is_analysed_past_a_policy_that_fails(library, tmp_path, home, monkeypatch):
    library.add(write(tmp_path, "a.md", markdown(DENIES)), "a.example")
    library.add(write(tmp_path, "b.md"), "b.example")
    sql(home, "delete from analyses")
    sql(home, "update contents set zlib = x'00' where rowid = 1")
    monkeypatch.setattr(backlog, "FIRST_LOOK_SECONDS", 0)
    analyse, reached = library.analyse, threading.Event()
    monkeypatch.setattr(library, "analyse", lambda site: (analyse(site), reached.set()))
    with backlog.working_through_backlog(library):
        assert reached.wait(30)
    assert library.cached_site("b.example") and not library.cached_site("a.example")


def test_answering_from_the_store_parses_no_page(library, website, encoder, monkeypatch):
    site = website(shop(NOTICE))
    site.pages["/"] += CHOICE
    site.pages["/privacy"] += CHOICE.replace("/dns", "/also")
    library.load_site(site.name)
    restarted = open_library(load_settings(), encoder)
    for method in ("page", "home"):
        monkeypatch.setattr(restarted.store, method, lambda _: pytest.fail("loaded a page"))
    found = restarted.cached_site(site.name).footer_opt_outs
    assert [opt_out.url for _, opt_out in found] == [f"{site.url}/dns", f"{site.url}/also"]


def test_a_history_is_parsed_once_until_it_grows(library, assistant, tmp_path, monkeypatch):
    def changes():
        return assistant.answer(Message("/changes tea.example")).text

    for statement in (DENIES, SELLS):
        library.add(write(tmp_path, "tea.md", markdown(statement)), "tea.example")
    with monkeypatch.context() as patch:
        patch.setattr(library, "run", Mock(side_effect=Busy))
        assert "the trouble is on my side" in changes()
    first = changes()
    with monkeypatch.context() as patch:
        patch.setattr(Page, "parse", lambda _: pytest.fail("a version was parsed again"))
        assert changes() == first and SELLS in first
    library.add(write(tmp_path, "tea.md", markdown(DENIES)), "tea.example")
    assert changes() != first
