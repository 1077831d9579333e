import random
from pathlib import Path

import pytest

from bot.conversation.commands import COMMANDS
from bot.messages import Alerting, Message
from tests.fakes.storing import markdown, sql
from tests.fakes.watching import watch

CHAT = "telegram:-987654321"


@pytest.fixture
def tell(assistant):
    def tell(text, manager=True):
        return assistant.answer(Message(text, CHAT, "ana", alerting=Alerting(lambda: manager))).text

    return tell


def on_disk(home):
    return b"".join(path.read_bytes() for path in home.glob("fineprint.db*"))


def test_it_shows_this_chats_data_and_no_others(tell, library):
    assert "I keep nothing" in tell("/privacy")
    watch(library.store, "ours.example", CHAT)
    watch(library.store, "theirs.example", "telegram:8")
    tell(markdown())
    said = tell("/privacy")
    assert all(words in said for words in (CHAT, "ours.example", "your copy of a policy"))
    assert "theirs.example" not in said


def test_forgetting_leaves_no_byte_in_the_file_or_its_log(tell, library, home):
    store, chats = library.store, [f"telegram:{n}" for n in range(10**6, 10**6 + 300)]
    chats += [CHAT, f"{CHAT}:5"]
    random.Random(1).shuffle(chats)  # so that pages split, and rows move between them
    with store.transaction():
        for chat in chats:
            watch(store, "common.example", chat)
    watch(store, "only-ours.example", CHAT)
    store.outbox.queue("only-ours.example", ["An unsent alert"], [])
    traces = b"987654321", b"only-ours", b"An unsent alert"
    assert all(trace in on_disk(home) for trace in traces)
    assert "Erased" in tell("/forget")
    assert not any(trace in on_disk(home) for trace in traces)
    assert store.watches.of("telegram:1000299") and "I keep nothing" in tell("/privacy")
    store.watches.remove("telegram:1000299", ["common.example"])
    assert sql(home, "select count(*) from chats") == [(299,)]  # so the trigger is back


@pytest.mark.parametrize(("text", "manager"), [("/forget", False), ("/forget a.example", True)])
def test_a_groups_watches_outlast_a_member_or_a_slip(tell, library, text, manager):
    watch(library.store, "a.example", CHAT)
    tell(text, manager)
    assert library.store.watches.sites() == ["a.example"]


def test_the_docs_list_the_commands_as_they_are_declared():
    docs = "".join(x.read_text("utf-8") for x in Path(__file__).parents[3].glob("docs/*.md"))
    assert all(f"| `{x.usage}` | {x.description} |" in docs for x in COMMANDS)
