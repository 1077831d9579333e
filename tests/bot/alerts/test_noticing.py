"""What a watched site on loopback does, and what its watchers' outbox holds afterwards."""

import pytest

from bot.alerts.noticing import ChangeDetector
from bot.alerts.schedule import check_site
from bot.settings import load_settings
from bot.startup import open_library
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.editions import UNMARKED
from knowledge.errors import SetupError
from knowledge.library import Library
from tests.fakes.storing import DENIES, SELLS, age, markdown, sql
from tests.fakes.watching import queued, saying, watch
from tests.fakes.website import HOME, ROUTINE, Response, front, link, titled

WALL = "<title>Just a moment...</title><p>Checking your browser. Verify you are human.</p>"
DUTCH = titled(
    "Privacyverklaring",
    "<p>Wij verwerken uw persoonsgegevens alleen voor zover dat nodig is voor onze diensten, "
    "en wij geven ze niet door aan derden.</p>" * 12,
)
NOTICE = link("/california", "California Privacy Notice")


@pytest.fixture
def opened(encoder):
    """A new library each time, as in a new process: no host's pace carries over."""

    return lambda: open_library(load_settings(), encoder)


@pytest.fixture
def site(website, opened):
    site = website({"/": HOME, "/privacy": saying(DENIES)})
    opened().load_site(site.name)
    watch(opened().store, site.name)
    return site


@pytest.fixture
def check(site, opened, home):
    """Serve `page` as the policy, check the site, and return all that waits for its watcher."""

    def run(page=None):
        site.pages["/privacy"] = site.pages["/privacy"] if page is None else page
        check_site(opened(), site.name)
        return queued(home)

    return run


def edition(region, statement):
    return titled(f"{region} Privacy Policy", f"{ROUTINE}<h2>Selling</h2><p>{statement}</p>")


def test_a_change_is_told_once_to_each_watcher_from_one_visit(site, check, opened, home):
    watch(opened().store, site.name, "discord:1", "telegram:-5:9")
    site.requests.clear()
    [alert] = check(saying(SELLS))
    assert f"{site.name} now says it sells" in alert.partition("\n")[0]
    assert SELLS in alert and DENIES in alert and f"{site.url}/privacy" in alert
    assert site.requests.count("/privacy") == 1
    assert check() == queued(home, "discord:1") == queued(home, "telegram:-5:9") == [alert]


def test_a_promise_that_is_struck_out_is_told(check):
    [alert] = check(saying(DENIES.replace("do not", "<del>do not</del>")))
    assert "now says it sells" in alert.partition("\n")[0]


def test_an_alert_on_part_of_a_policy_says_so_and_is_never_green(check, home):
    frame = '</p><iframe src="/us-notice"></iframe><p>'
    assert "incomplete" in check(saying(SELLS + frame))[0].split("\n\n")[1]
    for _ in range(2):  # good news waits for a second check
        alerts = check(saying(DENIES + frame))
    assert len(alerts) == 2 and "🟢" not in alerts[1] and "incomplete" in alerts[1]


def test_a_new_date_and_order_are_not_told(check):
    head = "<html><title>Privacy policy</title><h1>Privacy policy</h1><p>Updated 3 May 2026</p>"
    assert check(f"{head}<h2>Selling</h2><p>{DENIES}</p>{ROUTINE}</html>") == []


@pytest.mark.parametrize("noise", ["", "<!-- request 81f3 -->"])
def test_an_unchanged_page_costs_no_encoding(check, home, encoder, monkeypatch, noise):
    monkeypatch.setattr(type(encoder), "encode", lambda *_: pytest.fail("it was encoded"))
    assert check(saying(DENIES) + noise) == check() == []
    assert sql(home, "select count(*) from versions") == [(1,)]


def test_a_refresh_for_a_question_queues_the_alert(site, opened, home):
    age(home, 8)
    site.pages["/privacy"] = saying(SELLS)
    opened().load_site(site.name)
    assert SELLS in queued(home)[0]


def test_the_version_and_its_alert_are_stored_together_or_not_at_all(check, home):
    sql(home, "create trigger full before insert on outbox begin select raise(abort, 'full'); end")
    with pytest.raises(SetupError):
        check(saying(SELLS))
    assert sql(home, "select count(*) from versions") == [(1,)]
    sql(home, "drop trigger full")
    assert len(check()) == 1


def test_two_processes_that_see_one_change_tell_it_once(site, check, opened, encoder, home):
    store = opened().store

    def overtaken(name, copies):
        record = ChangeDetector(store, opened().run)(name, copies)
        check()
        return record

    site.pages["/privacy"] = saying(SELLS)
    Library(store, encoder, opened().run, overtaken).refresh(site.name)
    assert len(queued(home)) == 1


def test_an_upgrade_of_the_models_is_no_change_and_hides_none(check, home):
    outdate = "update analyses set models_version = 'earlier', analysis = 'not readable now'"
    sql(home, outdate)
    assert check() == []
    sql(home, outdate)
    assert SELLS in check(saying(SELLS))[0]


def test_new_models_analyse_a_watched_site_again_and_tell_nothing(check, home):
    stamps = "select distinct models_version from analyses"
    current = sql(home, stamps)
    sql(home, "update analyses set models_version = 'earlier', analysis = 'another verdict'")
    assert check() == [] and sql(home, stamps) == current
    # With a new date the two texts are compared, and the earlier verdicts must play no part.
    sql(home, "update analyses set models_version = 'earlier', analysis = 'another verdict'")
    assert check(saying(f"{DENIES} Updated 3 May 2026.")) == []


def test_a_site_that_flips_alerts_once(check):
    for day, statement in enumerate([SELLS, DENIES, SELLS, DENIES, SELLS]):
        assert len(check(saying(f"{statement}</p><p>Updated {day + 1} May 2026"))) == 1


def test_a_real_change_during_flips_is_told(check):
    check(saying(SELLS))
    check(saying(DENIES))
    assert "ninety days" in check(saying(SELLS).replace("thirty days", "ninety days"))[1]


def test_a_return_that_lasts_is_told(check):
    check(saying(SELLS))
    assert len(check(saying(DENIES))) == 1
    assert "now denies selling" in check()[1]
    assert len(check()) == 2


def test_watchers_whom_an_earlier_release_left_behind_are_told(check, home):
    check(saying(SELLS))
    sql(home, "delete from outbox")
    sql(home, "update watched set told = '[1]'")
    [alert] = check()
    assert "now says it sells" in alert


def test_a_part_that_stays_down_hides_no_change_in_the_rest(site, check):
    site.pages["/california"] = edition("California", DENIES)
    site.pages["/"] = front(link("/privacy", "Privacy policy"), NOTICE)
    check()
    site.pages["/california"] = Response(status=503)
    [alert] = check(saying(SELLS))
    assert SELLS in alert and "Removed" not in alert


@pytest.mark.parametrize(
    "page",
    [WALL, Response(b"", 403), Response(b"", 503), titled("Privacy policy", ""), DUTCH],
    ids=["wall", "forbidden", "outage", "emptied", "language"],
)
def test_a_page_that_is_not_the_policy_is_no_change(check, home, page):
    assert check(page) == []
    assert sql(home, "select failures from watched") == [(1,)]
    assert check(saying(DENIES)) == []


def test_repeated_failures_are_told_once_and_hide_no_change(check):
    assert [len(check(Response(b"", 403))) for _ in range(5)] == [0, 0, 1, 1, 1]
    notice, alert = check(saying(SELLS))
    assert "can't read" in notice and SELLS in alert


def test_a_switch_of_region_is_no_change_and_hides_none(check):
    assert check(edition("US", DENIES)) == []
    assert check(edition("Europe", "We never rent or sell your personal data.")) == []
    assert check(edition("US", DENIES)) == check(edition("Canada", SELLS)) == []
    [alert] = check(edition("US", SELLS))
    assert DENIES in alert and SELLS in alert
    check(edition("Canada", DENIES))
    assert "now denies selling" in check()[1] and "another region" in check()[1]


@pytest.mark.parametrize(("statement", "alerts"), [(DENIES, 0), (SELLS, 1)])
def test_a_policy_that_moves_is_told_if_its_verdict_changes(site, check, statement, alerts):
    site.pages |= {"/": front(link("/legal", "Privacy policy")), "/legal": saying(statement)}
    told = check(Response(b"", 404))
    assert len(told) == alerts
    assert all("now says it sells" in x and SELLS in x and f"{site.url}/legal" in x for x in told)


def test_a_new_supplement_that_admits_a_sale_is_told(site, check):
    site.pages["/california"] = edition("California", SELLS)
    site.pages["/"] = front(link("/privacy", "Privacy policy"), NOTICE)
    [alert] = check()
    assert "now says it sells" in alert and SELLS in alert


def test_a_new_denial_never_leads_while_a_supplement_admits_a_sale(site, check):
    site.pages["/california"] = edition("California", SELLS)
    site.pages["/"] = front(link("/privacy", "Privacy policy"), NOTICE)
    check(saying(SELLS))
    check(saying(DENIES))
    alert = check()[-1]
    assert DENIES in alert and "changed what its privacy policy says" in alert.partition("\n")[0]
    assert "denies selling" not in alert


def test_a_recording_followed_by_a_fetched_page_is_no_change(website, opened, home):
    site, store = website({"/": HOME, "/privacy": saying(SELLS)}), opened().store
    recording = Page(f"{site.url}/privacy", markdown(DENIES).encode(), Format.MARKDOWN)
    with store.editing(site.name) as editor:
        editor.set_current(
            [editor.save_recording(recording, UNMARKED, dated=True, technical=False, screened=True)]
        )
    watch(store, site.name)
    assert check_site(opened(), site.name) is None
    assert queued(home) == []
