"""Whatever a site shows from fetch to fetch, its answers and its watchers' last alert are true."""

from itertools import count
from typing import NamedTuple

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from bot.alerts.schedule import check_site
from bot.settings import load_settings
from bot.startup import open_library
from knowledge.api.verdicts import Risk, judge_selling
from tests.fakes.storing import DENIES, SELLS
from tests.fakes.watching import queued, saying, watch
from tests.fakes.website import HOME, Response

TRAINS = "We use your messages and photos to train our artificial intelligence models."
HEADLINES = {SELLS: "now says it sells", DENIES: "now denies selling", "": "now doesn't say"}
DAYS = count()


class Text(NamedTuple):
    selling: str
    trains: bool = False


class Fetch(NamedTuple):
    """With no `text`, the site is down."""

    text: Text | None
    path: str = "/privacy"


TEXTS = st.builds(Text, st.sampled_from(list(HEADLINES)), st.booleans())
FETCHES = st.builds(Fetch, st.one_of(TEXTS, TEXTS, st.none()), st.sampled_from(["/privacy", "/p"]))
# Most sequences should hold some fetch twice in a row.
SEQUENCES = st.lists(st.tuples(FETCHES, st.integers(1, 2)), min_size=3, max_size=6)


def pages(fetch):
    if not fetch.text:
        return {"*": Response(status=503)}
    training = f"<h2>Artificial intelligence</h2><p>{TRAINS}</p>" if fetch.text.trains else ""
    date = f"<p>Updated {next(DAYS) % 28 + 1} May 2026</p>"
    page = saying(fetch.text.selling).replace("</h1>", f"</h1>{date}{training}")
    return {"/": HOME.replace("/privacy", fetch.path), fetch.path: page}


def text_of(policy):
    sentences = {passage.sentence.text for passage in policy.passages}
    return Text(next((x for x in HEADLINES if x in sentences), ""), TRAINS in sentences)


@settings(max_examples=5, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(first=TEXTS, sequence=SEQUENCES)
@example(Text(SELLS), [(Fetch(Text(DENIES)), 2), (Fetch(Text(SELLS)), 1)])
@example(Text(SELLS), [(Fetch(Text("")), 1), (Fetch(None), 1), (Fetch(Text(SELLS)), 1)])
@example(Text(DENIES, trains=True), [(Fetch(Text(SELLS), "/p"), 2)])
def test_any_sequence_of_fetches(encoder, website, home, first, sequence):
    def library():  # a new one each time, so that no host's pace carries over
        return open_library(load_settings(), encoder)

    site = website(pages(Fetch(first)))
    chat = f"telegram:{site.name.rpartition(':')[2]}"
    library().load_site(site.name)
    watch(library().store, site.name, chat)
    stored, unconfirmed, told = first, [], 0
    for fetch in (fetch for fetch, times in sequence for _ in range(times)):
        site.pages = pages(fetch)
        check_site(library(), site.name)
        policy = library().load_site(site.name, offline=True)
        before, stored = stored, text_of(policy)
        alerts = [alert for alert in queued(home, chat) if "stops these alerts" in alert]

        # Each change of the policy is told once, and nothing else is.
        assert len(alerts) - told == (stored != before)
        told = len(alerts)
        if stored.selling != before.selling:
            assert HEADLINES[stored.selling] in alerts[-1]
        if not fetch.text:
            assert stored == before
            continue

        # A text that was seen before is the policy. At first sight, only bad news can be.
        if fetch.text in unconfirmed:
            assert stored == fetch.text
        elif stored != before:
            assert stored == fetch.text and stored.trains >= before.trains
            assert stored.selling in (before.selling, SELLS)
        unconfirmed = [] if stored == fetch.text else [*unconfirmed, fetch.text]

        # The bot will look again by itself, and meanwhile a worse text is never green.
        assert bool(library().store.candidates.of(site.name)) == bool(unconfirmed)
        green = judge_selling(policy).risk is Risk.LOW
        assert not green or fetch.text.selling == DENIES
        assert green or unconfirmed or stored.selling != DENIES
