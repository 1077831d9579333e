"""A person's region: setting it, and what it changes for them and for nobody else."""

import pytest

from bot.alerts.schedule import check_site
from bot.messages import Alerting, Message
from bot.settings import load_settings
from bot.startup import open_assistant
from knowledge.editions import Asker
from knowledge.errors import SetupError
from knowledge.regions import Region, parse_region
from nlu.residence import split_residence
from tests.fakes.storing import DENIES, SELLS, age, sql
from tests.fakes.watching import queued, saying
from tests.fakes.website import HOME, link, redirect, titled

COUNTRIES = link("/eu/privacy", "European Union") + link("/us/privacy", "United States")
GERMAN = """
<h2>Welche Daten wir erheben</h2>
<p>Wir erheben Ihren Namen und Ihre E-Mail-Adresse, wenn Sie ein Konto anlegen. Unsere Server
speichern Ihre IP-Adresse. Wir verwenden Cookies, damit Sie angemeldet bleiben.</p>
<h2>Zwecke der Verarbeitung</h2>
<p>Wir verarbeiten Ihre personenbezogenen Daten, um Ihre Bestellungen zu liefern. Rechtsgrundlage
ist Art. 6 Abs. 1 lit. b DSGVO. Wir geben Ihre Daten nicht an Dritte weiter.</p>
<h2>Ihre Rechte</h2>
<p>Sie haben das Recht auf Auskunft, Berichtigung und Löschung Ihrer personenbezogenen Daten. Wir
löschen Ihre Daten dreißig Tage nach dem Ende des Vertrags. Sie können sich bei einer
Aufsichtsbehörde für den Datenschutz beschweren.</p>
"""


@pytest.fixture
def say(assistant):
    def send(text, person="telegram:1", chat="telegram:7"):
        return assistant.answer(Message(text, chat, person, alerting=Alerting(lambda: True)))

    return send


@pytest.fixture
def shop(website):
    editions = {"/eu/privacy": saying(DENIES), "/us/privacy": saying(SELLS)}
    return website({"/": HOME, "/privacy": titled("Privacy policy", COUNTRIES), **editions})


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        *[(x, "DE") for x in ("de", "GERMANY", "Deutschland", "🇩🇪", " Allemagne ")],
        *[(x, "US-CA") for x in ("US-CA", "us_ca", "california", "California, USA")],
        *[("U.K.", "GB"), ("the Netherlands", "NL"), ("TX", "US-TX"), ("CA", "CA"), ("EEA", "EU")],
        *[("Georgia", None), ("Narnia", None), ("", None)],
    ],
)
def test_a_region_is_known_as_people_type_it(typed, code):
    assert parse_region(typed) == (Region(code) if code else None)


@pytest.mark.parametrize(
    ("text", "rest", "code", "lasting"),
    [
        ("hi, I live in the UK.", "", "GB", True),
        ("I live in Germany, does x sell data?", "does x sell data?", "DE", True),
        ("does x sell data? I live in Austin, Texas", "does x sell data?", "US-TX", True),
        ("as a California resident, can I opt out?", "can I opt out?", "US-CA", True),
        ("if I live in Texas, can I opt out?", None, "US-TX", False),
        ("I'm in Sweden. does x sell data?", None, "SE", False),
        ("does it know I live in France?", None, "FR", False),
        ("I don't live in France", None, None, None),
        ("my son lives in France, does x sell data?", None, None, None),
        ("I live in my car, does x track me?", None, None, None),
        ("can x see where i live in the city", None, None, None),
        ("does x send data to Germany?", None, None, None),
    ],
)
def test_only_a_persons_own_word_gives_a_region(text, rest, code, lasting):
    words, said = split_residence(text)
    assert words == (text if rest is None else rest)
    assert (said and (said.region.code, said.lasting)) == (code and (code, lasting))


def test_each_asker_gets_their_own_edition(shop, say, library):
    question = f"does {shop.name} sell my data?"
    american = say(question, "telegram:2")
    assert (american.sell, american.source.region) == ("sells", "US")
    assert "Edition: United States." in american.text and "⚠️" not in american.text
    assert "/eu/privacy" not in shop.requests
    german = say(f"I live in Germany. {question}")
    assert (german.sell, german.site, german.source.region) == (
        "does_not_sell",
        shop.name,
        "Europe",
    )
    assert "Your region is now: Germany" in german.text and "⚠️" not in german.text
    assert say(question, chat="telegram:8").sell == "does_not_sell"
    assert say(question, "telegram:2").text == american.text
    assert library.store.sites() == {shop.name}


def test_with_no_edition_for_the_region_a_warning_stands_at_the_top(shop, say):
    say("/region Brazil")
    for text in (f"does {shop.name} sell my data?", f"/report {shop.name}"):
        warning = say(text).parts[1].text
        assert warning.startswith("⚠️") and "United States" in warning and "Brazil" in warning


@pytest.mark.parametrize("page", [redirect("/us/privacy"), "<p>Not found</p>"])
def test_an_edition_that_cant_be_had_is_never_claimed(shop, say, page):
    shop.pages["/eu/privacy"] = page
    say("/region DE")
    reply = say(f"does {shop.name} sell my data?")
    assert reply.source.region == "US" and "I could read none for yours" in reply.parts[1].text
    asked = len(shop.requests)
    assert say(f"does {shop.name} sell my data?").text == reply.text
    assert len(shop.requests) == asked


def test_editions_have_their_own_histories_and_watchers_hear_only_one(shop, say, library, home):
    say("/region DE")
    assert "follow its edition for another region" in say(f"/watch {shop.name}").text
    say(f"does {shop.name} sell my data?")
    assert check_site(library, shop.name) is None
    shop.pages["/eu/privacy"] = saying("We may sell your location to insurers.")
    age(home, 8)
    say(f"/changes {shop.name}")
    library.refresh(f"{shop.name}#/EU")  # a second fetch confirms the change
    assert "insurers" in say(f"/changes {shop.name}").text
    assert "insurers" not in say(f"/changes {shop.name}", "telegram:2").text
    assert queued(home) == []


def test_a_site_that_keeps_serving_us_another_edition_keeps_both(website, say, library, home):
    site = website({"/": link("/uk/privacy", "Privacy"), "/uk/privacy": saying(DENIES)})
    say(f"/watch {site.name}")
    site.pages |= {"/": link("/us/privacy", "Privacy"), "/us/privacy": saying(SELLS)}
    assert [check_site(library, site.name) for _ in range(2)] == [None, None]
    assert queued(home) == []
    assert say(f"does {site.name} sell my data?").sell == "sells"
    assert say(f"I live in Wales. does {site.name} sell my data?").sell == "does_not_sell"


def test_an_edition_that_the_site_withdraws_stops_answering(shop, say, library, home):
    say(f"I live in Spain. does {shop.name} sell my data?")
    shop.pages = {"/": HOME, "/privacy": saying("We sell your location data to insurers.")}
    age(home, 8)
    library.warm(shop.name, force=True)
    for region in ("ES", "US"):
        say(f"/region {region}")
        assert "insurers" in say(f"does {shop.name} sell my data?").text


def test_a_translation_is_picked_by_language_and_sets_no_region(website, library):
    german = titled("Datenschutzerklärung", GERMAN)
    offer = '<link rel="alternate" hreflang="de" href="/de">'
    site = website({"/": HOME, "/privacy": offer + saying(SELLS), "/de": german})
    for language in ("en", "de"):
        policy = library.load_edition(site.name, Asker(None, language), offline=False)
        assert (policy.main.edition.language, policy.regions) == (language, ())


def test_the_regions_passages_come_first(store, say):
    store(
        "<h2>California residents</h2><p>We may sell your browsing history to data brokers.</p>"
        "<h2>Texas residents</h2><p>We may sell your location data to data brokers.</p>"
    )
    for region, words in {"California": "browsing", "Texas": "location"}.items():
        say(f"/region {region}")
        assert words in say("does shop.example sell my data?").quotes[0].text


def test_an_unknown_region_lists_near_matches_and_changes_nothing(say):
    say("/region IE")
    assert "/region DE (Germany)" in say("/region Germny").text
    assert "/region GE (Georgia) or /region US-GA" in say("I live in Georgia").text
    assert "/region US-CA" in say("/region qqq").text
    assert "Ireland" in say("/region").text
    assert "/region US-CA (California)" in say("/region CA").text


def test_it_is_shown_and_erased(say, home):
    for erasure in ("/forget", "/region off"):
        say("/region DE")
        assert "Germany" in say("/privacy").text
        assert "Germany" not in say("/privacy", "telegram:2").text
        say(erasure)
        assert sql(home, "select * from profiles") == []


def test_only_the_chat_platforms_keep_it_on_disk(ask, assistant, home):
    ask("/region DE")
    assert "Germany" in ask("/region").text
    assistant.answer(Message("/ask I live in France", person="telegram:1", preview=True))
    assert sql(home, "select * from profiles") == []


def test_the_operators_region_is_the_default(shop, library, monkeypatch):
    monkeypatch.setenv("FINEPRINT_REGION", "ireland")
    assistant = open_assistant(load_settings(), library)
    question = f"does {shop.name} sell my data?"
    assert assistant.answer(Message(question)).sell == "does_not_sell"
    assert assistant.answer(Message(f"I live in Ohio, {question}")).sell == "sells"
    monkeypatch.setenv("FINEPRINT_REGION", "Irelnd")
    with pytest.raises(SetupError) as raised:
        load_settings()
    assert "IE (Ireland)" in raised.value.cause.values["near"]
