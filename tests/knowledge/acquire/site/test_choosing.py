import pytest

from knowledge.acquire.site.choosing import fetch_offer
from knowledge.acquire.site.leads.locales import marks_of, regions_at
from knowledge.editions import Asker, Edition, Offer, best_offers
from knowledge.regions import Region
from tests.fakes.website import HOME, ROUTINE, front, link, paths, policy, redirect, text, titled

SELLS, DENIES = "<p>We sell your data.</p>", "<p>We do not sell your data.</p>"
EDITIONS = {"/uk/privacy": policy(DENIES), "/us/privacy": policy(SELLS)}
OPAQUE = {"/p/1": policy(DENIES), "/p/2": policy(SELLS)}
HOMES = {
    "/en-gb/": front(link("/en-gb/privacy", "Privacy")),
    "/en-us/": front(link("/en-us/privacy", "Privacy")),
    "/en-gb/privacy": policy(DENIES),
    "/en-us/privacy": policy(SELLS),
}
PICKER = "<h1>Teapots</h1><p>Select your country</p>"


def hub(body, pages=OPAQUE):
    return {"/": HOME, "/privacy": titled("Privacy policy", body), **pages}


def hreflang(**urls):
    return "".join(f'<link rel="alternate" hreflang="en-{x}" href="{y}">' for x, y in urls.items())


SITES = {
    "a list": hub(link("/p/1", "United Kingdom") + link("/p/2", "United States")),
    "a list of titles": hub(
        link("/p/1", "UK Privacy Notice") + link("/p/2", "U.S. Privacy Notice")
    ),
    "a list inside the policy's folder": hub(
        link("/privacy/1", "EEA, UK and Switzerland") + link("/privacy/2", "USA"),
        {"/privacy/1": policy(DENIES), "/privacy/2": policy(SELLS)},
    ),
    "a list on a page with a script": hub(
        link("/p/1", "United Kingdom") + link("/p/2", "United States") + "<script>go()</script>"
    ),
    "headings above plain links": hub(
        f"<h2>United Kingdom</h2><p>{link('/p/1', 'Privacy policy')}</p>"
        f"<h2>United States</h2><p>{link('/p/2', 'Privacy policy')}</p>"
    ),
    "rows of a table": hub(
        f"<table><tr><td>United Kingdom<td>{link('/uk/privacy', 'English')}"
        f"<tr><td>United States<td>{link('/us/privacy', 'English')}</table>",
        EDITIONS,
    ),
    "rows with only a language for a link": hub(
        f"<table><tr><td>United Kingdom<td>{link('/p/1', 'English')}"
        f"<tr><td>USA<td>{link('/p/2', 'English')}</table>"
    ),
    "several languages for a country": hub(
        f"<ul><li>United Kingdom: {link('/p/1', 'English')}"
        f"<li>United States: {link('/p/3', 'Español')} {link('/p/2', 'English')}</ul>"
    ),
    "cards": hub(
        f"<div><b>United Kingdom</b> {link('/p/1', 'View')}</div>"
        f"<div><b>United States</b> {link('/p/2', 'Download (PDF)')}</div>"
    ),
    "sentences": hub(
        f"<p>If you live in the UK, click {link('/p/1', 'here')}.</p>"
        f"<p>If you live in the US, click {link('/p/2', 'here')}.</p>"
    ),
    "continents": hub(link("/p/1", "Europe and the UK") + link("/p/2", "Americas")),
    "flags": hub(
        link("/p/1", '<img alt="United Kingdom">') + link("/p/2", '<img alt="United States">')
    ),
    "a menu": hub(
        '<select><option value="/p/1">United Kingdom<option value="/p/2">United States</select>'
    ),
    "a form": hub(
        '<form action="/p"><select name="c"><option value="1">United Kingdom'
        '<option value="2">United States</select></form>',
        {"/p?c=1": policy(DENIES), "/p?c=2": policy(SELLS)},
    ),
    "two links in the footer": {
        "/": front(link("/us/privacy", "Privacy (US)"), link("/uk/privacy", "Privacy (UK)")),
        **EDITIONS,
    },
    "hreflang on the policy": {
        "/": front(link("/p/1", "Privacy")),
        "/p/1": hreflang(GB="/p/1", US="/p/2") + policy(DENIES),
        "/p/2": policy(SELLS),
    },
    "a switch on the policy": {
        "/": front(link("/uk/privacy", "Privacy")),
        **EDITIONS,
        "/uk/privacy": policy(
            DENIES + f"<p>See our {link('/us/privacy', 'US Privacy Policy')}.</p>"
        ),
    },
    "a picker": {
        "/": PICKER + link("/en-gb/", "United Kingdom") + link("/en-us/", "United States"),
        **HOMES,
    },
    "a picker of languages": {
        "/": PICKER + link("/en-gb/", "English") + link("/en-us/", "English"),
        **HOMES,
    },
    "a picker of buttons": {
        "/": PICKER + "<button onclick=\"location.href='/en-gb/'\">United Kingdom</button>"
        '<div data-href="/en-us/">United States</div>',
        **HOMES,
    },
    "a picker whose script builds the address": {
        "/": PICKER + "<select onchange=\"location.href='/'+this.value+'/'\">"
        "<option value=en-gb>United Kingdom<option value=en-us>United States</select>",
        **HOMES,
    },
    "a picker with a policy of its own": {
        "/": PICKER
        + link("/en-gb/", "United Kingdom")
        + link("/en-us/", "United States")
        + f"<footer>{link('/en-gb/privacy', 'Privacy')}</footer>",
        **HOMES,
    },
    "a home page that redirects by our address": {
        "/": redirect("/en-gb/"),
        **HOMES,
        "/en-gb/": front(
            link("/en-gb/privacy", "Privacy"), head=hreflang(GB="/en-gb/", US="/en-us/")
        ),
    },
}


@pytest.mark.parametrize("name", SITES)
def test_the_us_edition_is_the_default_and_the_others_can_be_had(website, find, fetcher, name):
    pages = find(website(SITES[name]))
    assert "We sell" in text(pages) and "do not sell" not in text(pages)
    assert pages[0].edition == Edition((Region("US"),), "en")
    offer = best_offers(pages[0].offers, Asker(Region("GB")))[0]
    british = fetch_offer(offer, fetcher.visit())
    assert "do not sell" in text(british) and "We sell" not in text(british)
    assert british[0].edition.covers(Region("GB")) and not british[0].unread


def test_without_a_us_edition_the_one_for_everyone_else_is_taken(find):
    pages = find(hub(link("/p/1", "European Union") + link("/p/2", "Rest of the world")))
    assert paths(pages) == ["/p/2"] and not pages[0].edition.regions


def test_a_state_in_the_list_comes_as_a_supplement(find):
    places = link("/p/0", "Europe") + link("/p/1", "Elsewhere") + link("/p/2", "California")
    assert paths(find(hub(places))) == ["/p/1", "/p/2"]


def test_regional_notices_beside_a_policy_are_no_editions(find):
    notices = link("/privacy/eu", "EU Privacy Notice") + link("/privacy/us", "US Privacy Notice")
    site = {"/": HOME, "/privacy": policy(DENIES + notices), "/privacy/us": policy(SELLS)}
    pages = find(site)
    assert paths(pages) == ["/privacy", "/privacy/us"] and not pages[0].offers


def test_a_notice_that_adds_to_the_policy_never_replaces_it(find):
    adds = "<p>This notice supplements our general privacy policy.</p>"
    site = {"/": HOME, "/privacy": hreflang(US="/p/2") + policy(DENIES)}
    assert paths(find(site | {"/p/2": titled("Privacy notice", adds + ROUTINE)}))[0] == "/privacy"


def test_destinations_are_no_editions(website, find):
    trips = link("/trips/france", "France") + link("/trips/states", "United States")
    site = website({"/": trips + HOME, "/privacy": policy()})
    [main] = find(site)
    assert not main.offers and not main.edition.regions and len(site.requests) == 2


def test_one_policy_behind_a_picker_is_for_everyone(find):
    picker = PICKER + link("/en-gb/", "United Kingdom") + link("/en-us/", "United States")
    [main] = find({"/": picker, "/en-us/": HOME, "/en-gb/": HOME, "/privacy": policy()})
    assert not main.edition.regions


@pytest.mark.parametrize(
    "pointer",
    [
        f"It does not apply to our app, which has its own {link('/a', 'App Privacy Policy')}.",
        f"Our mobile app has a separate privacy notice. You can read it {link('/a', 'here')}.",
        f"This covers only our website. For the product, see the {link('/a', 'Teapot Notice')} "
        f"and the {link('/a', 'Product Privacy Statement')}.",
        f"Our app is not covered. Read about it {link('/a', 'here')}.",
        f"Looking for our app's policy? It is {link('/a', 'here')}.",
        "Our apps are governed by a separate privacy policy.",
    ],
)
def test_a_websites_notice_brings_the_apps_policy(find, pointer):
    home = front(link("/a", "Mobile App Privacy"), link("/privacy", "Privacy policy"))
    site = {"/": HOME if "href" in pointer else home, "/a": policy(SELLS)}
    site["/privacy"] = titled("Privacy policy", f"<p>{pointer}</p>{ROUTINE}{DENIES}")
    assert paths(find(site)) == ["/privacy", "/a"]
    if "href" in pointer:
        del site["/a"]
        assert [url[-2:] for url in find(site)[0].unread] == ["/a"]


def test_another_companys_app_is_left_alone(find):
    pointer = (
        f"<p>Third-party apps have their own policies, such as {link('/a', 'this app policy')}."
    )
    site = {"/": HOME, "/privacy": policy(pointer), "/a": policy(SELLS)}
    assert paths(find(site)) == ["/privacy"]


@pytest.mark.parametrize(
    ("url", "codes"),
    [
        ("https://www.tune.example/us/legal/privacy-policy/", ["US"]),
        ("https://clip.example/legal/page/eea/privacy-policy/en", ["EU"]),
        ("https://uk.shop.example/privacy", ["GB"]),
        ("https://shop.example/de/en/privacy", ["DE"]),
        ("https://shop.example/privacy-policy-uk.html", ["GB"]),
        ("https://shop.example/privacy?region=eu", ["EU"]),
        ("https://help.shop.example/hc/en-us/articles/12-privacy", []),
        ("https://shop.example/about-us/privacy", []),
        ("https://shop.example/de/datenschutz", []),
        ("https://shop.example/privacy/ca", []),
        ("https://shop.example/my/privacy", []),
    ],
)
def test_an_address_names_a_region_only_where_it_is_plain(url, codes):
    assert [region.code for region in regions_at(url)] == codes


def test_editions_of_one_page_share_a_stem():
    urls = [
        "https://shop.com/privacy",
        "https://shop.co.uk/privacy",
        "https://shop.com/fr-ca/privacy/",
    ]
    assert len({marks_of(url).stem for url in urls}) == 1


@pytest.mark.parametrize(
    ("region", "tags", "best"),
    [
        (None, ["en/GB", "en/", "en/US"], "en/US"),
        (None, ["ja/JP", "en/AU"], "en/AU"),
        ("DE", ["en/US", "en/", "en/EU"], "en/EU"),
        ("DE", ["en/US", "en/IE"], "en/IE"),
        ("US-TX", ["en/", "en/US"], "en/US"),
        ("BR", ["en/US", "en/", "pt/BR"], "en/"),
        ("IE", ["en/EU", "en/IE"], "en/IE"),
    ],
)
def test_the_region_picks_the_edition(region, tags, best):
    offers = [Offer(Edition.from_tag(tag), tag) for tag in tags]
    assert best_offers(offers, Asker(Region(region) if region else None))[0].url == best
