import pytest

from bot.wording import explain
from knowledge.acquire.site import parts
from knowledge.acquire.site.footer import footer_choices, kind_of
from knowledge.acquire.site.leads.supplements import supplement_links
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.document.sentences import Sentence
from knowledge.errors import Status
from tests.fakes.website import HOME, ROUTINE, Response, front, link, paths, policy, shop, titled

SALE = "<p>We sold order histories to data brokers last year.</p>"
SHELL = titled("Privacy notice", '<p>Loading</p><script src="/a.js"></script>')


def contents(*chapters, tag="ol"):
    items = "".join(f"<li>{link(*chapter)}</li>" for chapter in chapters)
    return f"<{tag}>{items}</{tag}>"


def split_site(first="/privacy/a", second="/privacy/b", tag="ol", opening=""):
    index = contents((first, "What we collect"), (second, "Partners"), tag=tag)
    return {
        "/": HOME,
        "/privacy": titled("Privacy policy", opening + index),
        first: titled("What we collect", ROUTINE),
        second: titled("Partners", SALE),
    }


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"tag": "nav"},
        {"first": "/help/17", "second": "/help/18"},
        {"first": "/privacy?part=a", "second": "/privacy?part=b"},
        {"opening": ROUTINE.replace("We ", "Our shops ")},
    ],
)
def test_reads_every_chapter(find, layout):
    site = split_site(**layout)
    assert paths(find(site)) == list(site)[1:]


@pytest.mark.parametrize(
    ("chapter", "status"),
    [
        (Response(status=404), Status.UNREADABLE),
        (Response(status=403), Status.BLOCKED),
        (Response(status=500), Status.UNREACHABLE),
        (HOME, Status.UNREADABLE),
        (SHELL, Status.UNREADABLE),
    ],
)
def test_half_a_policy_is_a_failure(failure, chapter, status):
    error = failure(split_site() | {"/privacy/b": chapter})
    assert (error.status, "/privacy/b" in explain(error.cause)) == (status, True)


def test_a_list_of_audiences_gives_all_that_are_for_users(find):
    index = contents(("/n/1", "Buyers"), ("/n/2", "Work with us"), ("/n/3", "Sellers"))
    site = {
        "/": HOME,
        "/privacy": titled("Privacy", index),
        "/n/1": policy(),
        "/n/2": titled("Applicant privacy notice", ROUTINE + "<p>We keep your CV.</p>"),
        "/n/3": policy(SALE),
    }
    assert paths(find(site)) == ["/privacy", "/n/1", "/n/3"]


def test_one_chapter_never_answers_for_the_rest(failure):
    site = split_site(first="/privacy-policy") | {"/privacy/b": Response(status=404)}
    assert failure(site).status is Status.UNREADABLE


def test_too_many_chapters_are_refused(failure, monkeypatch):
    monkeypatch.setattr(parts, "MOST_CHAPTERS", 1)
    assert failure(split_site()).status is Status.REFUSED


@pytest.mark.parametrize("pattern", ["/privacy?page={}", "/privacy/{}", "/privacy-{}.html"])
def test_follows_next_pages(find, pattern):
    second, third = pattern.format(2), pattern.format(3)
    site = shop(link(second, "Next »")) | {
        second: titled(
            "More", f'<p>We keep logs for a week.</p><a rel="next" href="{third}">→</a>'
        ),
        third: titled("Last", SALE + link("/privacy", "Back")),
    }
    assert paths(find(site)) == ["/privacy", second, third]


def test_other_editions_and_documents_are_not_chapters(website, find):
    others = contents(
        ("/privacy/2019", "Previous version: how we used your data"),
        ("/privacy/fr", "Français"),
        ("/privacy/applicants", "How we use applicants' data"),
        ("/privacy/request", "Request your data"),
        ("/terms", "Next: terms"),
    )
    site = website(shop(others) | {"*": policy(SALE)})
    assert paths(find(site)) == ["/privacy"]
    assert site.requests == ["/", "/privacy"]


def test_reads_state_cookie_and_childrens_notices(find):
    links = link("/c", "Cookie Policy") + link("/k", "Children's Privacy Notice")
    site = shop(f"<p>See also our {links}</p>") | {
        "/": front(link("/privacy", "Privacy"), link("/us", "California Privacy Notice")),
        "/us": titled("California", SALE),
        "/c": titled("Cookies", "<p>We set cookies for advertising.</p>"),
        "/k": titled("Children", "<p>We collect a parent's address first.</p>"),
    }
    pages = find(site)
    assert paths(pages) == ["/privacy", "/us", "/c", "/k"]
    assert pages[0].unread == ()


@pytest.mark.parametrize("notice", [Response(status=403), Response(status=404), SHELL, HOME])
def test_a_lost_notice_is_named(website, find, notice):
    site = website(shop(link("/us", "US State Privacy Notice")) | {"/us": notice})
    (main,) = find(site)
    assert main.unread == (f"{site.url}/us",)


def test_a_notice_that_is_the_policy_again_is_read_once(find):
    extra = link("/us", "California privacy rights")
    (main,) = find(shop(extra) | {"/us": policy(extra)})
    assert main.unread == ()


@pytest.mark.parametrize(
    ("label", "href", "is_notice"),
    [
        ("here", "/privacy/more", True),
        ("State-Specific Disclosures", "/legal/7", True),
        ("here", "/privacy/contact", False),
        ("Your Privacy Choices", "/privacy-choices", False),
        ("California privacy rights", "https://www.shop.example/privacy/#ca", False),
        ("CCPA request metrics", "/ccpa", False),
        ("California Applicant Notice", "/ca", False),
        ("California privacy law", "https://law.example/ccpa", False),
    ],
)
def test_which_links_are_us_notices(label, href, is_notice):
    sentence = Sentence(f"California residents, see {label}.", links=((label, href),))
    assert bool(supplement_links("https://shop.example/privacy", [sentence])) == is_notice


def test_footer_choices_have_a_link_party_and_purpose():
    markup = front(
        link("/privacy", "Privacy policy"),
        link("/no-sale", "Do Not Sell or Share My Personal Information"),
        link("/choices", '<img alt="Your Privacy Choices">'),
        link("/stop", "Stop the sale of my data"),
        link("/manage", "Manage my data sharing"),
        link("/icon", '<img src="/privacyoptions29x14.png" alt="">'),
        link("https://optout.aboutads.info/", "AdChoices"),
        "<button>Cookie settings</button>",
        link("javascript:open()", "Manage cookies"),
    )
    choices = footer_choices(Page("https://shop.example/", markup.encode(), Format.HTML))
    assert [([url for _, url in x.links], *kind_of(x)) for x in choices] == [
        (["https://shop.example/no-sale"], "first", "sharing"),
        (["https://shop.example/choices"], "first", "sharing"),
        (["https://shop.example/stop"], "first", "sharing"),
        (["https://shop.example/manage"], "first", "sharing"),
        (["https://shop.example/icon"], "first", "sharing"),
        (["https://optout.aboutads.info/"], "third", "ads"),
        ([], "first", "cookies"),
        ([], "first", "cookies"),
    ]


def test_a_frameset_gives_the_policy_and_not_its_menu(find):
    frames = "<title>Privacy</title><frameset><frame src=/menu><frame src=/text></frameset>"
    pages = {"/": HOME, "/privacy": frames, "/menu": link("/", "Home"), "/text": policy()}
    assert paths(find(pages)) == ["/text"]


def test_a_site_builders_frame_after_the_text_is_read(find):
    frame = '<div><div><iframe title="Embedded Content" src="/html/1"></iframe></div></div>'
    page = f"<div><h1>Privacy policy</h1>{ROUTINE}</div>{frame}"
    pages = {"/": HOME, "/privacy": page, "/html/1": "<p>We sell your data to brokers and others."}
    assert paths(find(pages)) == ["/privacy", "/html/1"]
