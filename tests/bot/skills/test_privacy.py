import random
from pathlib import Path

import pytest

from bot.conversation.commands import COMMANDS
from bot.messages import Alerting, Message
from bot.settings import load_settings
from bot.storage.erasures import restore
from knowledge.api.store import backups
from knowledge.regions import Region
from tests.fakes.storing import markdown, sql
from tests.fakes.watching import watch
from tests.fakes.website import Response, policy

CHAT = "telegram:-987654321"


@pytest.fixture
def tell(assistant):
    def tell(text, manager=True):
        return assistant.answer(Message(text, CHAT, "ana", alerting=Alerting(lambda: manager))).text

    return tell


def on_disk(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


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
    store.outbox.queue("only-ours.example", {"en": (["An unsent alert"], [])})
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


def test_every_address_and_copy_goes_however_long_ago_it_was_given(tell, assistant, website):
    site = website({"/a/privacy": policy(), "/b/privacy": policy(), "*": Response(status=500)})
    asked = [f"does {site.url}/{name}/privacy sell my data?" for name in "abc"]
    copies = []
    for text in [*asked, markdown(), markdown("We sell teapots.")]:
        tell(text)
        copies.append(assistant.services.memory.recall(Message("", CHAT, "ana")).copy)
    tell("/forget")
    assert [copy.policy for copy in copies[-2:]] == [None, None]
    site.requests.clear()
    for text in asked:
        tell(text)
    assert {"/a/privacy", "/b/privacy", "/c/privacy"} <= set(site.requests)


@pytest.mark.parametrize("text", ["/watch {site.name}", "does {site.url}/privacy sell my data?"])
def test_a_reading_under_way_brings_nothing_back(tell, assistant, library, website, text):
    site = website({"/privacy": policy()})
    message = Message(text.format(site=site), CHAT, "ana", alerting=Alerting(lambda: True))
    reading = assistant.begin(message)
    tell("/forget")
    assert "dropped" in reading.finish().text
    assert library.store.watches.sites() == [] and "I keep nothing" in tell("/privacy")
    assert library.cached_address(f"{site.url}/privacy") is None


def test_a_members_profile_goes_even_if_the_platform_cannot_say_who_is_an_admin(assistant, library):
    def fail():
        raise OSError

    watch(library.store, "a.example", CHAT)
    library.store.profiles.set_region("ana", Region("DE"))
    for text in ("/unwatch all", "/forget"):
        reply = assistant.answer(Message(text, CHAT, "ana", alerting=Alerting(fail)))
        assert "whether you are an admin" in reply.text
    assert library.store.watches.sites() == ["a.example"]
    assert library.store.profiles.of("ana").region is None


def test_a_restore_undoes_no_erasure_and_repeats_none_that_its_backup_knows(
    tell, library, tmp_path
):
    store, database = library.store, load_settings().database
    watch(store, "a.example", f"{CHAT}:5", "telegram:8")
    store.profiles.set_region("ana", Region("DE"))
    backups.back_up(database, tmp_path / "before.db")
    tell("/forget")
    watch(store, "b.example", CHAT)
    backups.back_up(database, tmp_path / "after.db")
    restore(tmp_path / "before.db", database)
    assert store.chats.kept(CHAT) == ([], 0) and store.watches.of("telegram:8")
    assert store.profiles.of("ana").region is None
    restore(tmp_path / "after.db", database)
    assert store.chats.kept(CHAT) == (["b.example"], 0)


@pytest.mark.parametrize("damaged", [False, True])
def test_what_a_restore_set_aside_is_erased_from_too(tell, library, home, tmp_path, damaged):
    database = load_settings().database
    watch(library.store, "a.example", CHAT, "telegram:8")
    backups.back_up(database, tmp_path / "backup.db")
    kept = restore(tmp_path / "backup.db", database)
    if damaged:
        kept.write_bytes(b"damaged" + kept.read_bytes())
    assert "busy" not in tell("/forget")
    assert b"987654321" not in on_disk(home) and b"telegram:8" in kept.read_bytes()


def test_the_docs_list_the_commands_as_they_are_declared():
    docs = "".join(x.read_text("utf-8") for x in Path(__file__).parents[3].glob("docs/*.md"))
    assert all(f"| `{x.usage}` | {x.description} |" in docs for x in COMMANDS)
