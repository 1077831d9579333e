import pytest

from bot.messages import Message, Pending, Reply
from bot.settings import load_settings
from bot.startup import open_assistant, open_library
from tests.fakes.storing import DENIES, SELLS, age, markdown, sql, write
from tests.fakes.website import HOME, Response, policy, redirect, shop

NOTICE = '<p>See our <a href="/california">California privacy notice</a> for more.</p>'
LONG = f"<p>{SELLS}</p>" * 40
CHALLENGE = "<title>Just a moment...</title><p>Checking your browser.</p>"


def question(site):
    return Message(f"does {site.name} sell my data?")


@pytest.fixture
def stale(library, website, home):
    """Call with a site's pages. It is read, and then ten days pass."""

    def start(pages):
        site = website(pages)
        library.load_site(site.name)
        age(home, 10)
        site.requests.clear()
        return site

    return start


def test_a_site_is_fresh_for_a_week(assistant, library, website, home):
    site = website(shop(f"<p>{DENIES}</p>"))
    library.load_site(site.name)
    site.pages.update(shop(f"<p>{SELLS}</p>"))
    age(home, 6)
    assert "(6 days ago)" in assistant.begin(question(site)).text
    age(home, 2)
    reading = assistant.begin(question(site))
    assert isinstance(reading, Pending)
    reply = reading.finish()
    assert reply.sell == "sells" and "read today" in reply.text
    assert len(library.store.history(site.name)) == 2
    assert sql(home, "select count(*) from analyses") == [(1,)]


@pytest.mark.parametrize(
    ("header", "condition", "value"),
    [
        ("ETag", "If-None-Match", '"v1"'),
        ("Last-Modified", "If-Modified-Since", "Mon, 01 Jan 2024 00:00:00 GMT"),
    ],
)
def test_an_unchanged_page_is_neither_sent_nor_encoded_again(
    library, stale, monkeypatch, header, condition, value
):
    statuses = []

    def page(request):
        statuses.append(304 if request.headers[condition] == value else 200)
        return Response(policy().encode() * (statuses[-1] == 200), statuses[-1], {header: value})

    site = stale({"/": HOME, "/privacy": page})
    monkeypatch.setattr(library.encoder, "encode", lambda _: pytest.fail("encoded again"))
    library.load_site(site.name)
    assert statuses == [200, 304] and library.cached_site(site.name)
    assert len(library.store.history(site.name)) == 1


@pytest.mark.parametrize(
    "broken",
    [Response(status=500), Response(status=404), CHALLENGE, ""],
    ids=["error", "gone", "challenge", "empty"],
)
def test_a_broken_refresh_answers_from_the_dated_copy(assistant, stale, home, broken):
    site = stale(shop(LONG))
    versions = sql(home, "select * from versions")
    site.pages["/privacy"] = broken
    reply = assistant.answer(question(site))
    assert (reply.status, reply.sell) == ("answered", "sells")
    assert "(10 days ago)" in reply.text and "couldn't get a newer copy" in reply.text
    assert sql(home, "select * from versions") == versions


def test_a_much_shorter_text_waits_some_minutes_for_a_second_question(assistant, stale, home):
    site = stale(shop(LONG))
    site.pages["/privacy"] = policy(f"<p>{DENIES}</p>")
    assert [assistant.answer(question(site)).sell for _ in range(2)] == ["sells", "sells"]
    assert site.requests.count("/privacy") == 1
    sql(home, "update candidates set due_at = '2020-01-01T00:00:00+00:00'")
    assert assistant.answer(question(site)).sell == "does_not_sell"


def test_a_failed_refresh_rests_and_then_recovers(assistant, stale, home, encoder):
    site = stale(shop(LONG))
    site.pages["/privacy"] = Response(status=500)
    assistant.answer(question(site))
    site.pages.update(shop(LONG))
    restarted = open_assistant(load_settings(), open_library(load_settings(), encoder))
    reply = restarted.begin(question(site))
    assert isinstance(reply, Reply) and "HTTP 500" in reply.text
    age(home, 1)
    assert "newer copy" not in assistant.answer(question(site)).text


@pytest.mark.parametrize("redirected", [False, True])
def test_a_lost_supplement_keeps_the_whole_old_policy(assistant, stale, redirected):
    notice = policy(f"<p>{SELLS}</p>")
    pages = shop(f"<p>{DENIES}</p>" * 20 + NOTICE) | {"/california": notice}
    site = stale(pages | {"/california": redirect("/ca"), "/ca": notice} if redirected else pages)
    site.pages["/california"] = Response(status=503)
    reply = assistant.answer(question(site))
    assert SELLS in reply.text and "/california, could not be read" in reply.text


def test_a_supplement_that_is_no_longer_linked_may_go(library, stale):
    main = f"<p>{DENIES}</p>" * 20
    site = stale(shop(main + NOTICE) | {"/california": policy(f"<p>{SELLS}</p>")})
    assert len(library.store.current(site.name)) == 2
    site.pages["/privacy"] = policy(main)
    assert len(library.load_site(site.name).documents) == 2
    library.refresh(site.name)
    assert len(library.load_site(site.name).documents) == 1


def test_a_policy_that_moved_is_followed(library, stale):
    site = stale(shop())
    site.pages.update({"/": HOME.replace("/privacy", "/new"), "/new": policy()})
    assert [x.url for x in library.load_site(site.name).documents] == [f"{site.url}/new"]


def test_a_home_page_that_is_down_costs_neither_the_refresh_nor_its_links(library, stale):
    site = stale(shop() | {"/": HOME + '<a href="/dns">Do not sell my information</a>'})
    site.pages["/"] = Response(status=500)
    read = library.load_site(site.name)
    assert read.failure is None and f"{site.url}/dns" in [x.url for _, x in read.opt_outs]


def test_offline_never_fetches_even_to_rebuild(library, stale, home):
    site = stale(shop(LONG))
    sql(home, "delete from analyses")
    reply = open_assistant(load_settings(), library, offline=True).answer(question(site))
    assert reply.sell == "sells" and "(10 days ago)" in reply.text and site.requests == []


def test_an_added_file_is_never_refreshed(assistant, library, website, tmp_path, home):
    site = website(shop(f"<p>{DENIES}</p>"))
    library.add(write(tmp_path, "p.md"), site.name)
    age(home, 800)
    assert "(2 years ago)" in assistant.begin(question(site)).text
    assert not library.warm(site.name, force=True) and site.requests == []


def test_a_file_beside_a_fetched_policy_outlasts_its_refresh(library, stale, tmp_path):
    site = stale(shop())
    library.add(write(tmp_path, "extra.md", markdown()), site.name)
    urls = [x.url for x in library.load_site(site.name).documents]
    assert urls == [f"{site.url}/privacy", "file:extra.md"] and "/privacy" in site.requests


@pytest.mark.parametrize("where", ["/", "/privacy"])
def test_a_refresh_follows_a_footer_that_alone_has_changed(encoder, stale, where):
    site = stale(shop())
    site.pages[where] += '<footer><a href="/dns">Do not sell my information</a></footer>'
    found = open_library(load_settings(), encoder).load_site(site.name).footer_opt_outs
    assert [opt_out.url for _, opt_out in found] == [f"{site.url}/dns"]
