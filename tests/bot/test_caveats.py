"""Wherever a verdict shows, so does an unread part, a new text or an archive's copy behind it."""

import csv
import io
from contextlib import closing
from pathlib import Path

import pytest

from bot.alerts.schedule import check_site
from bot.messages import Message
from bot.settings import load_settings
from bot.skills.survey.listing import PublicSites
from bot.startup import open_assistant, open_library
from knowledge.errors import Unwritable, cause
from tests.fakes.storing import DENIES, SELLS, markdown, write
from tests.fakes.watching import queued, saying, watch
from tests.fakes.wayback import Wayback
from tests.fakes.website import HOME, Response

FRAME = '</p><h2>US residents</h2><iframe src="/gone"></iframe><p>'
GREEN, UNREAD, NEW_SALE = "🟢", "may be incomplete", "has just shown a new text, which admits"


@pytest.fixture
def terminal(assistant):
    return lambda text: assistant.answer(Message(text, "terminal", page="file"))


@pytest.fixture
def fetch(encoder):
    """Check a site, each time from a new library, so that no host's pace carries over."""

    def check(site, times=1):
        for _ in range(times):
            assert not check_site(open_library(load_settings(), encoder), site.name)

    return check


def page_of(reply):
    return reply.files[0].content.decode()


def test_a_text_that_awaits_confirming_shows_in_every_view(website, fetch, store, terminal):
    promise = "</p><h2>Training</h2><p>We never use your photos to train AI models."
    site = website({"/": HOME, "/privacy": saying(DENIES + promise)})
    store(f"<p>{SELLS}</p>", "seller.example")
    fetch(site)
    assert "Denies it (1)" in terminal("/survey sell").text
    site.pages["/privacy"] = saying(SELLS)  # which also drops a promise, and so must wait
    fetch(site)
    assert terminal(f"does {site.name} sell my data?").unread[0]["what"] == "new_sale"
    assert "Denies it" not in terminal("/survey sell").text
    for text in ("/changes {}", "/compare {} seller.example", "/survey sell {} seller.example"):
        reply = terminal(text.format(site.name))
        assert NEW_SALE in reply.text and f"{GREEN} {site.name}" not in reply.text, text


def test_a_policy_read_in_part_wins_no_comparison(store, terminal):
    store(f"<p>{DENIES}{FRAME}</p>", "part.example")
    store(f"<p>{SELLS}</p>", "seller.example")
    reply = terminal("/compare part.example seller.example")
    assert reply.text.startswith("I can't pick one: part.example looks less risky")
    assert 'class="winner"' not in page_of(reply) and "Partly unread" in page_of(reply)
    assert "Denies selling" not in page_of(reply) and "Not stated" in page_of(reply)
    reply = terminal("which is better on selling, part.example or seller.example?")
    assert "is the less risky" not in reply.text and "I'd pick" not in reply.text


def test_a_specific_question_gets_no_bare_no_from_part_of_a_policy(store, terminal):
    denial = "<h2>Calls</h2><p>We never record your video calls."
    store(f"{denial}</p>", "whole.example")
    store(f"{denial}{FRAME}</p>", "part.example")
    whole, part = (terminal(f"does {x}.example record my video calls?") for x in ("whole", "part"))
    assert whole.answer == part.answer == "no" and "No." in whole.parts[0].text
    assert "No." not in part.parts[0].text and UNREAD in part.text


def test_a_notice_in_another_language_is_not_passed_over_in_silence(store, library, terminal):
    question = "does shop.example share my shoe size with my landlord?"
    store()
    assert "parts of its policy" not in terminal(question).text
    library.add(Path(__file__).parents[1] / "fixtures/laden.example.md", "shop.example")
    assert "in the parts of its policy that I could read" in terminal(question).text


def test_a_change_is_never_green_beside_an_unread_part(website, fetch, terminal):
    site = website({"/": HOME, "/privacy": saying(SELLS)})
    fetch(site)
    site.pages["/privacy"] = saying(DENIES + FRAME)
    fetch(site, times=2)
    reply = terminal(f"/changes {site.name}")
    assert DENIES in reply.text and reply.unread
    for shown in (reply.text, page_of(reply)):
        assert UNREAD in shown and GREEN not in shown and "now denies" not in shown


def test_one_documents_denial_is_no_headline_while_another_admits(library, tmp_path, terminal):
    for name, statement in (("main.md", SELLS), ("us.md", SELLS), ("main.md", DENIES)):
        library.add(write(tmp_path, name, markdown(statement)), "shop.example")
    reply = terminal("/changes shop.example")
    assert DENIES in reply.text and GREEN not in reply.text and "now denies" not in reply.text


def test_an_alert_names_a_notice_that_could_not_be_fetched(website, fetch, library, home):
    site = website({"/": HOME, "/privacy": saying(SELLS)})
    fetch(site)
    watch(library.store, site.name)
    site.pages["/privacy"] = saying(f'{DENIES}</p><p>See our <a href="/c">Cookie Policy</a>.')
    fetch(site, times=2)
    [alert] = queued(home)
    assert library.load_site(site.name, offline=True).unread
    assert UNREAD in alert and GREEN not in alert


def test_an_archived_copy_is_dated_in_every_view(website, fetch, encoder, home, monkeypatch):
    site = website({"*": Response(b"Forbidden", 403)})
    with closing(Wayback()) as wayback:
        monkeypatch.setenv("FINEPRINT_WAYBACK_URL", wayback.url)
        library = open_library(load_settings(), encoder)
        wayback.capture(site.url, {"/": HOME, "/privacy": saying(DENIES)}, "2020-06-01")
        fetch(site)
        watch(library.store, site.name)
        library.store.outbox.set_weekly("telegram:7", True)
        wayback.capture(site.url, {"/": HOME, "/privacy": saying(SELLS)}, "2021-06-01")
        fetch(site)
    assistant = open_assistant(load_settings(), library)
    survey, changes = (
        assistant.answer(Message(text, "terminal"))
        for text in ("/survey sell csv", f"/changes {site.name}")
    )
    for shown in (survey.text, changes.text, *queued(home)):
        assert "archived copy of 1 June 2021" in shown
    [row] = csv.DictReader(io.StringIO(survey.files[0].content.decode("utf-8-sig")))
    assert row["fetched_at"].startswith("2021-06-01") and len(queued(home)) == 1


def test_a_survey_says_whom_a_policy_was_written_for(library, tmp_path, assistant, terminal):
    page = saying(DENIES).replace("Privacy policy", "Privacy policy for Canada")
    library.add(write(tmp_path, "maple.html", page), "yelp.com")
    assert "Canada" in terminal("which sites don't sell my data?").text
    assert [x.regions for x in PublicSites(assistant.services).sites()] == [["Canada"]]


def test_a_full_disk_leaves_the_list_of_sites_as_it_was(store, assistant, monkeypatch):
    store(f"<p>{SELLS}</p>", "spotify.com")
    assistant.services.surveyor.update("spotify.com")
    store(f"<p>{SELLS}</p>", "yelp.com")

    def full(*_):
        raise Unwritable(cause("store.unusable", path="", why="database or disk is full"))

    monkeypatch.setattr(assistant.services.library.store.verdicts, "save", full)
    assert [x.address for x in PublicSites(assistant.services).sites()] == ["spotify.com"]


def test_a_public_bot_leads_nobody_to_a_site_that_they_did_not_name(store, library):
    store("", "quellbrook.example")
    store("", "ana-lopez.vantorel.com")
    for public in (False, True):
        assistant = open_assistant(load_settings(), library, public=public, offline=True)
        typo, parent, exact = (
            assistant.answer(Message(f"does {name} sell my data?"))
            for name in ("quellbrok", "vantorel", "quellbrook")
        )
        assert ("quellbrook.example" in typo.text) is not public
        assert ("ana-lopez" in parent.text) is not public
        assert exact.site == "quellbrook.example"
