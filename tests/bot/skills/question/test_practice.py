import re
from pathlib import Path

import pytest

from bot.messages import Message
from bot.settings import load_settings
from bot.startup import open_assistant
from bot.wording import explain
from knowledge.analysis.stances import is_trained
from knowledge.errors import SetupError
from knowledge.taxonomy.practice import shipped_practices
from tests.fakes.errors import raises_saying

ROOT = Path(__file__).parents[4]


@pytest.mark.parametrize(
    ("question", "answer", "words"),
    [
        ("what does {} collect?", "yes", "email address"),
        ("does {} know where i am", "yes", "approximate location"),
        ("does {} scan my face?", "not_stated", "doesn't say"),
        ("does {} use cookies?", "yes", "keep you signed in"),
        ("does {} respect do not track?", "no", "do not respond"),
        ("how long does {} keep my data", "yes", "six years"),
        ("can i get my data deleted from {}", "yes", "delete your personal data"),
        ("can i get a copy of my data from {}", "yes", "a copy of your"),
        ("is my data encrypted at {}?", "yes", "TLS"),
        ("does {} give data to the police", "yes", "police or a court"),
        ("does {} train AI on my data", "not_stated", "doesn't say"),
        ("can kids use {}?", "no", "under 16"),
        ("does {} send my data abroad", "yes", "United States"),
        ("will {} tell me if the policy changes?", "yes", "We will email you"),
        ("how do i contact {} about privacy", "yes", "Email: privacy@shop.example"),
    ],
)
def test_each_practice_answers_from_the_example_policy(library, ask, question, answer, words):
    library.add(ROOT / "examples/shop.example.md", "shop.example")
    reply = ask(question.format("shop.example"))
    assert reply.answer == answer and words in reply.text
    assert reply.quotes if answer != "not_stated" else reply.risk in ("medium", "high")


def test_as_long_as_necessary_is_called_vague(library, ask, tmp_path):
    text = (ROOT / "examples/shop.example.md").read_text("utf-8")
    vague = "We retain your personal data for as long as necessary."
    path = tmp_path / "vague.md"
    path.write_text(re.sub(r"We keep order records.*", vague, text), "utf-8")
    library.add(path, "shop.example")
    reply = ask("how long does shop.example keep my data?")
    assert "vague" in reply.parts[0].text and reply.quotes[0].text == vague


def test_opt_outs_put_the_site_s_own_first_and_narrow_by_purpose(store, ask):
    store("""<p>To opt out of interest-based ads from other companies, visit
        <a href="https://adchoices.example/optout">the industry opt-out page</a>.</p>
        <p>You can unsubscribe from our marketing emails <a href="/emails">here</a>.</p>""")
    own, other = "https://shop.example/emails", "https://adchoices.example/optout"
    reply = ask("/optout shop.example")
    assert list(reply.links) == [
        {"url": own, "party": "first", "purpose": "communications"},
        {"url": other, "party": "third", "purpose": "ads"},
    ]
    assert reply.text.index(own) < reply.text.index(other)
    reply = ask("how do i stop their emails")
    assert own in reply.text and other not in reply.text


def test_a_right_to_opt_out_with_no_route_is_quoted_as_that(store, ask):
    right = "You have the right to opt out of the sale of your personal data."
    store(f"<p>{right}</p>")
    reply = ask("/optout shop.example")
    assert (reply.answer, reply.links) == ("yes", ())
    assert reply.quotes[0].text == right and "no link or steps" in reply.text
    assert ask("how do i stop their emails").answer == "not_stated"


def test_a_bare_right_is_shown_only_where_there_is_no_way_for_its_purpose(store, ask):
    sale = "You have the right to opt out of the sale of your personal data."
    marketing = "You have the right to object to direct marketing."
    store(f"""<p>{sale}</p><p>{marketing}</p>
        <p>You can unsubscribe from our marketing emails <a href="/emails">here</a>.</p>""")
    reply = ask("/optout shop.example")
    assert "one way" in reply.text and sale in reply.text and marketing not in reply.text


@pytest.fixture
def declare(home, library):
    def with_practice(name, text):
        (home / "practices").mkdir(exist_ok=True)
        (home / "practices" / f"{name}.toml").write_text(text, "utf-8")
        return open_assistant(load_settings(), library)

    return with_practice


def documented_practice():
    return (ROOT / "docs/operating.md").read_text("utf-8").split("```toml")[1].split("```")[0]


@pytest.mark.parametrize(
    ("text", "answer", "risk"),
    [
        ("We may record your calls to our help line, for training.", "yes", "medium"),
        ("We never record phone calls with our customers.", "no", "low"),
        ("We keep a record of your orders.", "not_stated", "medium"),
    ],
)
def test_the_practice_in_the_docs_works_as_data_alone(store, declare, text, answer, risk):
    store(f"<p>{text}</p>")
    assistant = declare("call_recording", documented_practice())
    reply = assistant.answer(Message("does shop.example record my calls?"))
    assert (reply.intent, reply.answer, reply.risk) == ("call_recording", answer, risk)
    assert answer == "not_stated" or reply.quotes[0].text == text
    assert "call recording" in assistant.answer(Message("/help")).text


def test_an_operator_s_practice_takes_the_place_of_a_shipped_one(store, declare):
    store("<p>We may record your calls to our help line, for training.</p>")
    assistant = declare("message_access", documented_practice())
    reply = assistant.answer(Message("does shop.example record my calls?"))
    assert reply.answer == "yes" and "may record your calls" in reply.text


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("calls", ("[yes]", "[yes"), "line"),
        ("calls", ("cues =", "clues ="), "cues"),
        ("calls", ('"medium"', '"low"'), "not_stated.risk"),
        ("calls", ('reason = "the policy rules it out"', ""), "`reason` for each answer"),
    ],
)
def test_a_faulty_practice_is_named_with_its_cause(declare, name, change, cause):
    with raises_saying(SetupError, cause) as raised:
        declare(name, documented_practice().replace(*change))
    assert f"{name}.toml" in explain(raised.value.cause)


def test_every_shipped_practice_has_a_model_and_a_row_in_the_docs():
    docs = (ROOT / "docs/reference.md").read_text("utf-8")
    for name, practice in shipped_practices().items():
        assert is_trained(practice) and f"| `{name}` |" in docs
