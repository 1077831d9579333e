"""The pages in a real browser, served by the real core. One browser and one server do for all."""

import asyncio
import html
import os
import shutil
from contextlib import asynccontextmanager, closing

import pytest
import pytest_asyncio
from aiohttp.test_utils import TestServer

from adapters.chat.dispatch import Dispatcher
from adapters.web import conversation, pages
from adapters.web.routes import Routes
from bot.messages import Message
from bot.settings import Settings
from bot.skills.survey.listing import PublicSites
from bot.startup import open_assistant, open_library
from bot.storage.open_turns import OpenTurns
from knowledge.acquire.network import browser as chromium
from knowledge.document.page import LARGEST_FILE
from tests.fakes.browsing import DESKTOP, PHONE, Surfer
from tests.fakes.storing import markdown, write
from tests.fakes.website import HOME, Held, Response, policy, shop

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not chromium.is_installed() and not os.environ.get("CI"),
        reason="needs Chromium and playwright",
    ),
    pytest.mark.asyncio(loop_scope="module"),
]

SALE = "We sell your personal information to data brokers."
OPT_OUT = f"https://kettle.example/opt-out/{'long' * 60}"
MARKUP = (
    "We sell your personal information to </style><script>document.title='ran'</script> and "
    '"><img src=x onerror=alert(1)> {{ 7*7 }} {% raw %} CONTENT-POLICY partners.'
)
FILLER = "".join(f"<p>Shop number {n} wraps each kettle in paper by hand.</p>" for n in range(30))
SELLS = f"""{FILLER}<h2>Selling</h2><p>{SALE}</p>
    <p>We let advertising partners track you across other sites to show you targeted ads.</p>
    <p>To opt out of the sale of your data, use
    <a href="{OPT_OUT}">Do Not Sell My Personal Information</a>.</p>"""
DENIES = """<h2>Selling</h2><p>We do not sell your personal information.</p>
    <p>We do not show ads, and we never track you.</p>"""
ODD = f"""<h2 id='"><b>'>{html.escape("<i>Selling</i> {{ 7*7 }}")}</h2>
    <p>{html.escape(MARKUP)}</p><p>To opt out of the sale of your data, use
    <a href="javascript:alert(1)">Do Not Sell My Personal Information</a>.</p>"""
# Each file has a name of its own, and replaces the one before it.
FILES = [
    ("kettle.example", DENIES + FILLER),
    ("kettle.example", SELLS),
    ("teapot.example", DENIES),
    ("odd.example", DENIES),
    ("odd.example", ODD),
    ("tinder.com", SELLS),
    ("signal.org", DENIES),
]
PAGES = (
    "/",
    "/sites",
    "/answer/kettle.example?q=does+it+sell+my+data",
    "/report/kettle.example",
    "/policy/kettle.example",
    "/changes/odd.example",
    "/compare?site=kettle&site=teapot&site=odd&site=127.0.0.1:1",
    "/compare?site=kettle",
)
# A screen, whether scripts run, and whether the person has only a keyboard.
WAYS = {
    "phone": (PHONE, True, False),
    "phone-no-scripts": (PHONE, False, False),
    "desktop-keyboard": (DESKTOP, True, True),
    "desktop-keyboard-no-scripts": (DESKTOP, False, True),
}
# Each pair has both screens, scripts on and off, and the keyboard, at half the cost of all four.
one_pair = pytest.mark.parametrize("way", ["phone", "desktop-keyboard-no-scripts"])
other_pair = pytest.mark.parametrize("way", ["phone-no-scripts", "desktop-keyboard"])
# Rows like those before them, which would only make axe slow.
REPEATS = ":is(.chart, .matrix, .checks, .text) > :nth-child(n + 6)"
# Without a new frame for each page, or the browser's own toolbar, a third less time is spent.
LEAN = "--disable-features=" + ",".join([
    "RenderDocument", "ProactivelySwapBrowsingInstance", "SpareRendererForSitePerProcess",
    "PaintHolding", "InitialWebUI", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup",
])  # fmt: skip
BOXES = ".card, .cell, .level, .button, button, .score, .card h2"
UNBROKEN = "all => all.forEach(x => x.style.overflowWrap = 'normal')"
SPILLING = "all => all.filter(x => x.scrollWidth > x.clientWidth + 1).map(x => x.innerText)"
UNFOLD = "all => all.forEach(x => x.open = true)"


@pytest.fixture(scope="module")
def assistant(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    settings = Settings(
        home=folder / "home", allow_hosts="127.0.0.1", browser=False, wayback_url=None
    )
    library = open_library(settings, encoder)
    for number, (site, extra) in enumerate(FILES):
        (folder / f"{number}.html").write_text(policy(extra), "utf-8")
        library.add(folder / f"{number}.html", site, replace=True)
    return open_assistant(settings, library)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def surfing(assistant, tmp_path_factory):
    """`async with surfing(way) as surfer` opens a tab with no cookie."""
    from playwright.async_api import async_playwright

    contexts = {}

    @asynccontextmanager
    async def surf(way, who="self"):
        screen, scripts, keyboard = WAYS[way]
        if (scripts, who) not in contexts:
            context = await browser.new_context(
                base_url=address, java_script_enabled=scripts, reduced_motion="reduce"
            )
            contexts[scripts, who] = await context.new_page()
        page = contexts[scripts, who]
        await page.context.clear_cookies()
        await page.set_viewport_size(screen)
        await page.emulate_media(color_scheme="light")
        with closing(Surfer(page, keyboard=keyboard)) as surfer:
            yield surfer
        assert surfer.faults == []

    turns = OpenTurns(tmp_path_factory.mktemp("turns"))
    with closing(Dispatcher(assistant.begin, turns)) as dispatcher:
        routes = Routes(dispatcher, public_sites=PublicSites(assistant.services))
        server = TestServer(routes.application({}), host="127.0.0.1")
        async with server, async_playwright() as playwright:
            launch = {"executable_path": shutil.which("chromium"), "args": [*chromium.FLAGS, LEAN]}
            async with await playwright.chromium.launch(**launch) as browser:
                address = str(server.make_url("/"))
                yield surf


@pytest_asyncio.fixture(loop_scope="module")
async def anyone(surfing, way):
    async with surfing(way) as surfer:
        yield surfer


@pytest_asyncio.fixture(loop_scope="module")
async def someone(surfing):
    async with surfing("phone") as surfer:
        yield surfer


@one_pair
async def test_a_follow_up_is_about_the_same_site_and_the_history_stays(anyone):
    await anyone.page.goto("/")
    assert SALE in await anyone.ask("does kettle.example sell my data?")
    assert "to opt out" in await anyone.ask("how do I opt out?")
    assert await anyone.answer.locator(f"a[href='{OPT_OUT}']").count()
    assert "delete" in await anyone.send(anyone.button("How do I delete my data?"))
    asked = await anyone.page.locator(".asked").all_inner_texts()
    assert len(asked) == 3 and "does kettle.example sell my data?" in asked[0]
    await anyone.follow(anyone.button("Forget"))
    assert "erased" in await anyone.page.get_by_role("status").inner_text()
    assert "Which site do you mean?" in await anyone.ask("how do I opt out?")
    assert "to opt out" in await anyone.ask("kettle.example")


@other_pair
async def test_a_question_back_takes_its_reply(anyone, monkeypatch):
    assert "Did you mean tinder.com" in await anyone.ask("does kinder sell my data?")
    assert SALE in await anyone.send(anyone.button("tinder.com"))
    monkeypatch.setattr("nlu.intents.UNSURE_MARGIN", 1)  # so that any question is in doubt
    assert "Reply 1 or 2" in await anyone.ask("does kettle.example sell my data?")
    assert "kettle.example says" in await anyone.ask("1")


@one_pair
async def test_a_quote_opens_in_place_back_returns_and_a_link_leads_to_what_changed(anyone):
    await anyone.ask("does kettle.example sell my data?")
    await anyone.follow(anyone.answer.get_by_role("link", name="§").first)
    sentence = anyone.page.locator(":target")
    assert await sentence.inner_text() == SALE and await anyone.on_first_screen(sentence)
    assert await sentence.evaluate("x => getComputedStyle(x).backgroundColor") != "rgba(0, 0, 0, 0)"
    await anyone.page.go_back()
    assert SALE in await anyone.page.locator(".entry").inner_text()
    await anyone.follow(anyone.link("What changed"))  # between two files that were added in turn
    await anyone.page.get_by_text("now says it sells").wait_for()


@other_pair
async def test_the_address_of_an_answer_gives_a_friend_that_answer_alone(anyone, surfing):
    await anyone.ask("does teapot.example sell my data?")
    await anyone.ask("and kettle.example?")
    await anyone.use(anyone.answer.locator("summary"))
    shown = await anyone.answer.get_by_label("Anyone can open").input_value()
    assert anyone.page.url.partition("#")[0] == shown
    async with surfing("phone", "friend") as friend:
        await friend.page.goto(shown)
        for words in (".lead", "blockquote"):
            own, theirs = (x.answer.locator(words).all_inner_texts() for x in (anyone, friend))
            assert await own == await theirs
        assert "teapot" not in await friend.page.content()


@one_pair
async def test_a_slow_site_shows_progress_until_its_answer(anyone, website, monkeypatch):
    monkeypatch.setattr(conversation, "QUICK_SECONDS", 0.05)
    held = Held(policy(f"<p>{SALE}</p>"))
    site = website({"/": HOME, "/privacy": held})
    asking = asyncio.ensure_future(anyone.ask(f"does {site.name} sell my data?"))
    await anyone.page.get_by_text(f"Reading the policy of {site.name}").wait_for()
    assert await anyone.page.locator(".progress").is_visible()
    held.release.set()
    assert SALE in await asking


async def test_a_slow_report_shows_progress_too(someone, website, monkeypatch):
    monkeypatch.setattr(pages, "QUICK_SECONDS", 0.05)
    held = Held(policy(f"<p>{SALE}</p>"))
    site = website({"/": HOME, "/privacy": held})
    await someone.page.goto(f"/report/{site.name}")
    await someone.page.get_by_text(f"Reading the policy of {site.name}").wait_for()
    held.release.set()
    await someone.page.get_by_role("heading", name="High risk").wait_for()
    assert held.asked == 1


@other_pair
async def test_a_site_that_blocks_us_is_answered_from_a_paste_or_a_file(anyone, website):
    site, page = website({"*": Response(b"Go away", 403)}), anyone.page
    assert "403" in await anyone.ask(f"does {site.name} sell my data?")
    await anyone.write("Paste the policy", policy(f"<p>{SALE}</p>").replace("<", "\n<"))
    reply = await anyone.send(anyone.button("Read my copy"))
    assert SALE in reply and "that you pasted" in reply and "Share" not in reply
    await anyone.use(page.locator("#own summary"))
    file = {"name": "mine.html", "mimeType": "text/html", "buffer": policy(DENIES).encode()}
    await page.get_by_label("choose a file").set_input_files(file)
    assert "your file mine.html" in await anyone.send(anyone.button("Read my copy"))
    assert "/answer/" not in page.url
    await anyone.follow(anyone.answer.get_by_role("link", name="§").first)
    assert "do not sell" in await page.locator(":target").inner_text()


@pytest.mark.parametrize("way", ["phone", "phone-no-scripts"])
async def test_a_large_or_wrong_file_is_explained_and_the_question_stays(surfing, way, tmp_path):
    async with surfing(way) as surfer:
        page, question = surfer.page, "do they sell my data?"
        await page.goto("/chat")
        await surfer.write("Your question", question)
        await surfer.use(page.locator("#own summary"))
        large = await asyncio.to_thread(write, tmp_path, "big.txt", bytes(LARGEST_FILE + 1))
        await page.get_by_label("choose a file").set_input_files(large)
        await surfer.use(surfer.button("Read my copy"))
        await page.get_by_role("alert").get_by_text(" MB, which is the most").wait_for()
        await page.wait_for_load_state()
        assert await page.get_by_label("Your question", exact=True).input_value() == question
        soup = {"name": "soup.txt", "mimeType": "text/plain", "buffer": b"Chop an onion. " * 99}
        await page.get_by_label("choose a file").set_input_files(soup)
        assert "privacy policy" in await surfer.send(surfer.button("Read my copy"))
        assert await page.get_by_label("Your question", exact=True).input_value() == question


@one_pair
async def test_a_reports_first_screen_has_the_level_and_the_worst_points(anyone):
    page = anyone.page
    await page.goto("/")
    await anyone.write("Get a site's full report", "https://www.kettle.example/")
    await anyone.follow(anyone.button("Report"))
    level, worst = page.get_by_role("heading", name="High risk").first, page.locator(".factor")
    assert (await worst.first.inner_text()).startswith("It sells")
    for part in (level, page.locator(".gauge"), worst.nth(0), worst.nth(1)):
        assert await anyone.on_first_screen(part)
    assert not await anyone.on_first_screen(page.get_by_text("Topics covered"))
    assert await page.evaluate("document.documentElement.scrollHeight") < 4000
    await anyone.use(worst.first.locator("summary"))
    assert SALE in await worst.first.inner_text()
    assert await anyone.link("What changed").get_attribute("href") == "/changes/kettle.example"


@one_pair
async def test_a_comparison_marks_its_pick_and_keeps_what_was_typed(anyone):
    page, typed = anyone.page, {"First": "kettle", "Second": "teapot", "Third": "<odd>"}
    await page.goto("/compare")
    for label, site in typed.items():
        await anyone.write(label, site)
    await anyone.follow(anyone.button("Compare"))
    assert "“<odd>” is not a site" in await page.get_by_role("alert").inner_text()
    assert {label: await page.get_by_label(label).input_value() for label in typed} == typed
    await anyone.write("Third", "odd")
    await anyone.follow(anyone.button("Compare"))
    pick, why = page.locator(".ranking li", has_text="Least risky"), page.locator(".conclusion")
    assert "teapot.example" in await pick.inner_text() and "I'd pick" in await why.inner_text()
    assert await anyone.on_first_screen(pick) and await anyone.on_first_screen(why)
    cells = await page.locator(".cell").all_text_contents()
    assert all(" risk" in cell and "Yes" not in cell for cell in cells)
    await anyone.use(page.locator(".matrix summary").first)
    assert SALE in await page.locator(".answers").first.inner_text()


@one_pair
async def test_an_answer_from_an_address_leads_to_its_report(anyone, website):
    site = website(shop(f"<p>{SALE}</p>"))
    assert "Share" not in await anyone.ask(f"does {site.url}/privacy sell my data?")
    await anyone.follow(anyone.button("Full report"))
    assert "High risk" in await anyone.page.locator("#overall").inner_text()
    await anyone.follow(anyone.page.locator(".selling").get_by_role("link", name="§").first)
    assert await anyone.page.locator(":target:visible").inner_text() == SALE


@other_pair
async def test_a_question_on_the_gdpr_leads_to_that_section(anyone):
    assert "Articles 13 and 14" in await anyone.ask("is kettle.example GDPR compliant?")
    await anyone.follow(anyone.link("GDPR coverage"))
    assert await anyone.on_first_screen(anyone.page.get_by_text("mentions at least"))


async def test_the_list_of_sites_is_searched_sorted_and_filtered(surfing):
    async with surfing("desktop-keyboard-no-scripts") as surfer:
        page, names = surfer.page, surfer.page.locator(".site .name a").all_inner_texts
        await page.goto("/sites")
        assert await names() == ["Tinder", "Signal"]  # and none that only a question stored
        await page.get_by_label("Sort by").select_option(label="Least risky first")
        await surfer.follow(surfer.button("Show"))
        assert await names() == ["Signal", "Tinder"]
        await page.get_by_label("Verdict").select_option("sell:sells")
        await surfer.follow(surfer.button("Show"))
        assert await names() == ["Tinder"]
        await page.goto("/sites?q=+HTTPS://www.Signal.org/")
        assert await names() == ["Signal"]


async def test_an_address_is_copied_and_a_pasted_policy_goes_to_its_own_box(someone):
    page = someone.page
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await someone.ask("does kettle.example sell my data?")
    await someone.answer.locator("summary").click()
    await someone.button("Copy").click()
    await someone.button("Copied").wait_for()
    assert await page.evaluate("navigator.clipboard.readText()") == page.url
    await page.evaluate("text => navigator.clipboard.writeText(text)", markdown())
    await page.get_by_label("Your question", exact=True).press("Control+V")
    assert await page.get_by_label("Paste the policy").input_value() == markdown()


async def test_a_friend_follows_up_a_shared_answer_and_a_report(someone):
    await someone.page.goto("/answer/kettle.example?q=does+it+sell+my+data")
    await someone.write("Your question", "and teapot.example?")
    await someone.follow(someone.button("Ask"))
    await someone.page.get_by_text("teapot.example says it doesn't sell").wait_for()
    await someone.page.goto("/report/odd.example")
    await someone.write("Ask your own question", "do they sell my data?")
    await someone.follow(someone.button("Ask"))
    await someone.page.get_by_text("odd.example says it sells").wait_for()


@one_pair
async def test_a_report_leads_to_a_letter_which_takes_up_the_region(surfing, way):
    async with surfing(way) as surfer:
        await surfer.page.goto("/report/kettle.example")
        letter = await surfer.send(surfer.button("Letter: delete my data"))
        assert "Please delete all" in letter and "Art. 17" not in letter
        await surfer.write("write the letter again", "ireland")
        await surfer.use(surfer.page.locator("#next").get_by_role("button"))
        await surfer.page.locator(".letter", has_text="Art. 17").wait_for()
        await surfer.page.get_by_text("Region: Ireland").wait_for()
        file = await surfer.page.request.get(await surfer.link("Download").get_attribute("href"))
        assert "attachment" in file.headers["content-disposition"]
        assert "Subject: Request to delete" in await file.text()


async def test_the_filters_narrow_the_text_together_and_reset(someone, assistant, tmp_path):
    page = someone.page
    shown = page.locator(".block:visible .words").all_inner_texts
    [file] = assistant.answer(Message("/report kettle.example")).files
    await asyncio.to_thread((tmp_path / file.name).write_bytes, file.content)
    for address in ("/policy/kettle.example", f"{(tmp_path / file.name).as_uri()}#text"):
        await page.goto(address)
        await page.get_by_text("Filter the passages").click()
        everything, filters = await shown(), page.locator(".filters select")
        await filters.nth(0).select_option(label="High risk")
        assert any(SALE in x for x in await shown()) and len(await shown()) < len(everything)
        await filters.nth(1).select_option(label="Data security")
        assert not any(SALE in x for x in await shown())
        await someone.button("Show all").click()
        assert await shown() == everything
        await filters.nth(3).select_option(label="Article 32")
        assert any("encryption" in x for x in await shown())
    dangling = "links => links.map(x => x.hash).filter(x => !document.querySelector(x))"
    assert await page.locator("a[href^='#']").evaluate_all(dangling) == []
    assert await page.locator(".whole li").count() == 96


@pytest.mark.parametrize("path", [*PAGES, "/chat"])
async def test_every_page_fits_a_small_phone_and_is_accessible_in_light_and_dark(someone, path):
    from axe_playwright_python.base import AXE_SCRIPT

    page = someone.page
    await page.set_viewport_size({"width": 320, "height": 640})
    await page.goto(path)
    if path == "/chat":
        await someone.ask("does kettle.example sell my data?")
    await page.locator("details").evaluate_all(UNFOLD)
    assert await page.evaluate("document.documentElement.scrollWidth") == 320
    await page.locator(REPEATS).evaluate_all("all => all.forEach(x => x.remove())")
    await page.evaluate(AXE_SCRIPT)
    red = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    check = """only => axe.run({resultTypes: ["violations"], ...only}).then(x => x.violations
        .map(x => [x.id, x.impact, x.nodes[0].html]))"""
    assert await page.evaluate(red) > 200 and await page.evaluate(check, {}) == []
    await page.emulate_media(color_scheme="dark")  # which changes nothing but colours
    assert await page.evaluate(red) < 50
    assert await page.evaluate(check, {"runOnly": ["color-contrast", "link-in-text-block"]}) == []


async def test_the_page_takes_up_a_questions_language_and_a_button_changes_it(someone):
    page = someone.page
    await someone.ask("does kettle.example sell my data?")
    assert SALE in await someone.ask("Verkauft kettle.example meine Daten?")
    await page.locator("html[lang=de]").wait_for()
    assert await someone.on_first_screen(someone.answer.locator(".lead"))
    await someone.follow(someone.button("Français"))
    assert await page.locator("html").get_attribute("lang") == "fr"
    assert await page.locator(".entry").count() == 2


async def test_long_german_words_fit_a_small_phone(someone):
    page = someone.page
    await page.set_viewport_size({"width": 320, "height": 640})
    await page.goto("/chat")
    await someone.follow(someone.button("Deutsch"))
    for path in PAGES:
        await page.goto(path)
        await page.locator("html[lang=de]:not(:has(.progress))").wait_for()
        await page.locator("details").evaluate_all(UNFOLD)
        assert await page.evaluate("document.documentElement.scrollWidth") == 320, path
        await page.locator(".card h2").evaluate_all(UNBROKEN)
        assert await page.locator(BOXES).evaluate_all(SPILLING) == [], path


async def test_markup_templates_and_script_links_stay_text(someone):
    page = someone.page

    async def assert_inert():
        assert MARKUP in await page.locator("main").text_content()
        assert not await page.locator("body script, img, cite i, .title i, main style").count()
        schemes = await page.locator("a").evaluate_all("all => all.map(x => x.protocol)")
        assert set(schemes) <= {"http:", "https:", "mailto:"}

    for path in ("report/odd", "policy/odd", "compare?site=odd&site=teapot", "changes/odd"):
        await page.goto(f"/{path}")
        await page.locator("main :is(.card, .answer):not(:has(.progress))").first.wait_for()
        await assert_inert()
    await page.goto("/chat")
    question = 'does odd.example sell my data? "></title><img src=x> {{ 7*7 }}'
    await someone.ask(question)
    await assert_inert()
    assert question in await page.locator(".asked").inner_text()
    await page.context.clear_cookies()
    await page.reload()
    await assert_inert()
    assert question in await page.locator("[property='og:title']").get_attribute("content")
