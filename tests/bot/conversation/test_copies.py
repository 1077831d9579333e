import pytest

from bot.conversation import copies
from bot.messages import Message, Upload
from bot.settings import load_settings
from bot.startup import open_assistant
from tests.fakes.storing import DENIES, RECIPE, SELLS, dump, markdown
from tests.fakes.verdicts import MadeUpJudge


@pytest.fixture
def send(assistant):
    def send(content, words="", name="policy.md", size=None):
        upload = Upload(size or len(content), lambda: content, name)
        return assistant.answer(Message(words, "chat", "ana", upload=upload))

    return send


def test_it_stands_in_for_its_sender_alone_and_is_never_stored(store, send, ask, home):
    store(f"<p>{SELLS}</p>")
    before = dump(home)
    reply = send(markdown(DENIES).encode(), "does shop.example sell my data?")
    assert reply.sell == "does_not_sell" and "rests on your copy" in reply.text
    assert "shop.example says" not in reply.text
    assert "rests on your copy" in ask("how long do they keep it?").text
    for elsewhere in ({"chat": "other"}, {"person": "ben"}):
        assert ask("does shop.example sell my data?", **elsewhere).sell == "sells"
    assert dump(home) == before


@pytest.mark.parametrize("form", ["{policy}", "{asked}\n{policy}", "{policy}\n{asked}"])
def test_pasted_text_is_read_with_its_question(ask, form):
    reply = ask(form.format(policy=markdown(), asked="how long do they keep my data?"))
    assert reply.intent == ("retention" if "asked" in form else "sell")
    assert "the text that you pasted" in reply.text


def test_it_expires(library, monkeypatch):
    monkeypatch.setattr(copies, "COPY_SECONDS", 0)
    assistant = open_assistant(load_settings(), library, judge=MadeUpJudge())
    assert assistant.answer(Message(markdown(), "chat", "ana")).sell == "sells"
    assert "no longer have it" in assistant.answer(Message("any cookies?", "chat", "ana")).text


@pytest.mark.parametrize(
    ("content", "size", "status"),
    [(RECIPE.encode(), None, "no_policy"), (b"x", 10**9, "refused"), (b" ", None, "unreadable")],
    ids=["recipe", "huge", "blank"],
)
def test_a_wrong_file_gets_no_verdict(send, content, size, status):
    reply = send(content, size=size)
    assert (reply.status, reply.sell) == (status, None)
    assert "I couldn't read your copy" in reply.text
