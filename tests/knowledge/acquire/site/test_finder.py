import gzip

import pytest

from knowledge.acquire.site.finder import fetch_policy_at
from knowledge.document.text import PolicyPage
from knowledge.errors import ReadError, Status
from tests.fakes.website import (
    ROUTINE,
    Response,
    front,
    link,
    paths,
    policy,
    redirect,
    text,
    titled,
)

POLICY_LINK = link("/p", "Privacy policy")
WALL = titled("Just a moment", "<p>We are checking your browser before you continue.</p>")
APPLICANTS = titled("Job Applicant Privacy Notice", ROUTINE)
ORDERS = "<h2>Orders</h2><p>We sell teapots as they are. You may not resell them for profit.</p>"
TERMS = titled("Terms of Service", f"{ORDERS}<h2>Privacy</h2>{ROUTINE.replace('h2', 'h3')}")
DUTCH = titled(
    "Privacyverklaring",
    "<p>Wij verzamelen uw naam en adres wanneer u een bestelling plaatst in onze winkel.</p>" * 12,
)


def sitemap(*urls, tag="urlset"):
    return f"<{tag}>{''.join(f'<url><loc>{url}</loc></url>' for url in urls)}</{tag}>"


ROUTES = {
    "a link's text": {"/": front(link("/p", "Data\n  Protection"))},
    "an image's text": {"/": front(link("/p", '<img alt="Privacy">'))},
    "a base address": {"/": front(link("../p", "Privacy"), head='<base href="/en/">')},
    "a legal hub": {"/": front(link("/l", "Legal")), "/l": titled("Legal", POLICY_LINK)},
    "a privacy hub": {
        "/": front(link("/c", "Privacy")),
        "/c": titled("Privacy centre", link("/jobs", "Candidate privacy notice") + POLICY_LINK),
        "/jobs": APPLICANTS,
    },
    "a hub that reads like a policy": {
        "/": front(link("/c", "Privacy")),
        "/c": titled("Privacy centre", ROUTINE[: ROUTINE.rindex("<h2>")] + POLICY_LINK),
    },
    "a summary": {
        "/": front(link("/s", "Privacy policy")),
        "/s": titled("Privacy policy", ROUTINE + f"<p>Read the {link('/p', 'full policy')}</p>"),
    },
    "a frame": {
        "/": front(link("/f", "Privacy")),
        "/f": titled("Privacy", '<iframe src="/p"></iframe><script src="/a.js"></script>'),
    },
    "the sign-up page": {
        "/": front(link("/new", "Sign up")),
        "/new": titled("Join", f"<p>By joining you accept our {POLICY_LINK}</p>"),
    },
    "the terms": {
        "/": front(link("/t", "Terms")),
        "/t": titled("Terms", f"{ORDERS}<h2>Privacy</h2><p>See our {POLICY_LINK}</p>"),
    },
    "a dead link and a usual path": {
        "/": front(link("/gone", "Privacy")),
        "/privacy-policy": redirect("/p"),
    },
    "a guarded home page": {"/": Response(status=403), "/privacy": redirect("/p")},
    "a home page that is down": {"/": Response(status=500), "/privacy": redirect("/p")},
    "a splash page": {
        "/": '<meta http-equiv="refresh" content="0;url=/home">',
        "/home": front(POLICY_LINK),
    },
    "hreflang on the policy": {
        "/": front(link("/nl", "Privacybeleid")),
        "/nl": '<link rel="alternate" hreflang="en-GB" href="/p">' + DUTCH,
    },
    "a language menu": {
        "/": front(link("/nl", "Privacybeleid")),
        "/nl": f"<nav>{link('/p', 'English')}</nav>{DUTCH}",
    },
    "hreflang on the home page": {
        "/": '<html lang="nl"><link rel="alternate" hreflang="en" href="/en">'
        + link("/nl", "Privacybeleid"),
        "/en": front(POLICY_LINK),
        "/nl": DUTCH,
    },
    "decoys": {
        "/": front(
            link("/p", "Privacy"),
            link("/a", "Applicant Privacy Policy"),
            link("/careers/privacy", "Privacy Policy"),
            link("/a", "Previous privacy policy"),
            link("/a", "Teapot App Privacy Policy"),
            link("/blog/privacy", "Why privacy matters"),
        ),
        "*": policy(),
    },
    "an unmarked notice for applicants": {
        "/": front(POLICY_LINK, link("/a", "Privacy policy")),
        "/a": APPLICANTS,
    },
    "a link named for California too": {
        "/": front(link("/p", "Privacy Policy/Your California Privacy Rights"))
    },
    "a notice that it has moved": {
        "/": front(link("/m", "Privacy")),
        "/m": titled("Privacy", f"<p>This page now lives {link('/p', 'here')}</p>"),
    },
    "an old edition": {
        "/": front(link("/o", "Privacy")),
        "/o": titled("Privacy policy (archived)", link("/p", "Current policy") + ROUTINE * 2),
    },
    "a pointer for customers": {
        "/": front(link("/a", "Privacy")),
        "/a": titled("Staff privacy notice", f"<p>Customers have {link('/p', 'a notice')}</p>"),
    },
    "an unlinked legal hub": {"/": front(), "/legal": titled("Legal", POLICY_LINK)},
    "a job board's link": {
        "/": f"<title>Teapot jobs</title>{link('/p', 'Candidate privacy notice')}"
    },
    "only a US notice": {"/": front(link("/p", "US Privacy Notice"))},
}


@pytest.mark.parametrize("route", ROUTES)
def test_finds_the_policy_through(find, route):
    whole = policy("<p>We sell our customer lists to other shops, for their own marketing.</p>")
    assert paths(find({"/p": whole} | ROUTES[route])) == ["/p"]


def test_finds_the_policy_in_a_sitemap(website, find):
    site = website({"/": front(), "*": front(), "/info/privacy-statement": policy()})
    listed = ["/blog/privacy-tips", "/jobs/privacy", "/info/privacy-statement"]
    site.pages |= {
        "/robots.txt": f"Sitemap: {site.url}/maps.xml",
        "/maps.xml": sitemap(f"{site.url}/pages.xml.gz", tag="sitemapindex"),
        "/pages.xml.gz": Response(gzip.compress(sitemap(*(site.url + x for x in listed)).encode())),
    }
    assert paths(find(site)) == ["/info/privacy-statement"]


def test_an_ordinary_site_costs_two_requests(website, find):
    site = website({"/": front(POLICY_LINK, link("/t", "Terms")), "/p": policy()})
    assert find(site)[0].home.url == f"{site.url}/"
    assert site.requests == ["/", "/p"]


def test_reads_the_privacy_part_of_the_terms(find):
    sale = "<h2>Other</h2><p>We may sell your data to brokers.</p></main>"
    (found,) = find({"/": front(link("/t", "Terms")), "/t": TERMS.replace("</main>", sale)})
    assert "We collect your name" in text([found])
    assert "sell your data to brokers" in text([found])
    assert "resell" not in text([found])
    assert PolicyPage.from_page(found.page).sentences == found.sentences


def test_a_home_page_may_be_the_policy(find):
    assert paths(find({"/": policy()})) == ["/"]


FAILURES = {
    "nothing": (Status.NO_POLICY, {"/": front()}),
    "one page for every address": (Status.NO_POLICY, {"*": front(POLICY_LINK)}),
    "a scripted page for every address": (
        Status.NO_POLICY,
        {"*": front(link("/shop", "Shop"), "<script>count()</script>")},
    ),
    "only a notice for applicants": (Status.NO_POLICY, {"/": front(), "/privacy": APPLICANTS}),
    "only a cookie policy": (
        Status.NO_POLICY,
        {"/": front(link("/privacy/cookies", "Cookie policy")), "/privacy/cookies": policy()},
    ),
    "terms that point to a lost policy": (
        Status.NO_POLICY,
        {
            "/": front(link("/t", "Terms")),
            "/t": titled("Terms", ORDERS * 9 + "<h2>Privacy</h2><p>See our Privacy Policy.</p>"),
        },
    ),
    "an article on privacy": (
        Status.NO_POLICY,
        {
            "/": front(link("/why", "Why privacy matters")),
            "/why": titled("Why privacy matters", ROUTINE.replace("this policy", "it")),
        },
    ),
    "a wall on the home page": (Status.BLOCKED, {"*": WALL}),
    "a wall on the policy, beside readable terms": (
        Status.BLOCKED,
        {"/": front(POLICY_LINK, link("/t", "Terms")), "/p": WALL, "/t": TERMS},
    ),
    "a forbidden policy, beside a product's": (
        Status.BLOCKED,
        {
            "/": front(POLICY_LINK, link("/app", "Teapot App Privacy Policy")),
            "/p": Response(status=403),
            "/app": policy(),
        },
    ),
    "a forbidden policy behind a summary": (
        Status.BLOCKED,
        {
            "/": front(link("/s", "Privacy")),
            "/s": policy(link("/p", "Read the full policy")),
            "/p": Response(status=403),
        },
    ),
    "a policy that is down": (
        Status.UNREACHABLE,
        {"/": front(POLICY_LINK), "/p": Response(status=502)},
    ),
    "a maintenance page": (Status.UNREACHABLE, {"*": titled("Down for maintenance", "")}),
    "a policy behind a password": (
        Status.BLOCKED,
        {"/": front(POLICY_LINK), "/p": redirect("/in"), "/in": titled("Sign in", "<input>")},
    ),
    "a foreign policy": (Status.UNSUPPORTED_LANGUAGE, {"/": front(POLICY_LINK), "/p": DUTCH}),
    "a foreign site": (Status.UNSUPPORTED_LANGUAGE, {"/": '<html lang="hu"><p>Teáskannák</p>'}),
    "an app's shell": (
        Status.UNREADABLE,
        {"*": '<div id="app"></div><script src="/a.js"></script>'},
    ),
    "deeply nested tags": (Status.REFUSED, {"/": front(POLICY_LINK), "/p": "<div>" * 200_000}),
}


@pytest.mark.parametrize("case", FAILURES)
def test_fails_honestly_on(failure, case):
    status, pages = FAILURES[case]
    assert failure(pages).status is status


@pytest.mark.parametrize(
    "credit",
    [
        '<p>This form is protected by reCAPTCHA: <a href="URL">Privacy Policy</a></p>',
        '<div class="captcha-badge"><a href="URL">Privacy</a> - <a href="/x">Terms</a></div>',
        '<p>We take cards through Tillpay. See <a href="URL">Privacy Policy</a></p>',
        '<p>Our host has rules too: see their <a href="URL">privacy policy</a></p>',
        '<a href="URL">Cardwise privacy policy</a>',
        '<p>© 2026 Teapots. Powered by Tillpay <a href="URL">Privacy</a></p>',
    ],
)
def test_a_suppliers_policy_is_never_fetched(named, failure, credit):
    supplier = named("tillpay.example", {"*": policy()})
    site = named("teapots.example", {"/": front(credit.replace("URL", f"{supplier.url}/privacy"))})
    assert failure(site).status is Status.NO_POLICY
    assert supplier.requests == []


@pytest.mark.parametrize(
    ("notice", "extra", "is_own"),
    [
        ("<p>© 2026 Big Café Group</p>", "", True),
        ("", "<p>This policy covers Teapots and our other shops.</p>", True),
        ("", "", False),
    ],
)
def test_a_policy_on_another_domain_must_be_tied_to_the_site(named, find, notice, extra, is_own):
    other = named("bigcafe.example", {"/privacy": policy(extra)})
    site = named("teapots.example", {"/": front(notice, link(f"{other.url}/privacy", "Privacy"))})
    if is_own:
        assert find(site)[0].page.url == f"{other.url}/privacy"
    else:
        with pytest.raises(ReadError, check=lambda error: error.cause.code == "finder.dead_link"):
            find(site)


def test_a_given_page_is_read_as_given_and_never_as_its_host(website, fetcher):
    tenant = titled("Privacy tools by Alice", "<p>Some notes of mine, on several things.</p>" * 30)
    site = website({"/a": APPLICANTS, "/alice": tenant + front(POLICY_LINK), "/p": policy()})
    assert paths(fetch_policy_at(f"{site.url}/a", fetcher.visit())) == ["/a"]
    with pytest.raises(ReadError):
        fetch_policy_at(f"{site.url}/alice", fetcher.visit())


@pytest.mark.parametrize(
    ("host", "path", "label"),
    [
        ("apps.apple.com", "/us/app/brew/id1", "developer’s privacy policy"),
        ("play.google.com", "/store/apps/details?id=example.brew", "<i>shield</i>Privacy Policy"),
    ],
)
def test_a_store_link_leads_to_the_apps_policy(named, fetcher, host, path, label):
    app, store = named("brew.example", {"/p": policy()}), named(host, {"/privacy": policy()})
    stores_own = link("/privacy", "Privacy Policy")
    store.pages[path] = titled("Brew", stores_own + link(f"{app.url}/p", label) + stores_own)
    assert fetch_policy_at(store.url + path, fetcher.visit())[0].page.url == f"{app.url}/p"
    store.pages[path] = titled("Brew: privacy policy", ROUTINE + stores_own)
    with pytest.raises(ReadError, check=lambda error: error.cause.code == "finder.no_app_policy"):
        fetch_policy_at(store.url + path, fetcher.visit())
    assert "/privacy" not in store.requests
