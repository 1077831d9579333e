from tests.fakes.storing import DENIES, SELLS
from tests.fakes.watching import queued, saying, watch
from tests.fakes.website import HOME


def test_with_no_watch_it_says_how_to_add_one(fineprint):
    run = fineprint("check")
    assert run.code == 0 and "/watch" in run.out


def test_it_queues_an_alert_past_a_site_that_fails(fineprint, library, website, home):
    site, down = website({"/": HOME, "/privacy": saying(DENIES)}), website({})
    library.load_site(site.name)
    watch(library.store, site.name)
    watch(library.store, down.name)
    site.pages["/privacy"] = saying(SELLS)
    run = fineprint("check")
    assert run.code == 0 and "1 changed, 0 with nothing to tell, 1 failed" in run.out
    assert f"Couldn't read {down.name}" in run.out
    [alert] = queued(home)
    assert SELLS in alert
