import asyncio
import re
import socket

import pytest
from aiohttp.test_utils import make_mocked_request

from adapters.logs import discreet_logging
from adapters.service.serve import run_bots
from adapters.web import incoming
from bot.conversation.limits import Allowance, Limits
from bot.messages import Message
from bot.settings import Settings, load_settings
from bot.startup import open_assistant, open_library
from knowledge.errors import SetupError
from tests.fakes.core import APOLOGY
from tests.fakes.errors import raises_saying
from tests.fakes.platform import until
from tests.fakes.website import shop

SALE = "<p>We sell your personal information to data brokers.</p>"
PARTS = {"Content-Type": "multipart/form-data; boundary=x"}
CROSS_SITE = {"Sec-Fetch-Site": "same-site"}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


async def test_port_alone_serves_the_form_and_a_health_check(visit, core):
    client = await visit(core.begin)
    assert await (await client.get("/health")).json() == {"status": "ok"}
    form = await client.get("/")
    assert 'name="question"' in await form.text() and not core.messages
    policy = form.headers["Content-Security-Policy"]
    assert re.fullmatch(r"default-src 'none'; style-src 'sha256-[^']+'; .*ancestors 'none'", policy)
    assert not re.search(r"unsafe|http|\*|script-src 'self'", policy) and not form.cookies


async def test_the_api_has_the_command_lines_fields(visit, assistant, website):
    client, site = await visit(assistant.begin), website(shop(SALE))
    question = f"does {site.name} sell my data?"
    reply = await (await client.post("/api/ask", json={"question": question})).json()
    expected = assistant.answer(Message(question)).as_json()
    assert reply.keys() == expected.keys() and reply["text"] == expected["text"]
    assert reply["sell"] == "sells"
    report = await (await client.get(f"/api/report/{site.name}")).json()
    assert (report["site"], report["overall_risk"]) == (site.name, "high")


async def test_a_chats_link_opens_the_page(visit, library, website, telegram, monkeypatch):
    monkeypatch.setenv("FINEPRINT_PUBLIC_URL", "https://fineprint.example")
    site = website(shop(SALE))
    client = await visit(open_assistant(load_settings(), library).begin, telegram)
    telegram.say(f"/report {site.name}")
    link = (await telegram.showing("The full report")).shown.links[-1]
    page = await client.get(link.removeprefix("https://fineprint.example"))
    assert page.status == 200 and "Risk by category" in await page.text()
    assert not telegram.files


async def test_the_fetch_guard_holds(visit, library, website, monkeypatch):
    monkeypatch.delenv("FINEPRINT_ALLOW_HOSTS")
    settings, site = load_settings(), website(shop(SALE))
    client = await visit(open_assistant(settings, open_library(settings, library.encoder)).begin)
    report = await (await client.get(f"/api/report/{site.name}")).json()
    assert (report["status"], report["grade"], report["risk"]) == ("refused", None, {})
    assert "FINEPRINT_ALLOW_HOSTS" not in report["text"]  # a visitor can't act on that
    assert (await client.get(f"/report/{site.name}")).status == 404
    assert site.requests == []


async def test_a_link_never_leads_to_the_policy_at_an_address(visit, core):
    client = await visit(core.begin)
    await client.get("/report", params={"site": "https://www.shop.example/~eve/privacy"})
    await client.get("/report/shop.example%2F~eve%2Fprivacy")
    await client.get("/compare?site=a.example/~eve&site=&site=Teapot+Shop")
    asked = [("/report", "shop.example")] * 2 + [("/compare a.example, Teapot Shop", "")]
    assert [(message.text, message.site) for message in core.messages] == asked


async def test_too_many_questions_get_a_429(visit, library):
    limits = Limits(Allowance(1, 60, lambda: 0))
    client = await visit(open_assistant(load_settings(), library, limits=limits).begin)
    assert (await client.post("/ask", data={"question": "help"})).status == 200
    for path, body in (("/ask", "data"), ("/api/ask", "json")):
        refused = await client.post(path, **{body: {"question": "help"}})
        assert (refused.status, refused.headers["Retry-After"]) == (429, "60")
        assert "again in 1 minute" in await refused.text()


@pytest.mark.parametrize(
    ("public", "forwarded", "person"),
    [
        ("", "192.0.2.1", "web:127.0.0.1"),
        ("https://fineprint.example", "192.0.2.9, 192.0.2.1", "web:192.0.2.1"),
        ("https://fineprint.example", "2001:db8::7", "web:2001:db8::/64"),
        ("https://fineprint.example", "unknown", "web:127.0.0.1"),
    ],
)
async def test_only_a_proxy_says_who_asks(visit, core, monkeypatch, public, forwarded, person):
    monkeypatch.setenv("FINEPRINT_PUBLIC_URL", public)
    client = await visit(core.begin)
    await client.get("/report/shop.example", headers={"X-Forwarded-For": forwarded})
    assert core.messages[0].client == person


BAD_REQUESTS = [
    ("POST /api/ask", {"data": b"{"}, 400, "not valid JSON"),
    ("POST /api/ask", {"data": b"\xff\xfe\xfd"}, 400, "not valid JSON"),
    ("POST /api/ask", {"data": b"[" * 50_000}, 400, "not valid JSON"),
    ("POST /api/ask", {"json": ["question"]}, 400, "not a JSON object"),
    ("POST /api/ask", {"json": {"question": 7}}, 400, "missing, empty or not text"),
    ("POST /api/ask", {"json": {"question": "x" * 5000}}, 413, "Shorten it to 4,096"),
    ("POST /api/ask", {"json": {"question": "x" * 70_000}}, 413, "65536"),
    ("POST /ask", {"data": {"question": " "}}, 400, "Type a question"),
    ("POST /ask", {"data": b"question=\xff", "headers": FORM}, 400, "not valid UTF-8"),
    ("POST /ask", {"json": {"question": "help"}}, 415, "/api/ask"),
    ("GET /ask", {}, 405, "that method"),
    ("GET /api/nothing", {}, 404, "no such page"),
    ("GET /report", {}, 400, "No site is given"),
    ("GET /answer/a.example", {}, 400, "“q” is missing"),
    ("GET /answer/a.example?q=ads&region=Narnia", {}, 400, "the region “Narnia”"),
    ("GET /sites?sort=price", {}, 400, "“sort”"),
    ("GET /sites?verdict=sell:maybe", {}, 400, "“verdict”"),
    ("GET /sites?page=-1", {}, 400, "“page”"),
    ("GET /chat/files/1/a.html", {}, 404, "only its own browser"),
    ("GET /chat/policy/1/1", {}, 404, "only its own browser"),
    ("POST /press", {"data": {"label": "More"}}, 400, "“data” is missing"),
    ("POST /language", {"data": {"language": "tlh"}}, 400, "Choose from"),
    ("POST /ask", {"data": b"--x\r\nnonsense", "headers": PARTS}, 400, "damaged"),
    ("POST /ask", {"data": {"question": "x" * 5000}}, 413, "box for pasting"),
    ("POST /ask", {"data": {"question": "hi"}, "headers": CROSS_SITE}, 403, "another site"),
    ("POST /forget", {"headers": {"Origin": "https://evil.example"}}, 403, "another site"),
    ("POST /api/ask", {"headers": {"Origin": "null"}}, 403, "another site"),
    ("GET /sites", {"headers": {"Host": "rebound.example"}}, 421, "FINEPRINT_PUBLIC_URL"),
    ("GET /report/%3Cscript%3E", {}, 400, "“&lt;script&gt;” is not a site"),
    ("GET /api/report/javascript:alert(1)", {}, 400, "is not a site"),
    ("GET /compare?site=a.example&site=www.a.example", {}, 400, "2 to 4 different sites, not 1"),
    ("GET /compare?" + "&".join(f"site=s{n}.example" for n in range(5)), {}, 400, "not 5"),
]


async def test_a_bad_request_gets_a_4xx_that_names_the_cause(visit, core):
    client = await visit(core.begin)
    for request, options, status, cause in BAD_REQUESTS:
        response = await client.request(*request.split(), **options)
        assert (request, response.status) == (request, status)
        assert cause in await response.text()
        assert response.content_type == ("application/json" if "/api/" in request else "text/html")
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert not core.messages


async def test_a_reading_holds_up_no_other_visitor(visit, visitor, core):
    client = await visit(core.begin)
    slow = asyncio.ensure_future(client.post("/ask", data={"question": "slow"}))
    await until(lambda: core.messages)
    quick = await visitor().post("/ask", data={"question": "quick"})
    assert "Answer to quick" in await quick.text()
    core.finish_reading.set()
    assert "Answer to slow" in await (await slow).text()


async def test_a_crash_gets_an_apology_and_the_log_holds_nobodys_words(visit, core, capsys):
    with discreet_logging():
        client = await visit(core.begin)
        await client.get("/report/secret.example")
        response = await client.post("/api/ask", json={"question": "crash secret"})
    assert response.status == 500 and (await response.json())["error"].startswith(APOLOGY)
    log = capsys.readouterr().err
    assert "LookupError" in log and "secret" not in log


async def test_a_port_in_use_is_explained(core, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setenv("PORT", str(taken.getsockname()[1]))
        with raises_saying(SetupError, "Set another PORT"):
            await run_bots(Settings(), core.begin)


def test_a_port_that_is_no_number_is_explained(monkeypatch):
    monkeypatch.setenv("PORT", "web")
    with raises_saying(SetupError, r"^PORT is not valid"):
        load_settings()


async def test_with_no_token_or_port_the_pages_open_on_this_machine_alone(
    serving, visitor, core, monkeypatch, capsys
):
    monkeypatch.setenv("FINEPRINT_WEB_HOST", "0.0.0.0")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr("adapters.web.server.LOCAL_PORT", taken.getsockname()[1])
        async with serving(core.begin):
            printed = await until(lambda: capsys.readouterr().out)
            [address] = re.findall(r"Open (http://127.0.0.1:\d+) ", printed)
            assert (await visitor(address).get("/")).status == 200


@pytest.mark.parametrize(
    ("header", "language"),
    [("", "en"), ("pt-BR,de-AT;q=0.5,en;q=0.4", "de"), ("de;q=0, en;q=0.1", "en"), ("*;;q=", "en")],
)
def test_the_language_is_the_browsers_favourite_among_ours(monkeypatch, header, language):
    monkeypatch.setattr("bot.wording.LANGUAGES", ("de", "en"))
    request = make_mocked_request("GET", "/", {"Accept-Language": header})
    assert incoming.language(request) == language


@pytest.mark.parametrize(
    ("came_from", "back"),
    [("http://localhost/sites?q=a", "/sites?q=a"), ("http://localhost//evil.example", "/")],
)
async def test_choosing_a_language_tells_the_core_and_returns(visit, core, came_from, back):
    client, form = await visit(core.begin), {"language": "en"}
    sent = await client.post(
        "/language", data=form, headers={"Referer": came_from}, allow_redirects=False
    )
    assert sent.headers["Location"] == back
    assert (await until(lambda: core.messages))[0].text == "/language en"
