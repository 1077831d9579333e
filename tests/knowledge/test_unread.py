"""An answer never rests on part of a policy as if it were the whole."""

import html
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.messages import Message
from knowledge.acquire.network.fetch import Fetcher
from knowledge.acquire.site.frames import MOST_FRAMES
from knowledge.document.formats import Format, parse
from knowledge.document.page import Page
from knowledge.errors import ReadError, Status
from knowledge.taxonomy.risk import Risk
from knowledge.verdicts.selling import judge_selling
from tests.fakes.storing import DENIES, SELLS
from tests.fakes.website import HOME, Response, policy, redirect, shop, titled

DENIAL = f"<h2>Selling</h2><p>{DENIES}</p>"
FRAME = '<h2>US residents</h2><iframe src="{}"></iframe>'
APP = "<script src=/app.js></script>"


def ask(assistant, site, question="does {} sell my data?"):
    return assistant.answer(Message(question.format(site.name)))


def unread(extra):
    return [part.what for part in parse(policy(extra).encode(), Format.HTML).unread]


@pytest.mark.parametrize(
    ("what", "extra"),
    [
        ("frame", FRAME.format("https://host.example/e/1")),
        ("frame", '<iframe src="about:blank" data-src="/legal/california"></iframe>'),
        ("frame", '<object data="/us.pdf"></object>'),
        ("frame", '<a class="iubenda-embed iub-body-embed" href="https://i.example/7">Policy</a>'),
        (
            "script",
            '<div id="otnotice-5b" class="otnotice"></div><script src="/otnotice.js"></script>',
        ),
        ("script", '<div name="termly-embed" data-id="7"></div><script src="/embed.js"></script>'),
        ("script", f'<div hx-get="/privacy/states" hx-trigger="load"></div>{APP}'),
        (
            "script",
            "<div id=m></div><p>Thanks.<script>fetch('/m').then(x => $('#m').html(x))</script>",
        ),
        ("script", f"<h2>State rights</h2><div id=s></div><h2>Contact</h2><p>Write.{APP}"),
        ("script", f"<div class=spinner>Loading…</div>{APP}"),
        ("script", f"<details><summary>Texas</summary></details>{APP}"),
        ("script", f"<b role=tab>A</b><b role=tab>B</b><p role=tabpanel>All of you.</p>{APP}"),
        ("picture", '<h2>Data that we disclose</h2><p><img src="/chart.png"></p>'),
        ("picture", "<table><tr><th>Kind<th>Sold?<tr><td>Email<td><img src=/a7.png></table>"),
        ("picture", "<table><tr><th>Kind<th>Sold?<tr><td>Email<td>🟢</table>"),
        ("nested", "<div>" * 150 + "<table><tr><th>Kind<th>Sold?<tr><td>Email<td>Yes</table>"),
        ("consent_wall", "<p>Accept our cookies to read the rest.</p><button>Accept</button>"),
    ],
    ids=lambda value: value[:30],
)
def test_a_part_that_is_not_in_the_text_is_named(what, extra):
    assert unread(extra) == [what]


@pytest.mark.parametrize(
    "extra",
    [
        FRAME.format("https://www.youtube-nocookie.com/embed/x"),
        FRAME.format("https://www.google.com/recaptcha/api2/anchor"),
        FRAME.format("https://privacyportal.example/webform/7"),
        '<iframe src="/sync" width="1" height="1"></iframe>',
        '<noscript><iframe src="https://www.googletagmanager.com/ns.html"></iframe></noscript>',
        '<footer><iframe src="/privacy-shield"></iframe></footer>',
        '<div id="cookie-notice"></div><script src="/cookie-notice.js"></script>',
        '<div id="signup"></div><script src="https://js.example/forms/embed.js"></script>',
        f'<div class="woocommerce-notices-wrapper"></div><p>Thanks.</p>{APP}',
        '<script>banner(["Do not sell my personal information", "Sale of personal data"])</script>',
        f'<div id="modal-root"></div>{APP}',
        f"<h2>Your data</h2><div id=data></div><p>It is yours.</p>{APP}",
        '<h2>Your data</h2><img src="/safe.jpg"><p>It is yours.</p>',
        f"{DENIAL}<script>{json.dumps({'body': DENIAL})}</script>",
        "<div class=cookie-bar><p>Accept cookies to continue.</p><button>Accept</button></div>",
    ],
    ids=lambda extra: extra[:50],
)
def test_the_ordinary_furniture_of_a_page_is_not(extra):
    assert unread(extra) == []


@pytest.mark.parametrize(
    "rest",
    ["<span id=a></span>", "<x-doc n=7></x-doc>", "<script src=/w></script>", "<img src=/1>"],
)
def test_whatever_follows_a_mere_introduction_is_named(rest):
    def skipped(words):
        page = titled("Privacy policy", f"<p>{words}</p>{rest}<h2>Contact</h2>{APP}")
        return parse(page.encode(), Format.HTML).unread

    assert skipped("Our privacy policy, which is set out below, explains what we do.")
    assert not skipped("We keep nothing at all about you or your visit.")


def test_no_answer_on_part_of_a_policy_is_green_or_a_plain_silence(assistant, website):
    whole, partial = website(shop(DENIAL)), website(shop(DENIAL + FRAME.format("/gone")))
    for question in ("does {} sell my data?", "can I delete my data on {}?", "/report {}"):
        reply = ask(assistant, partial, question)
        assert reply.as_json()["unread"] == ({"what": "frame", "url": f"{partial.url}/gone"},)
        assert reply.parts[1].url == f"{partial.url}/gone" and "incomplete" in reply.parts[1].text
        assert reply.risk == "medium" and "🟢" not in reply.text and "No." not in reply.text
    assert ask(assistant, whole).risk == "low" and ask(assistant, whole).unread == ()
    for question in ("does {} train AI on my data?", "does {} record my calls with support?"):
        assert "doesn't say" not in ask(assistant, partial, question).text


def test_a_frame_is_read_with_its_own_frames_and_through_a_redirect(assistant, website):
    inner = {
        "/1": "<p>This part is about your personal data too.</p>" + FRAME.format("/2"),
        "/2": redirect("/3"),
        "/3": f"<p>{SELLS}</p>",
    }
    reply = ask(assistant, website(shop(DENIAL + FRAME.format("/1")) | inner))
    assert (reply.sell, reply.unread, reply.quotes[0].text) == ("sells", (), SELLS)


def test_endless_frames_are_cut_short_and_named(assistant, website):
    def frame(request):
        return f"<p>More on your data is at {request.path}.</p>{FRAME.format(request.path + 'x')}"

    site = website(shop(DENIAL + FRAME.format("/f")) | {"*": frame})
    reply = ask(assistant, site)
    assert [part["what"] for part in reply.unread] == ["frame"] and reply.risk == "medium"
    assert sum(path.startswith("/f") for path in site.requests) == MOST_FRAMES


def test_endless_frames_with_no_policy_are_refused(assistant, website):
    site = website({"/": HOME, "*": lambda x: titled("Privacy", FRAME.format(x.path + "x"))})
    assert ask(assistant, site).status is Status.UNREADABLE and len(site.requests) < 25


@pytest.mark.parametrize("page", [policy(DENIAL + FRAME), '<script>location = "{}"</script>'])
def test_frames_and_scripted_redirects_go_through_the_guard(assistant, website, page):
    private = website({"*": policy(f"<p>{SELLS}</p>")})
    url = private.url.replace("127.0.0.1", "localhost")  # the one name that isn't allowed
    reply = ask(assistant, website({"/": HOME, "/privacy": page.format(url)}))
    assert private.requests == [] and (reply.unread or reply.status is Status.REFUSED)


def test_a_frame_that_fails_once_does_not_take_its_admission_away(assistant, library, website):
    site = website(shop(DENIAL + FRAME.format("/us")) | {"/us": f"<p>{SELLS}</p>"})
    assert ask(assistant, site).sell == "sells"
    site.pages["/us"] = Response(status=500)
    with pytest.raises(ReadError) as raised:
        library.refresh(site.name)
    assert raised.value.cause.code == "replacement.lost_part"
    assert ask(assistant, site).sell == "sells"


@pytest.mark.parametrize(
    "stub",
    [
        '<script>window.location.replace("/new");</script>',
        "<p>We have moved.<script>location.href = '/new' + location.hash</script>",
        "<script>setTimeout(function () { document.location = '/new'; }, 500)</script>",
        '<script>var to = "\\/new"; top.location.assign(to);</script>',
        "<body onload=\"location='/new'\">",
    ],
)
def test_a_redirect_by_one_line_of_script_is_followed(assistant, website, stub):
    site = website({"/": HOME, "/privacy": stub, "/new": policy(f"<p>{SELLS}</p>")})
    assert ask(assistant, site).source.url == f"{site.url}/new"


@pytest.mark.parametrize(
    "page",
    [
        policy("<script>location = '/new'</script>"),
        "<script>if (old) location = '/new'</script>",
        "<script>document.cookie = 'human=1'; location = '/new'</script>",
    ],
    ids=["a policy", "a condition", "a check for humans"],
)
def test_any_other_script_is_no_redirect(website, page):
    site = website({"/privacy": page})
    Fetcher({"127.0.0.1"}).visit().fetch(f"{site.url}/privacy")
    assert site.requests == ["/privacy"]


@pytest.mark.parametrize(("yes", "no"), [("✅", "❌"), ("X", ""), ("Sold", "Not sold")])
def test_a_table_that_marks_a_sale_is_never_a_denial(assistant, website, yes, no):
    rows = f"<tr><th>Kind<th>Sold?<tr><td>Email<td>{no}<tr><td>Purchase history<td>{yes}"
    assert ask(assistant, website(shop(f"<table>{rows}</table>"))).sell == "sells"


def test_a_consent_wall_is_no_policy(assistant, website):
    words = (
        "<p>We and our partners use cookies to store information on your device. We process"
        " personal data, such as your IP address, to show advertising. You can withdraw your"
        " consent to this use of your data in the settings.</p>"
    )
    wall = titled("Your privacy matters", f"{words * 3}<form><button>Accept all</button></form>")
    reply = ask(assistant, website({"/": HOME, "/privacy": redirect("/ask"), "/ask": wall}))
    assert reply.status is Status.BLOCKED and "consent" in reply.text


LEGAL_SALE = "Certain transfers to advertisers may constitute a “sale” under California law."
NAMED_DENIAL = "Kettle is not in the business of selling personal information."
HIDING_PLACES = [
    lambda x: f"<div hidden>{x}</div>",
    lambda x: f"<details><summary>More</summary>{x}</details>",
    lambda x: f"<template>{x}</template>",
    lambda x: f"<x-box><template shadowrootmode=closed>{x}</template></x-box>",
    lambda x: f'<iframe srcdoc="{html.escape(x)}"></iframe>',
    lambda x: f'<div data-content="{html.escape(x)}"></div>',
    lambda x: f"<textarea readonly>{html.escape(x)}</textarea>",
    lambda x: f"<svg><foreignObject>{x}</foreignObject></svg>",
    lambda x: f"<noscript>{x}</noscript>",
    lambda x: f"<script>{json.dumps({'page': x}).replace('<', chr(92) + 'u003c')}</script>",
    lambda x: (
        f"<script>document.write({json.dumps(x).replace('</', '<' + chr(92) + '/')})</script>"
    ),
    lambda x: "<div>" * 130 + x + "</div>" * 130,
    lambda x: FRAME.format("/elsewhere"),
    lambda x: '<div class="privacy-notice"></div><script src="/vendor.js"></script>',
    lambda x: '<h2>Who gets your data</h2><img src="/scan.png">',
    lambda x: '<p>See our <a href="/california">California privacy notice</a>.</p>',
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=100)
@given(
    st.sampled_from([(DENIAL, SELLS), (DENIAL, LEGAL_SALE), ("", DENIES), ("", NAMED_DENIAL)]),
    st.sampled_from(HIDING_PLACES),
    st.lists(st.sampled_from(HIDING_PLACES[:12]), max_size=1),
)
def test_hiding_the_deciding_sentence_changes_nothing_or_is_named(library, case, inner, outer):
    def load(extra):
        page = Page("https://kettle.example/privacy", policy(extra).encode(), Format.HTML)
        return library.load_page(page, None)

    shown, deciding = case[0], f"<p>{case[1]}</p>"
    hidden = inner(deciding)
    for place in outer if inner in HIDING_PLACES[:12] else ():
        hidden = place(hidden)
    partial = load(shown + hidden)
    verdict = judge_selling(partial)
    is_the_same = verdict.status is judge_selling(load(shown + deciding)).status
    assert is_the_same or (partial.unread and verdict.partial and verdict.risk is not Risk.LOW)


def test_a_redirected_frame_has_the_links_of_where_it_landed(assistant, library, website):
    choice = '<p>To opt out of the sale of your data, use <a href="stop">our opt-out form</a>.</p>'
    inner = {
        "/us": redirect("/notices/7/"),
        "/notices/7/": choice + FRAME.format("more"),
        "/notices/7/more": f"<p>{SELLS}</p>",
    }
    site = website(shop(DENIAL + FRAME.format("/us")) | inner)
    reply = ask(assistant, site)
    assert (reply.sell, reply.unread) == ("sells", ())
    library.refresh(site.name)
    links = ask(assistant, site, "how do I opt out at {}").links
    assert f"{site.url}/notices/7/stop" in [link["url"] for link in links]


def test_a_wall_that_talks_like_a_policy_is_known_by_its_lack_of_sections():
    text = (
        f"<p>Our partners use cookies to show you offers. {DENIES} You may withdraw your consent "
        "later. We record how you use the shop. Our policy says how long we keep that.</p>"
        '<a class="btn" href="/ok">Continue with ads</a>'
    )
    found = parse(titled("Privacy policy", text).encode(), Format.HTML).unread
    assert [part.what for part in found] == ["consent_wall"]
