"""Conversations and shared answers over HTTP, against the real core."""

import asyncio
import html
import re

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from adapters.web import visitors
from adapters.web.visitors import Entry, Visitor, Visitors
from bot.conversation.limits import Allowance, Limits
from bot.conversation.memory import LIFETIME_SECONDS
from bot.settings import load_settings
from bot.startup import open_assistant
from knowledge.acquire.archives.open_terms import read_collection
from knowledge.ingest.importing import import_service
from tests.fakes.storing import DENIES, SELLS, Archive, age, dump, markdown, write
from tests.fakes.website import Response, shop

BROWSER = {"Accept": "text/html"}


@pytest.fixture
def kettle(library, tmp_path):
    library.add(write(tmp_path, "kettle.md"), "kettle.example")


@pytest.fixture
async def client(visit, assistant, kettle):
    return await visit(assistant.begin)


async def read(client, path):
    return html.unescape(await (await client.get(path)).text())


async def ask(client, question, file=None):
    """Return the address that the form leads to, and the page there."""
    form = aiohttp.FormData({"question": question}, quote_fields=False)
    if file:
        form.add_field("file", file.encode(), filename="C:\\Users\\ann\\mine.md")
    response = await client.post("/ask", data=form)
    return response.url.path_qs, html.unescape(await response.text())


async def test_one_visitor_never_sees_anothers_conversation_or_file(client, visitor, home):
    before, other = dump(home), visitor()
    await ask(client, "/region Germany")
    address, page = await ask(client, "/report kettle.example", markdown(DENIES))
    assert address == "/chat" and "mine.md" in page and "Users" not in page
    _, page = await ask(client, "does it sell my data?")
    private = set(re.findall(r'href="(/chat/[^"#]+)', page))
    assert {path.split("/")[2] for path in private} == {"files", "policy"}
    _, theirs = await ask(other, "does kettle.example sell my data?")
    assert SELLS in theirs and DENIES not in theirs and "Region: Germany" not in theirs
    for path in private:
        assert DENIES in await read(client, path)
        assert (await other.get(path)).status == (await visitor().get(path)).status == 404
    assert dump(home) == before


@pytest.mark.parametrize("typed", [False, True])
async def test_forgetting_erases_one_visitor_and_not_their_neighbour(client, visitor, typed):
    neighbour = visitor()
    await ask(neighbour, "does kettle.example sell my data?")
    _, page = await ask(client, "/report", markdown(DENIES))
    [cookie], [file] = client.cookie_jar, re.findall(r'href="(/chat/files[^"]+)', page)
    await (ask(client, "/Forget me") if typed else client.post("/forget"))
    assert not client.cookie_jar
    old = {"Cookie": f"{cookie.key}={cookie.value}"}
    assert (await client.get(file, headers=old)).status == 404
    assert "mine.md" not in await (await client.get("/chat", headers=old)).text()
    assert "kettle.example says" in (await ask(neighbour, "how long do they keep it?"))[1]


async def test_a_paste_beside_a_file_is_refused_and_both_texts_stay(client):
    form = aiohttp.FormData({"question": "do they sell?", "pasted": DENIES})
    form.add_field("file", markdown().encode(), filename="mine.md")
    response = await client.post("/ask", data=form)
    page = await response.text()
    assert response.status == 400 and "Send one of them" in page
    assert 'value="do they sell?"' in page and f">{DENIES}</textarea>" in page


async def test_the_cookie_is_ours_and_comes_only_with_a_question(client):
    for path in ("/", "/chat", "/sites", "/report/kettle.example", "/answer/kettle.example?q=ads"):
        assert not (await client.get(path)).cookies
    chosen = {"Cookie": "fineprint=chosen"}
    sent = await client.post("/ask", data={"question": "hi"}, headers=chosen, allow_redirects=False)
    [cookie] = sent.cookies.values()
    assert sent.status == 303 and len(cookie.value) > 40
    assert cookie["httponly"] and cookie["samesite"] == "Lax" and not cookie["max-age"]


async def test_a_new_cookie_brings_no_new_allowance(visit, visitor, library):
    limits = Limits(Allowance(1, 60))
    client = await visit(open_assistant(load_settings(), library, limits=limits).begin)
    await ask(client, "help")
    _, page = await ask(visitor(), "what can you do?")
    assert "a lot of questions" in page and 'value="what can you do?"' in page


@pytest.mark.parametrize(
    "messages",
    [
        ["do they sell my data?", "kettle.example"],
        ["does kettle.example sell my data?", "how long do they keep it?"],
        ["/optout kettle.example"],
        ["/report kettle.example", "are invoices kept for more than five years?"],
    ],
)
async def test_a_shared_address_gives_the_answer_without_its_conversation(
    client, visitor, messages
):
    for message in messages:
        address, own = await ask(client, message)
    assert address.startswith("/answer/kettle.example?q=")
    theirs = await read(visitor(), address)
    own, shared = (page.rpartition("card answer")[2] for page in (own, theirs))
    assert shared.partition('"buttons"')[0] == own.partition('"buttons"')[0]


async def test_a_command_or_a_choice_is_shared_as_a_question(client, visitor, monkeypatch):
    commanded, _ = await ask(client, "/sell kettle.example")
    with monkeypatch.context() as patch:
        patch.setattr("nlu.intents.UNSURE_MARGIN", 1)  # so that any question is in doubt
        assert "Reply 1 or 2" in (await ask(client, "does kettle.example sell my data?"))[1]
    chosen, _ = await ask(client, "1")
    for address in (commanded, chosen):
        assert address.startswith("/answer/kettle.example?q=does ")
        assert SELLS in await read(visitor(), address)


async def test_a_shared_answer_has_a_title_and_a_preview(client):
    page = await read(client, "/answer/www.Kettle.example?q=does+it+sell+my+data%3F")
    assert 'og:title" content="does it sell my data? · kettle.example"' in page
    assert re.search(rf'og:description" content="🔴 Yes. kettle.example says.*“{SELLS}”"', page)


async def test_an_address_can_only_ask_about_the_site_that_it_names(client, website, library):
    other = website(shop(f"<p>{DENIES}</p>"))
    await ask(client, "does kettle.example sell my data?")
    for question in (f"does {other.url}/privacy sell my data?", "/forget", "/watching", "/help"):
        response = await client.get("/answer/kettle.example", params={"q": question})
        page = html.unescape(await response.text())
        assert response.status == 404 and "doesn't ask a question about the one site" in page
        assert f"<title>{question}" not in page
    assert other.requests == [] and SELLS in await read(client, "/chat")


async def test_a_stale_policy_that_cant_be_refreshed_says_so_on_each_page(client, website, home):
    site = website(shop(f"<p>{SELLS}</p>"))
    address, _ = await ask(client, f"does {site.name} sell my data?")
    await client.post("/forget")
    age(home, 40)
    site.pages = {"*": Response(b"Down", 503)}
    for path in (address, *(f"/{page}/{site.name}" for page in ("report", "policy", "changes"))):
        assert "I couldn't get a newer copy" in await read(client, path), path


async def test_an_imported_policy_is_named_and_credited_on_each_page(client, library, tmp_path):
    archive = Archive(tmp_path / "archive")
    archive.service("Zorbly Block", "https://gist.forge.example/ann/1")
    [service] = read_collection(*archive.folders).services
    import_service(library.store, "zorbly-block.invalid", service, history=False)
    address, page = await ask(client, "does Zorbly Block sell my data?")
    await client.post("/forget")
    assert address.startswith("/answer/zorbly-block.invalid?")
    [text] = set(re.findall(r'href="(/policy/[^"#]+)', page))
    for path in (address, text, "/report/zorbly-block.invalid", "/report/Zorbly Block"):
        page = await read(client, path)
        assert "Zorbly Block" in page and "ODC-BY 1.0" in page and SELLS in page, path


async def test_behind_a_proxy_every_address_is_the_public_one(
    visit, visitor, library, kettle, monkeypatch
):
    public = "https://fineprint.example"
    monkeypatch.setenv("FINEPRINT_PUBLIC_URL", f"{public}/privacy")
    inner = await visit(open_assistant(load_settings(), library).begin)

    async def forward(request):
        """Pass a request on as a proxy does that has ended TLS, and takes off the prefix."""
        kept = {
            x: request.headers[x]
            for x in ("Cookie", "Origin", "Content-Type")
            if x in request.headers
        }
        inner.cookie_jar.clear()
        path, body = request.path_qs.removeprefix("/privacy"), await request.read()
        sent = await inner.request(
            request.method, path, data=body, headers=kept, allow_redirects=False
        )
        headers = {x: sent.headers[x] for x in ("Location", "Set-Cookie") if x in sent.headers}
        return web.Response(status=sent.status, text=await sent.text(), headers=headers)

    proxy = web.Application()
    proxy.router.add_route("*", "/privacy/{rest:.*}", forward)
    async with TestServer(proxy, host="127.0.0.1") as server:
        client, form = visitor(server.make_url("/")), {"question": "does kettle.example sell data?"}
        sent = await client.post("/privacy/ask", data=form, headers={"Origin": public})
        [cookie] = sent.history[0].cookies.values()
        assert (cookie["path"], cookie["secure"]) == ("/privacy/", True)
        own = {"Cookie": f"{cookie.key}={cookie.value}"}
        page = html.unescape(await (await client.get("/privacy/chat", headers=own)).text())
        assert f'value="{public}/privacy/answer/kettle.example?q=' in page and SELLS in page
        for path in set(re.findall(r'href="(/[^"#]*)', page)):
            assert (await client.get(path)).status == 200, path
        assert all(x.startswith("/privacy/") for x in re.findall(r'action="([^"]*)', page))
    assert (await inner.get("/", headers={"Host": "fineprint.example"})).status == 200


async def test_only_a_few_questions_may_wait_and_they_keep_their_order(visit, core, monkeypatch):
    monkeypatch.setattr("adapters.web.conversation.QUICK_SECONDS", 0)
    client = await visit(core.begin)
    for question in ("slow", "second", "third", "fourth"):
        response = await client.post("/ask", data={"question": question}, headers=BROWSER)
    assert response.status == 429 and 'value="fourth"' in await response.text()
    core.finish_reading.set()
    async with asyncio.timeout(60):
        while "Answer to third" not in (page := await read(client, "/chat")):
            pass
    assert re.findall(r"Answer to (\w+)", page) == ["slow", "second", "third"]


def test_conversations_and_their_files_are_bounded_and_expire(monkeypatch):
    for name, most in (("MOST_VISITORS", 2), ("FILE_BYTES", 10), ("MOST_UPLOADS", 1)):
        monkeypatch.setattr(visitors, name, most)
    now, people = [0], [Visitor(entries=[Entry(str(n)) for n in range(50)]) for _ in range(3)]
    held, uploads = Visitors(lambda: now[0]), []
    for person in people:
        held.renew(person)
        held.keep_file(person, "a.html", b"123456")
        uploads.append(held.upload(person, "a.md", b"text", pasted=False))
    assert [held.find(x.cookie) for x in people] == [None, *people[1:]]
    assert [held.file(x, "a.html") for x in people] == [None, None, b"123456"]
    assert [x.question for x in people[2].entries] == [str(n) for n in range(30, 50)]
    with pytest.raises(OSError):
        uploads[1].read()
    now[0] = LIFETIME_SECONDS + 1
    assert not held.find(people[2].cookie) and not held.file(people[2], "a.html")
