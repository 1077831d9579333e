import httpx
import pytest

from adapters.telegram import pastes
from bot.conversation.commands import COMMANDS
from bot.messages import Attachment, Button, Line, Message, Quote
from bot.wording import say
from tests.fakes.core import APOLOGY, HOSTILE
from tests.fakes.platform import until
from tests.fakes.telegram import BOT, PERSON, SentFile

GROUP = -100
STICKER = {"file_id": "a", "file_unique_id": "a", "width": 1, "height": 1, "type": "regular"}
STICKER |= {"is_animated": False, "is_video": False}


@pytest.fixture(autouse=True)
async def running(serving, core, telegram):
    async with serving(core.begin, telegram):
        yield


async def test_the_menu_lists_the_commands(telegram):
    assert telegram.menu == [(command.name, command.description) for command in COMMANDS]


@pytest.mark.parametrize("text", ["does shop.example sell?", "/start", "/nonsense"])
async def test_every_private_text_is_answered(telegram, core, text):
    telegram.say(text)
    await telegram.showing(f"Answer to {text}")
    assert core.messages == [Message(text, "telegram:7", "telegram:7")]


@pytest.mark.parametrize("command", ["/ask", "/ask@FineprintBot", "/ASK@fineprintbot"])
async def test_a_group_command_is_answered_as_a_reply(telegram, command):
    question = telegram.say(f"{command} shop.example", GROUP)
    assert (await telegram.showing("Answer to /ask shop.example", GROUP)).reply_to == question


async def test_a_group_reply_to_the_bot_is_answered(telegram):
    telegram.say("and cookies?", GROUP, reply_to_message=telegram.earlier(GROUP, BOT))
    await telegram.showing("Answer to and cookies?", GROUP)


async def test_the_rest_of_a_group_is_ignored(telegram):
    ours = telegram.earlier(GROUP, BOT)
    opening = telegram.earlier(GROUP, BOT, forum_topic_created={"name": "Chat", "icon_color": 1})
    for text in ("chatter", "/ask@OtherBot x", "/ban x", "/asking", "try /ask x"):
        telegram.say(text, GROUP)
    telegram.say("/ban@OtherBot", GROUP, reply_to_message=ours)
    telegram.say("chatter", GROUP, reply_to_message=opening)
    telegram.say("chatter", GROUP, reply_to_message=telegram.earlier(GROUP, PERSON))
    telegram.say(None, GROUP, sticker=STICKER, reply_to_message=ours)
    telegram.say("/ask last", GROUP)
    await telegram.showing("last", GROUP)
    assert telegram.texts(GROUP) == ["Answer to /ask last"]


async def test_every_page_stays_in_the_topic(telegram, core):
    core.parts = [Line("😀 " * 3000), Line("The end")]
    telegram.say("/ask x", GROUP, topic=5)
    await telegram.showing("The end", GROUP)
    assert len(telegram.sent) > 2
    assert {sent.topic for sent in telegram.sent} == {5}


async def test_edits_and_service_messages_get_no_answer(telegram):
    telegram.say("/ask edited", kind="edited_message")
    telegram.say(pinned_message=telegram.earlier(7, BOT))
    telegram.say("last")
    await telegram.showing("last")
    assert telegram.texts() == ["Answer to last"]


async def test_a_private_sticker_gets_one_line(telegram, core):
    telegram.say(sticker=STICKER)
    await telegram.showing(say("chat.text_only"))
    assert core.messages == []


async def test_a_reading_turns_into_its_answer_and_holds_up_no_other_chat(telegram, core):
    telegram.say("slow")
    notice = await telegram.showing("Reading…")
    telegram.say("stored", chat=8)
    await telegram.showing("Answer to stored", chat=8)
    assert telegram.texts() == ["Reading…"]
    core.finish_reading.set()
    assert await telegram.showing("Answer to slow") is notice


async def test_the_answer_is_sent_anew_if_the_notice_was_deleted(telegram, core):
    telegram.say("slow")
    telegram.sent.remove(await telegram.showing("Reading…"))
    core.finish_reading.set()
    await telegram.showing("Answer to slow")


async def test_a_quote_has_its_lead_in_and_a_link_to_its_section(telegram, core):
    url = "https://shop.example/privacy?a=1&b=2#share"
    core.parts = [Line("It sells.", strong=True), Quote("Your name", "We sell:", "Sharing", url)]
    telegram.say("x")
    shown = (await telegram.showing("It sells.")).shown
    assert shown.within("b") == ["It sells."]
    assert shown.within("blockquote") == ["“We sell:”\n“Your name”"]
    assert (shown.within("a"), shown.links) == (["§ Sharing"], [url])


async def test_hostile_policy_text_stays_text(telegram, core):
    core.parts = [Quote(HOSTILE, HOSTILE, "@admin <i>/ban</i>")]
    telegram.say("x")
    shown = (await telegram.showing("§ @admin <i>/ban</i>")).shown
    assert shown.within("blockquote") == [f"“{HOSTILE}”\n“{HOSTILE}”"]
    assert (shown.live, shown.links, shown.within("b")) == ([], [], [])


@pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")
async def test_a_429_is_waited_out(telegram):
    telegram.refuse_next("sendMessage", 429, "Too Many Requests", retry_after=1)
    telegram.say("x")
    await telegram.showing("Answer to x")
    refused, accepted = (when for method, when in telegram.calls if method == "sendMessage")
    assert accepted - refused >= 0.99


async def test_polling_resumes_after_an_outage(telegram):
    telegram.refuse_next("getUpdates", 502, "Bad Gateway")
    for text in ("before", "after"):
        telegram.say(text)
        await telegram.showing(f"Answer to {text}")


async def test_being_blocked_ends_only_that_answer(telegram):
    telegram.refuse_next("sendMessage", 403, "Forbidden: bot was blocked by the user")
    telegram.say("first")
    telegram.say("second")
    await telegram.showing("second")
    assert telegram.texts() == ["Answer to second"]


async def test_a_crash_replaces_the_notice_with_an_apology(telegram, core):
    core.finish_reading.set()
    telegram.say("slow crash")
    assert telegram.sent == [await telegram.showing(APOLOGY)]


async def test_a_file_follows_the_answer_into_its_topic(telegram, core):
    core.files = (Attachment("shop.example.html", "<p>café</p>".encode()),)
    telegram.say("/help", chat=GROUP, topic=3)
    sent = SentFile(GROUP, 3, "shop.example.html", "<p>café</p>".encode())
    assert await until(lambda: telegram.files) == [sent]
    assert telegram.texts(GROUP) == ["Answer to /help"]


async def test_a_refused_file_is_owned_up_to_and_the_answer_stays(telegram, core):
    core.files = (Attachment("page.html", b"x"),)
    telegram.refuse_next("sendDocument", 400, "Bad Request: not enough rights to send documents")
    telegram.say("/help")
    await telegram.showing("couldn't send page.html")
    assert telegram.texts()[0] == "Answer to /help"


@pytest.mark.parametrize("text", ["@FineprintBot, any ads?", "any ads? @fineprintbot"])
async def test_a_mention_in_a_group_is_answered(telegram, text):
    telegram.say("any ads? @FineprintBot2", GROUP)
    telegram.say(text, GROUP)
    await telegram.showing("ads", GROUP)
    assert telegram.texts(GROUP) == ["Answer to any ads?"]


async def test_a_shared_verdict_is_no_question(telegram):
    telegram.say("shop.example says it sells your data", via_bot=BOT)
    telegram.say("last")
    await telegram.showing("last")
    assert telegram.texts() == ["Answer to last"]


async def test_a_long_quote_folds(telegram, core):
    core.parts = [Quote("Short."), Quote("Long. " * 80)]
    telegram.say("x")
    [folded] = (await telegram.showing("Short.")).shown.folded
    assert folded.startswith("“Long.")


async def test_buttons_are_under_the_last_page_and_a_press_stays_in_the_topic(telegram, core):
    core.parts, core.buttons = [Line("😀 " * 3000), Line("The end")], (Button("More", "m 1"),)
    telegram.say("/ask x", GROUP, topic=5)
    last = await telegram.showing("The end", GROUP)
    assert [sent for sent in telegram.sent if sent.buttons] == [last]
    core.parts = None
    press = telegram.press(last, last.buttons["More"])
    assert (await telegram.showing("Answer to m 1", GROUP)).topic == 5
    assert press in telegram.answered
    assert core.messages[-1] == Message("m 1", "telegram:-100:5", "telegram:7", pressed=True)


async def test_a_press_that_is_too_old_to_acknowledge_is_still_answered(telegram):
    telegram.say("x")
    telegram.refuse_next("answerCallbackQuery", 400, "Bad Request: query is too old")
    telegram.press(await telegram.showing("Answer to x"), "data")
    await telegram.showing("Answer to data")


async def test_the_pieces_of_a_paste_are_one_message(telegram, core, monkeypatch):
    monkeypatch.setattr(pastes, "GAP_SECONDS", 60)
    for text in ("a" * 4000, "b" * 4000, "c", "d" * 4000, "/help"):
        telegram.say(text)
    await telegram.showing("/help")
    joined = f"{'a' * 4000}\n{'b' * 4000}\nc"
    assert [message.text for message in core.messages] == [joined, "d" * 4000, "/help"]


async def test_one_long_message_is_answered_after_a_pause(telegram, monkeypatch):
    monkeypatch.setattr(pastes, "GAP_SECONDS", 0.01)
    telegram.say("a" * 3000)
    await telegram.showing("Answer to aaa")


async def test_a_file_counts_in_a_group_only_if_it_is_for_the_bot(telegram, core):
    file = telegram.upload(b"words", "policy.txt")
    theirs, ours = (telegram.earlier(GROUP, x, document=file) for x in (PERSON, BOT))
    telegram.say(None, GROUP, document=file, caption="look at this")
    telegram.say("/ask first", GROUP, reply_to_message=theirs)
    telegram.say("/ask second", GROUP, reply_to_message=ours)
    await telegram.showing("second", GROUP)
    assert [x.upload and x.upload.name for x in core.messages] == ["policy.txt", None]


async def test_an_answer_outlasts_a_short_outage(telegram):
    telegram.refuse_next("sendMessage", 502, "Bad Gateway")
    telegram.say("x")
    await telegram.showing("Answer to x")


@pytest.mark.parametrize(
    ("error", "resent"),
    [(httpx.ConnectTimeout, True), (httpx.PoolTimeout, True), (httpx.ReadTimeout, False)],
)
async def test_an_answer_that_timed_out_is_sent_again_unless_it_may_have_arrived(
    telegram, monkeypatch, error, resent
):
    handle, timeouts = httpx.AsyncHTTPTransport.handle_async_request, [error("")]

    async def dropping(self, request):
        if timeouts and request.url.path.endswith("/sendMessage"):
            raise timeouts.pop()
        return await handle(self, request)

    monkeypatch.setattr(httpx.AsyncHTTPTransport, "handle_async_request", dropping)
    telegram.say("hello")
    await telegram.showing("Answer to hello" if resent else APOLOGY)
    assert len(telegram.sent) == 1
