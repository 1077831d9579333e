"""Messages in German, French, Spanish and Italian, and telling them from English."""

import pytest

from knowledge.taxonomy.practice import shipped_practices
from nlu.languages.phrases import MESSAGE_LANGUAGES, patterns
from nlu.questions import QuestionParser
from nlu.sites.directory import Directory
from nlu.sites.mentions import SiteFinder
from nlu.understanding import Interpreter

STORED = frozenset({"kettle.example", "daten.example"})
COMMANDS = {name: name for name in ("watch", "unwatch", "letter", "survey")}


def interpreter_with(encoder):
    sites = SiteFinder(Directory.load(None), lambda: STORED)
    return Interpreter(QuestionParser(encoder, shipped_practices()), sites, COMMANDS, ["watch"])


@pytest.fixture(scope="module")
def understand(encoder):
    return interpreter_with(encoder).understand


@pytest.mark.parametrize("language", MESSAGE_LANGUAGES[2:])
def test_each_language_has_the_same_patterns(language):
    groups = "commands replies options other names forms affirming plain practices ages clauses"
    for group in f"{groups} follow_ups residence survey letters recipients purposes".split():
        assert patterns(group, language).keys() == patterns(group, MESSAGE_LANGUAGES[1]).keys()
    assert patterns("plain", language).keys() == {"any", *patterns("affirming", language)}
    assert patterns("practices", language).keys() <= shipped_practices().keys()


@pytest.mark.parametrize(
    ("text", "language", "topic", "sites"),
    [
        ("Verkauft Spotify eigentlich meine Daten?", "de", "sell", ["spotify.com"]),
        ("was weiss instagramm ueber mich", "de", "collect", ["instagram.com"]),
        ("Verschlüsselt Signal meine Daten?", "de", "encryption", ["signal.org"]),
        ("gab es bei kettle änderungen?", "de", "changes", ["kettle.example"]),
        ("wie lösche ich mein Netflix-Konto", "de", "deletion", ["netflix.com"]),
        ("combien de temps shop.example garde mes donnees", "fr", "retention", ["shop.example"]),
        ("résume la politique d'Instagram", "fr", "report", ["instagram.com"]),
        ("tout le monde dit que tiktok vend nos données", "fr", "sell", ["tiktok.com"]),
        ("ils respectent le signal do not track ?", "fr", "do_not_track", []),
        ("¿Zoom entrena su IA con mis datos?", "es", "ai_training", ["zoom.us"]),
        ("compara telegram y signal", "es", "compare", ["telegram.org", "signal.org"]),
        ("scrivi a spotify di cancellare i miei dati", "it", "letter_delete", ["spotify.com"]),
        ("come cancello i dati da bottega.it grazie", "it", "deletion", ["bottega.it"]),
        ("spotify vende mis datos.es verdad?", "es", "sell", ["spotify.com"]),
        ("avvisami se reddit cambia la policy", "it", "watch", ["reddit.com"]),
    ],
)
def test_a_general_question_reaches_its_topic(understand, text, language, topic, sites):
    request = understand(text)
    [question] = request.questions
    assert (request.language, question.topic, question.specific) == (language, topic, False)
    assert [mention.site for mention in request.subjects] == sites


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Verkauft Spotify meine Playlists?", "Verkauft diese Seite meine Playlists?"),
        ("zoom enregistre mes réunions ?", "ce site enregistre mes réunions ?"),
        ("¿tiktok comparte mis datos con Google?", "¿este sitio comparte mis datos con Google?"),
    ],
)
def test_a_specific_question_keeps_its_words_and_language(understand, text, read):
    request = understand(text)
    [question] = request.questions
    assert (question.specific, question.text, question.language) == (True, read, request.language)
    assert len(request.subjects) == 1


@pytest.mark.parametrize(
    "text",
    [
        "verkauft Blorptastic meine Daten?",
        "Blorptastic vend mes données ?",
        "¿Vende Mango mis datos?",
        "wie lösche ich mein konto bei lernfuchs",
        "résume la politique de monpanier",
    ],
)
def test_an_unknown_name_is_a_mention_with_no_site(understand, text):
    assert [mention.site for mention in understand(text).subjects] == [None]


@pytest.mark.parametrize(
    "text",
    [
        "was passiert mit Standortverläufen?",
        "ils utilisent mes données pour me démarcher ?",
        "¿usan mis datos para investigaciones?",
        "conservano i dati di registrazione?",
    ],
)
def test_an_unlisted_word_of_the_language_is_no_name(understand, text):
    assert understand(text).mentions == []


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("verkauft spotify meine daten?", "yes_no"),
        ("est-ce que spotify vend mes données ?", "yes_no"),
        ("¿spotify vende mis datos?", "yes_no"),
        ("spotify vende i miei dati?", "yes_no"),
        ("verkauft spotify keine daten?", ""),
        ("verzichtet spotify auf den verkauf meiner daten?", ""),
        ("bleiben meine daten bei spotify unverkauft?", ""),
        ("spotify vend pas mes données ?", ""),
        ("spotify s'interdit de vendre mes données ?", ""),
        ("¿spotify no vende mis datos?", ""),
        ("¿puedo estar tranquilo con spotify y la venta de datos?", ""),
        ("spotify non vende i miei dati, vero?", ""),
        ("spotify ha smesso di vendere i miei dati?", ""),
        ("lässt spotify meinen standort in ruhe?", ""),
        ("spotify efface ma position ?", ""),
        ("¿spotify oculta mi ubicación?", ""),
        ("spotify mi risparmia la pubblicità?", ""),
        ("spotify envoie mes données aux états unis ?", ""),
        ("zeigt spotify werbung?", ""),
        ("spotify sa dove sono?", ""),
        ("wie lösch ich meinen spotify account", "how_to"),
        ("comment supprimer mon compte spotify", "how_to"),
    ],
)
def test_only_a_plain_question_takes_a_yes_or_no(understand, text, form):
    assert understand(text).questions[0].form == form


@pytest.mark.parametrize(
    ("text", "age"),
    [
        ("darf meine zwölfjährige Tochter tiktok nutzen?", 12),
        ("mon fils a treize ans, il peut utiliser tiktok ?", 13),
        ("mi hija tiene 9 años, ¿puede usar tiktok?", 9),
        ("tiktok raccoglie dati dei minori di 13 anni?", None),
    ],
)
def test_an_age_is_found(understand, text, age):
    [question] = understand(text).questions
    assert (question.intent, question.age) == ("children", age)


def test_follow_ups_refer_to_the_last_question(understand):
    last = understand("nutzt spotify meine daten für werbung?")
    assert understand("warum denn?", last=last, usual="de").explain
    [question] = understand("kann ich das abschalten?", last=last, usual="de").questions
    assert (question.intent, question.purposes) == ("opt_out", ("ads",))
    assert not understand("und bei netflix?", last=last, usual="de").asks
    assert [understand(x, usual="de").choice for x in ("ja", "yes", "nein")] == [0, 0, "none"]


def test_a_follow_up_gets_no_yes_or_no_that_was_meant_for_other_words(understand):
    last = understand("spotify me géolocalise ?")
    [question] = understand("comment l'empêcher ?", last=last, usual="fr").questions
    assert (question.intent, question.form) == ("opt_out", "ambiguous")
    last = understand("combien de temps spotify garde mes données ?")
    assert not understand("on peut refuser ?", last=last, usual="fr").questions[0].specific
    last = understand("Kann mein Chef meine Termine sehen?")
    assert understand("even after I leave?", last=last).questions[0].language == "de"


def test_a_question_about_the_bot_is_not_put_to_the_site(understand):
    assert understand("was speicherst du über mich?").intent == "privacy"


def test_two_questions_are_both_kept(understand):
    request = understand("¿spotify vende mis datos? ¿y cuánto tiempo los guarda?")
    assert [question.intent for question in request.questions] == ["sell", "retention"]


@pytest.mark.parametrize(
    ("text", "code"),
    [("Ich wohne in Österreich", "AT"), ("j'habite en Belgique", "BE"), ("vivo en España", "ES")],
)
def test_a_residence_is_found(understand, text, code):
    request = understand(text)
    assert (request.intent, request.residence.region.code) == ("region", code)


def test_commands_and_surveys_take_the_languages_words(understand):
    watch = understand("/watch spotify wöchentlich")
    assert (watch.options, len(watch.subjects), watch.language) == ({"weekly"}, 1, None)
    assert understand("/unwatch tout", usual="fr").intent == "unwatch_all"
    assert understand("/letter borrar spotify", usual="es").intent == "letter_delete"
    survey = understand("quali siti non vendono i miei dati?")
    assert (survey.intent, survey.about, survey.options) == ("survey", "sell", {"negated"})


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("czy shop sprzedaje moje dane", "pl"),
        ("o spotify vende os meus dados?", "pt"),
        ("продаёт ли shop мои данные?", "ru"),
        ("shop.example会出售我的数据吗", "zh"),
    ],
)
def test_another_language_is_named(understand, text, language):
    request = understand(text)
    assert (request.intent, request.language) == ("not_understood", language)


class EnglishOnly:
    def __init__(self, encoder):
        self.encode = encoder.encode

    def for_language(self, language):
        pytest.fail(f"the encoder for {language} was asked for")


def test_rough_english_and_foreign_names_need_no_second_encoder(encoder):
    understand = interpreter_with(EnglishOnly(encoder)).understand
    for text in [
        *("", "👍", "¯\\_(ツ)_/¯", "le monde", "пример.рф", "ok", "/watch kinder ferrero"),
        *("el pais sell data?", "is sell my datas pls", "yo dey b sellin ma info fr"),
        *("does вконтакте sell my data", "hola, does la redoute track me?"),
        *("where can i learn ai", "what about eu law", "is spotify sus"),
        *("is la gazzetta dello sport safe", "does Süddeutsche Zeitung sell data"),
    ]:
        assert understand(text).as_json()["language"] == "en", text
