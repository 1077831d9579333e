"""How-to answers and a parent's view."""

import pytest

from bot.messages import Message

CONTACT = "<h2>Contact</h2><p>For questions about this policy, email desk@shop.example.</p>"
LEAVING = """<h2>Your rights</h2><p>You can ask us to delete your personal data.</p>
    <p>To close your account, open <a href="/bye">Leave the shop</a>.</p>
    <p>We respond to every request within 20 days.</p>
    <p>After you close your account, we keep your receipts for the tax office.</p>
    <p>You have the right to object to our processing of your personal data.</p>"""
FOR_CHILDREN = """<h2>Children</h2><p>You must be at least 10 years old to use the shop.</p>
    <p>We never show personalised ads to users under 16.</p>
    <p>Children can chat only with approved friends.</p>
    <p>Parents can limit spending with our parental controls.</p>
    <p>A parent can have a child's data deleted by emailing family@shop.example.</p>
    <h2>Maps</h2><p>We collect your precise location from your phone's GPS.</p>"""


def test_deleting_gives_the_steps_in_order_on_one_screen(store, ask):
    store(LEAVING + CONTACT)
    reply = ask("how do I delete my shop.example account?")
    steps = ["“Leave the shop”: https://shop.example/bye", "desk@shop", "20 days", "receipts"]
    places = [reply.text.index(words) for words in steps]
    assert places == sorted(places) and len(reply.text) <= 1200
    assert (reply.answer, reply.risk) == ("yes", None)


def test_whether_one_can_delete_keeps_its_risk_and_gains_the_route(store, ask):
    store(LEAVING + CONTACT)
    reply = ask("can I delete my data at shop.example?")
    assert reply.risk and "https://shop.example/bye" in reply.text


def test_a_right_with_no_route_says_so(store, ask):
    store("<p>You have the right to have your personal data erased.</p>")
    reply = ask("how do I delete my data at shop.example?")
    assert "I found no link, address or setting" in reply.text and "erased" in reply.text


def test_objecting_gives_the_right_and_whom_to_write_to(store, ask):
    store(LEAVING + CONTACT)
    reply = ask("how do I object to shop.example processing my data?")
    assert "Write to desk@shop.example" in reply.text and "right to object" in reply.text


def test_silence_names_the_privacy_contact_and_not_the_first_address(store, ask):
    store("<p>Report security flaws to privacy-bugs@shop.example.</p>" + CONTACT)
    assert "ask them: desk@shop.example" in ask("does shop.example scan my face?").text


@pytest.mark.parametrize(
    "question", ["is shop.example OK for my 12-year-old?", "is shop.example safe for my kid?"]
)
def test_a_parent_gets_each_point_quoted_or_marked(store, ask, question):
    store(FOR_CHILDREN + CONTACT)
    reply = ask(question)
    for words in (
        "at least 10 years old",
        "Ads to minors:\n\n“We never show personalised ads",
        "see them:\n\n“Children can chat only",
        "Location (for all users):\n\n“We collect your precise",
        "Voice and face: not stated.",
        "controls:\n\n“Parents can limit",
        "A parent can write to family@shop.example",
    ):
        assert words in reply.text
    assert len(reply.text) <= 1200 and reply.risk is None


def test_a_point_that_does_not_fit_is_named_and_waits_for_more(store, assistant):
    long = "approved friends" + ", and with those whom a teacher has invited to a lesson" * 8
    store(FOR_CHILDREN.replace("approved friends", long))
    reply = assistant.answer(Message("is shop.example OK for my 12-year-old?", "chat", "ana"))
    assert "see them: quoted under More." in reply.text and len(reply.text) <= 1200
    assert long in assistant.answer(Message("more", "chat", "ana")).text


def test_an_adult_s_age_gets_no_parent_s_view(store, ask):
    store(FOR_CHILDREN)
    assert "Ads to minors" not in ask("I'm 19, can I use shop.example?").text


def test_a_limit_on_some_features_is_no_minimum_age(store, ask):
    store(FOR_CHILDREN + "<p>Some features are not available to users younger than 18.</p>")
    assert "14 is old enough" in ask("is shop.example OK for my 14-year-old?").text


def test_a_bare_here_brings_the_sentence_before(store, ask):
    store('<p>You can delete your account. Click <a href="/bye">here</a> to begin.</p>')
    [first, *_] = ask("how do I delete my shop.example account?").quotes
    assert (first.lead_in, first.text) == ("You can delete your account.", "Click here to begin.")
