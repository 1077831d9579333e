"""A stand-in for the assistant, whose readings last until a test ends them."""

import threading
from dataclasses import replace

from bot.messages import Line, Pending, Reply
from bot.wording import say
from knowledge.errors import Status
from tests.fakes.platform import PATIENCE_SECONDS

APOLOGY, STOPPED = "Sorry, something went wrong", say("chat.stopped")
HOSTILE = (
    '</blockquote><b>bold</b> <a href="https://evil.example">x</a> &amp; &lt; AT&T '
    "@durov @everyone <@123> <@&456> <#789> <t:1:R> /start /ask (/help) #tag $USD :smile: "
    "**b** _i_ __u__ ~~s~~ ||spoiler|| `code` ```block``` [a](https://a.example) "
    "[b](https://b.example) https://evil.example/x_y_ tg://user?id=1 t.me/evil me@evil.com \\"
    "\n# Heading\n> quote\n>>> all\n- item\n1. item\n-# small"
)


def reply(*parts):
    return Reply(Status.ANSWERED, tuple(Line(p) if isinstance(p, str) else p for p in parts))


class FakeCore:
    """Echoes a message, or gives `parts` if set. The words "slow" and "crash" do as they say."""

    def __init__(self):
        self.messages, self.parts, self.files, self.buttons = [], None, (), ()
        self.finish_reading = threading.Event()

    def begin(self, message):
        self.messages.append(message)
        if "slow" in message.text:
            return Pending("Reading…", lambda: self._read(message))
        return self._answer(message)

    def _read(self, message):
        assert self.finish_reading.wait(PATIENCE_SECONDS)
        return self._answer(message)

    def _answer(self, message):
        if "crash" in message.text:
            raise LookupError(message.text)
        answer = reply(*self.parts or [f"Answer to {message.text}"])
        return replace(answer, files=self.files, buttons=self.buttons)
