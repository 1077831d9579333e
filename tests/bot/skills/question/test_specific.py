"""The reader is made up here: these tests are of what becomes of its answer."""

import pytest

from bot.settings import load_settings
from bot.startup import open_assistant
from knowledge.taxonomy.practice import shipped_practices
from knowledge.verdicts.judge import Judge
from knowledge.verdicts.reader import Reading
from tests.fakes.storing import DENIES, SELLS
from tests.fakes.verdicts import MadeUpReader

GPS = "We collect your precise GPS location, even while the app is closed."
CALLS = "are voice calls on shop.example end-to-end encrypted?"


@pytest.fixture
def reader():
    return MadeUpReader()


@pytest.fixture
def assistant(library, reader):
    judge = Judge(shipped_practices(), library.encoder, reader)
    return open_assistant(load_settings(), library, offline=True, judge=judge)


def test_a_general_question_keeps_its_stored_answer(store, ask, reader):
    store(f"<p>{GPS}</p>")
    reply = ask("does shop.example track my location?")
    assert (reply.answer, reply.risk, reader.asked) == ("yes", "high", [])
    assert reply.text.startswith("🔴 Yes. shop.example says it can collect your precise")


@pytest.mark.parametrize(
    "question",
    [
        "shop.example doesn't sell my data, right?",
        "is my data safe from being sold by shop.example?",
    ],
)
def test_a_question_that_is_turned_round_gets_no_bare_yes_or_no(store, ask, question):
    store(f"<p>{SELLS}</p>")
    assert "Yes." not in ask(question).parts[0].text


def test_a_specific_question_is_not_answered_by_its_practice(store, ask, reader):
    store("<p>All of our databases are encrypted at rest.</p>")
    reader.says("not_stated", "encrypted at rest")
    reply = ask(CALLS)
    assert (reply.answer, reply.risk) == ("not_stated", None)
    assert reply.text.startswith("⚪ shop.example doesn't say") and "closest passage" in reply.text
    assert reader.asked == ["are voice calls on this site end-to-end encrypted?"]


def test_doubt_is_said_and_has_no_answer_or_colour(store, ask, reader):
    store("<p>All of our databases are encrypted at rest.</p>")
    reader.says(None, "encrypted at rest", sure=False)
    reply = ask(CALLS)
    assert (reply.answer, reply.risk) == (None, None)
    assert reply.text.startswith("⚪ I'm not sure.") and "encrypted at rest" in reply.text


def test_an_answer_under_a_practice_takes_its_risk(store, ask, reader):
    store(f"<p>{GPS}</p>")
    reader.says("yes", "GPS")
    reply = ask("does shop.example track my location when the app is closed?")
    assert (reply.answer, reply.risk, reply.quotes[0].text) == ("yes", "high", GPS)
    reader.says("no", "GPS")
    reply = ask("does shop.example stop tracking my location when the app is closed?")
    assert (reply.answer, reply.risk) == ("no", None)


def test_an_answer_under_no_practice_has_no_risk(store, ask, reader):
    store("<p>Other visitors can see your reviews, with your first name beside them.</p>")
    reader.says("yes", "reviews")
    reply = ask("can other people see my reviews on shop.example?")
    assert (reply.intent, reply.answer, reply.risk) == ("other", "yes", None)
    assert reply.text.startswith("⚪ Yes.")


def test_a_general_denial_clears_nothing_beside_an_admission(store, ask, reader):
    store(f"<p>{DENIES}</p><p>{SELLS}</p>")
    reader.says("no", "do not sell")
    reply = ask("does shop.example sell my location?")
    assert (reply.answer, reply.risk, reply.sell) == (None, None, "sells")
    assert DENIES in reply.text and SELLS in reply.text


def test_a_narrow_denial_comes_with_the_wider_admission(store, ask, reader):
    promise = "We never sell the personal information of children under 16."
    store(f"<p>{promise}</p><p>{SELLS}</p>")
    reader.says("no", "children under 16")
    reply = ask("does shop.example sell kids' data?")
    assert (reply.answer, reply.risk) == ("no", None)
    assert reply.text.index(promise) < reply.text.index("wider question") < reply.text.index(SELLS)


def test_a_child_is_not_welcomed_to_an_app_for_adults(store, ask):
    store("<p>You must be at least 18 years old to use the app.</p>")
    reply = ask("can my 12 year old use shop.example?")
    assert (reply.answer, reply.risk) == ("no", "high") and "under 18" in reply.parts[0].text
    assert "someone that young" in ask("why?").text


@pytest.mark.parametrize(
    "question",
    [
        "is my 12 year old too young for shop.example?",
        "school sent shop.example home for my 12 year old, is it ok",
    ],
)
def test_an_age_is_answered_in_words_that_fit_any_way_of_asking(store, ask, question):
    store("<p>You must be at least 18 years old to use the app.</p>")
    assert ask(question).text.startswith("🔴 12 is too young.")


def test_with_no_age_named_it_points_to_the_terms(store, ask):
    store()
    reply = ask("is shop.example ok for my 9 year old?")
    assert (reply.answer, reply.risk) == ("not_stated", None) and "terms of service" in reply.text


def test_an_open_question_ends_with_whom_to_ask(store, ask):
    store("<p>If you have questions about this policy, email us at privacy@shop.example.</p>")
    assert "ask them: privacy@shop.example" in ask("does shop.example collect my blood type?").text


def test_a_how_to_has_its_link_and_no_risk(store, ask):
    store(
        '<p>You can delete your account at any time on <a href="/close">the closure page</a>.</p>'
    )
    reply = ask("how do I delete my shop.example account?")
    assert reply.risk is None and reply.parts[1].url == "https://shop.example/close"


def test_a_reply_fits_one_screen_and_the_rest_is_behind_more(store, ask, library, reader):
    long = "and for many other purposes that we describe at great length in this sentence " * 7
    other = "or whenever a colleague in a different team has asked them to take a look " * 7
    store(f"<p>We keep logs, {long}today.</p><p>Staff read logs, {other}too.</p>")
    policy = library.cached_site("shop.example", offline=True)
    found = [passage for passage in policy.passages if "logs" in passage.sentence.text]
    reader.read = lambda *_: Reading(None, True, found, supporting=2, related=True)
    reply = ask("what does shop.example do with its server logs?")
    assert len(reply.text) <= 1200 and reply.text.count("Source:") == 1
    assert ask("more").quotes[0] == reply.quotes[1] and reply.quotes[1].text not in reply.text


def test_a_known_service_is_called_by_its_name_and_a_look_alike_is_not(store, ask):
    store(site="spotify.com")
    store(site="spotify.example")
    known = ask("does spotify.com use cookies?")
    assert "Spotify " in known.parts[0].text and "spotify.com's" in known.parts[-1].text
    assert "Spotify" not in ask("does spotify.example use cookies?").text


def test_a_site_for_children_turns_no_child_away(store, ask):
    store(
        "<p>Our games and puzzles are designed for children of all ages.</p>"
        "<p>We do not knowingly collect personal information from children under 13.</p>"
    )
    reply = ask("can my 7 year old use shop.example?")
    assert (reply.answer, reply.risk) == (None, None) and "serves children" in reply.text


def test_the_policy_gives_its_own_date(store, ask):
    store("<p>Last updated: 9 May 2026</p>")
    assert "dates its policy 9 May 2026" in ask("when was shop.example's policy last updated?").text


@pytest.mark.parametrize(
    ("words", "question"),
    [
        (
            "<p>We never use targeted or behavioural advertising.</p><p>We use it for:</p>"
            "<ul><li>Showing ads that are not targeted at you, but chosen by page.</li></ul>",
            "does shop.example use my data for targeted ads?",
        ),
        (
            "<p>We do not ask for or collect details such as your name, age, passport number,"
            " health, payment details or precise geolocation data.</p>",
            "does shop.example track my location?",
        ),
    ],
)
def test_a_denial_is_no_admission_in_passing(store, ask, words, question):
    store(words)
    assert ask(question).answer != "yes"


def test_a_right_comes_with_the_form_that_serves_all_rights(store, ask):
    store(
        "<p>You have the right to have your personal data erased.</p><h2>Asking</h2>"
        '<p>To exercise any of these rights, fill in <a href="/ask-us">our web form</a>.</p>'
    )
    reply = ask("can I delete my data at shop.example?")
    assert "fill in our web form" in reply.text and "https://shop.example/ask-us" in reply.text


@pytest.mark.parametrize(
    "question",
    [
        "does shop.example track my GPS all day or only in the app?",
        "not even when the app is closed, does shop.example read my GPS?",
    ],
)
def test_a_yes_that_could_mean_either_thing_is_left_to_the_quote(store, ask, reader, question):
    store(f"<p>{GPS}</p>")
    reader.says("yes", "GPS")
    reply = ask(question)
    assert (reply.answer, reply.risk) == (None, None)
    assert GPS in reply.text and "Yes." not in reply.text


def test_a_question_that_leans_on_the_last_is_read_with_it(store, ask, reader):
    store(f"<p>{GPS}</p>")
    reader.says("yes", "GPS")
    ask("does shop.example track my location when the app is closed?")
    assert ask("do advertisers get it?").answer is None
    assert reader.asked[-1].endswith("when the app is closed? do advertisers get it?")


def test_a_name_that_starts_like_a_face_is_no_biometric(store, ask):
    store("<p>We may collect information from your Facebook account.</p>")
    assert ask("does shop.example collect biometrics?").answer == "not_stated"


def test_a_general_answer_has_no_yes_or_no_that_could_mislead(store, ask):
    store("<p>The shop is not intended for children under 13.</p>")
    assert "No." not in ask("is there an age limit on shop.example").parts[0].text
    assert "Yes." not in ask("does shop.example commit to notifying users of a breach?").text


def test_a_further_thing_is_put_to_the_reader(store, ask, reader):
    store(f"<p>{GPS}</p>")
    reader.says("yes", "GPS")
    ask("does shop.example track my location?")
    assert ask("What about keystrokes?").site == "shop.example"
    assert reader.asked == ["What about keystrokes?"]


def test_a_wider_answer_that_adds_nothing_leaves_both_closest_passages(store, ask, library, reader):
    other = "Photos that you post may show a place too."
    store(f"<p>{GPS}</p><p>{other}</p>")
    policy = library.cached_site("shop.example", offline=True)
    found = [passage for passage in policy.passages if passage.sentence.text in (GPS, other)]
    reader.read = lambda *_: Reading(None, False, found, related=True)
    reply = ask("does shop.example track my location when the app is closed?")
    assert GPS in reply.text and other in reply.text


def test_a_claim_of_safeguards_is_no_yes_to_being_secure(store, ask):
    store("<p>We use technical and organisational measures to protect your personal data.</p>")
    reply = ask("is shop.example secure?")
    assert (reply.intent, reply.answer) == ("security", "yes") and "Yes." not in reply.text


@pytest.mark.parametrize(("recipient", "offered"), [("couriers", False), ("advertisers", True)])
def test_an_opt_out_follows_the_quote_if_it_can_stop_the_recipient(
    store, ask, reader, recipient, offered
):
    store(
        f"<p>We share your address with {recipient}.</p><p>To opt out of the sharing of your data "
        'with third parties, visit <a href="https://shop.example/choices">Your Choices</a>.</p>'
    )
    reader.says("yes", recipient)
    reply = ask(f"does shop.example share my home address with {recipient}?")
    assert reader.asked and recipient in reply.parts[1].text
    assert ("Opt out:" in reply.text) == offered
