"""The pages in a real browser, served by the real core."""

import asyncio
import html
import os
import shutil
from contextlib import closing

import pytest
import pytest_asyncio
from aiohttp.test_utils import TestServer

from adapters.chat.dispatch import Dispatcher
from adapters.web.routes import Routes
from bot.messages import Message
from bot.settings import Settings
from bot.startup import open_assistant, open_library
from bot.storage.open_turns import OpenTurns
from knowledge.acquire.network import browser as chromium
from tests.fakes.website import policy

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not chromium.is_installed() and not os.environ.get("CI"),
        reason="needs Chromium and playwright",
    ),
    pytest.mark.asyncio(loop_scope="module"),
]

SALE = "We sell your personal information to data brokers."
MARKUP = (
    "We sell your personal information to </style><script>document.title='ran'</script> and "
    '"><img src=x onerror=alert(1)> {{ 7*7 }} {% raw %} CONTENT-POLICY partners.'
)
POLICIES = {
    "kettle.example": f"""<h2>Selling</h2><p>{SALE}</p>
        <p>To opt out of the sale of your data, use
        <a href="/opt-out/{"long" * 60}">Do Not Sell My Personal Information</a>.</p>""",
    "teapot.example": "<h2>Selling</h2><p>We do not sell your personal information.</p>",
    "odd.example": f"""<h2 id='"><b>'>{html.escape("<i>Selling</i> {{ 7*7 }}")}</h2>
        <p>{html.escape(MARKUP)}</p><p>To opt out of the sale of your data, use
        <a href="javascript:alert(1)">Do Not Sell My Personal Information</a>.</p>""",
}
PAGES = (
    "/",
    "/report/kettle.example",
    "/changes/odd.example",
    "/compare?site=kettle&site=teapot&site=odd&site=a.example",
)


@pytest.fixture(scope="module")
def assistant(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    settings = Settings(home=folder / "home")
    library = open_library(settings, encoder)
    for site, extra in [("odd.example", POLICIES["teapot.example"]), *POLICIES.items()]:
        (folder / f"{site}.html").write_text(policy(extra), "utf-8")
        library.add(folder / f"{site}.html", site)
    return open_assistant(settings, library, offline=True)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def context(assistant, tmp_path_factory):
    from playwright.async_api import async_playwright

    turns = OpenTurns(tmp_path_factory.mktemp("turns"))
    with closing(Dispatcher(assistant.begin, turns)) as dispatcher:
        server = TestServer(Routes(dispatcher).application({}), host="127.0.0.1")
        async with server, async_playwright() as playwright:
            launch = {"executable_path": shutil.which("chromium"), "args": chromium.FLAGS}
            async with await playwright.chromium.launch(**launch) as browser:
                yield await browser.new_context(base_url=str(server.make_url("/")))


@pytest_asyncio.fixture(loop_scope="module")
async def page(context):
    """Fails the test if the page breaks its content policy, or asks for anything but a page."""
    page, problems = await context.new_page(), []
    page.on("console", lambda x: "Content Security" in x.text and problems.append(x.text))
    page.on("request", lambda x: x.resource_type != "document" and problems.append(x.url))
    yield page
    await page.close()
    assert problems == []


async def shown(page):
    return await page.locator(".block:visible .words").all_inner_texts()


async def test_a_question_by_keyboard_leads_to_the_report(page):
    await page.goto("/")
    await page.keyboard.press("Tab")
    await page.keyboard.press("Tab")
    await page.keyboard.type("does kettle sell my data?\n")
    assert SALE in await page.get_by_label("Answer").inner_text()
    await page.get_by_role("link", name="full report").press("Enter")
    await page.wait_for_url("**/report/kettle.example")
    assert "High" in await page.locator("#overall").inner_text()
    assert "not how kind" in await page.locator("#grade").inner_text()


async def test_the_forms_lead_to_a_report_and_a_comparison(page):
    await page.goto("/")
    await page.get_by_label("Get a full report").fill("https://www.teapot.example/")
    await page.get_by_role("button", name="Report").click()
    await page.wait_for_url("**/report/teapot.example")
    await page.get_by_role("link", name="Fineprint").click()
    for label, site in (("First", "unread.example"), ("Second", "kettle"), ("Fourth", "teapot")):
        await page.get_by_label(f"{label} site").fill(site)
    await page.get_by_role("button", name="Compare").click()
    assert (await page.locator("main > .lead").inner_text()).startswith("I'd pick teapot")
    unread = page.locator(".sites section", has_text="unread.example")
    assert "no rating" in await unread.inner_text()
    assert not await unread.locator(".level").count()
    row = page.get_by_role("row").filter(has_text="Sells your data")
    await row.locator("summary").first.press("Enter")
    assert SALE in await row.inner_text()


async def test_the_filters_narrow_the_text_together_and_reset(page):
    await page.goto("/report/kettle.example")
    everything, filters = await shown(page), page.locator(".filters select")
    await filters.nth(0).press("ArrowDown")
    high = await shown(page)
    assert any(SALE in x for x in high) and all("High" in x for x in high)
    await filters.nth(1).select_option(label="Data security")
    assert not any(SALE in x for x in await shown(page))
    for number, label in ((2, "Security"), (3, "Article 32")):
        await page.get_by_role("button", name="Show all").press("Enter")
        assert await shown(page) == everything
        await filters.nth(number).select_option(label=label)
        found = await shown(page)
        assert any("encryption" in x for x in found) and len(found) < len(everything)


async def test_topics_and_quotes_lead_to_their_passages_despite_a_filter(page):
    await page.goto("/report/kettle.example")
    await page.locator(".filters select").first.select_option(label="High")
    await page.get_by_role("navigation", name="Completeness").get_by_text("Security").first.click()
    assert "encryption" in await page.locator(":target:visible").inner_text()
    await page.get_by_label("Selling").get_by_role("link").first.click()
    assert await page.locator(":target:visible").inner_text() == SALE
    dangling = "links => links.map(x => x.hash).filter(x => !document.querySelector(x))"
    assert await page.locator("a[href^='#']").evaluate_all(dangling) == []


async def test_the_chart_and_the_gdpr_tree_say_everything_in_words(page):
    await page.goto("/report/kettle.example")
    rows = await page.locator(".chart summary").all_inner_texts()
    assert len(rows) == 10 and all(x.endswith(("Low", "Medium", "High")) for x in rows)
    await page.locator(".whole > summary").press("Enter")
    assert await page.locator(".whole li:visible").count() == 96
    assert "Not found:" in await page.locator(".asked").inner_text()


@pytest.mark.parametrize("path", PAGES)
async def test_a_phone_needs_no_sideways_scrolling_and_gets_dark_mode(page, path):
    await page.set_viewport_size({"width": 320, "height": 640})
    await page.goto(path)
    await page.locator("details").evaluate_all("all => all.forEach(x => x.open = true)")
    assert await page.evaluate("document.documentElement.scrollWidth") == 320
    red = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    assert await page.evaluate(red) > 200
    await page.emulate_media(color_scheme="dark")
    assert await page.evaluate(red) < 50


async def test_a_saved_page_keeps_its_style_and_filters(page, assistant, tmp_path):
    [file] = assistant.answer(Message("/report kettle.example")).files
    await asyncio.to_thread((tmp_path / file.name).write_bytes, file.content)
    await page.goto((tmp_path / file.name).as_uri())
    everything = await shown(page)
    await page.locator(".filters select").first.select_option(label="High")
    assert 0 < len(await shown(page)) < len(everything)


async def test_markup_templates_and_script_links_stay_text(page):
    async def assert_inert():
        assert MARKUP in await page.locator("main").text_content()
        assert not await page.locator("script, img, cite i, h3 i, main style").count()
        schemes = await page.locator("a").evaluate_all("all => all.map(x => x.protocol)")
        assert set(schemes) <= {"http:", "https:", "mailto:"}

    for path in ("/report/odd.example", "/compare?site=odd&site=teapot", "/changes/odd"):
        await page.goto(path)
        await assert_inert()
    await page.goto("/")
    question = 'does odd.example sell my data? "></title><img src=x> {{ 7*7 }}'
    await page.get_by_label("Ask about a site").fill(question)
    await page.get_by_role("button", name="Ask").click()
    await page.wait_for_url("**/ask")
    await assert_inert()
    assert await page.get_by_label("Ask about a site").input_value() == question
