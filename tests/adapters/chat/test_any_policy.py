"""Whatever a policy holds, the real core's replies are valid on both platforms."""

import html

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from adapters.discord.markup import render as discord_pages
from adapters.telegram.markup import render as telegram_pages
from bot.messages import Message, Upload
from tests.fakes import discord_markdown, telegram
from tests.fakes.core import HOSTILE
from tests.fakes.platform import utf16
from tests.fakes.website import policy

scraps = st.sampled_from([*HOSTILE.split(" "), "😀", "\u202e"]) | st.text(max_size=4)
words = st.lists(scraps, min_size=1, max_size=6).map(" ".join).map(html.escape)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(heading=words, inside=words, href=words, times=st.sampled_from([1, 60]))
def test_every_reply_is_valid_and_within_its_limits(assistant, heading, inside, href, times):
    page = policy(
        f"<h2>Selling {heading}</h2><p>We sell your personal information to {inside * times}.</p>"
        f'<p>To opt out of sales, see <a href="https://shop.example/{href}">{inside}</a>.</p>'
    ).encode()
    upload = Upload(len(page), lambda: page, f"{heading[:20]}.html")
    replies = [assistant.answer(Message("", "chat", "ana", page="none", upload=upload))]
    for text in ("more", "/optout", "/report"):
        replies.append(assistant.answer(Message(text, "chat", "ana", page="none")))
    for reply in replies:
        assert all(len(x.data.encode()) <= 64 and len(x.label) <= 80 for x in reply.buttons)
        for shown in map(telegram.parse, telegram_pages(reply.parts)):
            assert not any(word.startswith("@") for word in shown.live)
        for markup in discord_pages(reply.parts):
            kinds = {kind for kind, _ in discord_markdown.parse(markup).marks}
            assert 0 < utf16(markup) <= 4096 and kinds <= {"quote", "bold", "link"}
