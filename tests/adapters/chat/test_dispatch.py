import asyncio
import gc
import weakref
from contextlib import closing

import pytest

from adapters.chat import dispatch
from adapters.chat.dispatch import Dispatcher
from bot.messages import Message
from bot.storage.open_turns import OpenTurns
from bot.wording import say, speaking
from tests.fakes.core import APOLOGY, STOPPED
from tests.fakes.platform import until


class Screen:
    shown_id, needs_reply = "", False

    def __init__(self):
        self.acknowledged, self.shown = False, []

    async def acknowledge(self):
        self.acknowledged = True

    async def show(self, reply):
        self.shown.append(reply.text)


@pytest.fixture
def dispatcher(core, tmp_path):
    with closing(
        Dispatcher(
            core.begin,
            OpenTurns(tmp_path / "turns"),
            answer_threads=1,
            slow_threads=1,
            grace_seconds=0.05,
        )
    ) as dispatcher:
        yield dispatcher


def ask(dispatcher, text, chat="a", screen=None):
    screen = screen or Screen()
    dispatcher.submit(Message(text, chat), screen)
    return screen


async def idle(dispatcher):
    await until(lambda: not dispatcher.unanswered)


async def test_more_readings_than_threads_hold_up_no_stored_answer(dispatcher, core):
    readings = [ask(dispatcher, "slow", chat) for chat in "abcde"]
    stored = ask(dispatcher, "stored", "z")
    await until(lambda: stored.shown)
    assert [screen.shown for screen in readings] == [["Reading…"]] * 5
    core.finish_reading.set()
    await idle(dispatcher)
    assert [screen.shown for screen in readings] == [["Reading…", "Answer to slow"]] * 5


async def test_a_follow_up_is_acknowledged_at_once_but_waits_for_the_reading(dispatcher, core):
    ask(dispatcher, "slow")
    follow_up, other = ask(dispatcher, "next"), ask(dispatcher, "other", "b")
    await until(lambda: other.shown)
    assert follow_up.acknowledged
    assert [message.text for message in core.messages] == ["slow", "other"]
    core.finish_reading.set()
    await idle(dispatcher)
    assert follow_up.shown == ["Answer to next"]


async def test_order_holds_when_acknowledgements_return_out_of_order(dispatcher, core):
    late, arrived = Screen(), asyncio.Event()
    late.acknowledge = arrived.wait
    ask(dispatcher, "first", screen=late)
    second = ask(dispatcher, "second")
    await until(lambda: second.acknowledged)
    arrived.set()
    await idle(dispatcher)
    assert [message.text for message in core.messages] == ["first", "second"]


@pytest.mark.parametrize("text", ["crash my secret", "slow crash my secret"])
async def test_a_crash_gets_an_apology_and_a_log_without_the_words(dispatcher, core, caplog, text):
    core.finish_reading.set()
    crashed, following = ask(dispatcher, text), ask(dispatcher, "next")
    await idle(dispatcher)
    assert crashed.shown[-1].startswith(APOLOGY)
    assert f"reference {crashed.shown[-1].split()[-1]}" in caplog.text
    assert following.shown == ["Answer to next"]
    assert "LookupError" in caplog.text and "in _answer" in caplog.text
    assert "secret" not in caplog.text


async def test_a_chat_goes_on_after_nothing_could_be_sent(dispatcher):
    async def fail(*_):
        raise ConnectionError

    broken = Screen()
    broken.acknowledge = broken.show = fail
    ask(dispatcher, "first", screen=broken)
    following = ask(dispatcher, "next")
    await idle(dispatcher)
    assert following.shown == ["Answer to next"]


async def test_nothing_is_kept_about_an_answered_chat(dispatcher):
    screens = [weakref.ref(ask(dispatcher, "hello", str(n % 50))) for n in range(200)]
    await idle(dispatcher)
    gc.collect()
    assert not any(screen() for screen in screens)


async def test_stopping_tells_those_still_waiting_to_ask_again(dispatcher):
    reading, waiting = ask(dispatcher, "slow"), ask(dispatcher, "next")
    await until(lambda: reading.shown)
    await asyncio.gather(dispatcher.drain(), dispatcher.drain())
    assert reading.shown == ["Reading…", STOPPED]
    assert waiting.shown == [STOPPED]


async def test_a_message_that_waits_in_line_is_told_in_its_senders_language(core, tmp_path):
    turns = OpenTurns(tmp_path / "turns")
    speaks_german = Dispatcher(core.begin, turns, language_of=lambda _: "de", grace_seconds=0.05)
    with closing(speaks_german) as dispatcher:
        reading, waiting = ask(dispatcher, "slow"), ask(dispatcher, "next")
        await until(lambda: reading.shown and any(x.language == "de" for x in turns.of("a")))
        await dispatcher.drain()
    with speaking("de"):
        assert waiting.shown == [say("chat.stopped")]


async def test_one_members_reading_holds_up_no_other_member(dispatcher):
    reading, other = Screen(), Screen()
    dispatcher.submit(Message("slow", "group", "ana"), reading)
    dispatcher.submit(Message("stored", "group", "ben"), other)
    await until(lambda: other.shown and reading.shown)
    assert (reading.shown, other.shown) == (["Reading…"], ["Answer to stored"])


async def test_forgetting_ends_the_senders_readings_in_every_chat(dispatcher, core):
    screens = [Screen() for _ in range(5)]
    for screen, *message in [
        (screens[0], "slow", "group", "ana"),
        (screens[1], "slow", "group", "ben"),
        (screens[2], "slow", "private", "ana"),
        (screens[3], "quick", "private", "ana"),
    ]:
        dispatcher.submit(Message(*message), screen)
    await until(lambda: all(screen.shown for screen in screens[:3]))
    dispatcher.submit(Message("/forget", "private", "ana"), screens[4])
    await until(lambda: screens[4].shown)
    assert "dropped" in screens[0].shown[-1] and "dropped" in screens[2].shown[-1]
    assert screens[1].shown == ["Reading…"]
    assert [message.text for message in core.messages][-2:] == ["quick", "/forget"]


async def test_a_turn_ends_while_discord_still_takes_an_answer(dispatcher, monkeypatch):
    monkeypatch.setattr(dispatch, "TURN_SECONDS", 0.2)
    reading, behind = ask(dispatcher, "slow"), ask(dispatcher, "slow too")
    await idle(dispatcher)
    assert "ask again" in reading.shown[-1] and "ask again" in behind.shown[-1]
    assert dispatcher.open_turns.of("") == []


async def test_a_reply_that_no_restart_can_reach_says_when_to_ask_again(dispatcher):
    private = Screen()
    private.shown_id = None
    ask(dispatcher, "slow", screen=private)
    await until(lambda: private.shown)
    assert "ask again" in private.shown[0] and dispatcher.open_turns.of("") == []
