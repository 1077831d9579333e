"""Someone who talks to Fineprint, in each place where one can. `say` returns what they then see."""

import asyncio
import re

from tests.fakes.discord import APPLICATION, MANAGE_SERVER
from tests.fakes.platform import PATIENCE_SECONDS, until

NOTICE = re.compile(r"(Reading|Looking) .*…(\s+If no answer .*)?")


def _answers(messages):
    return [x for x in messages if x.text and not NOTICE.fullmatch(x.text)]


class InTerminal:
    def __init__(self, process):
        self._process = process

    async def say(self, text):
        self._process.stdin.write(f"{text}\n".encode())
        shown = self._process.stdout.readuntil(b"\n\n> ")
        return (await asyncio.wait_for(shown, PATIENCE_SECONDS)).decode()


class InTelegram:
    """In a group, they address the bot by name."""

    def __init__(self, telegram, chat=7, topic=None):
        self._telegram, self._chat, self._topic = telegram, chat, topic

    async def say(self, text=None, **fields):
        if self._chat < 0 and not text.startswith("/"):
            text = f"@FineprintBot {text}"
        seen = len(self._telegram.sent)
        self._telegram.say(text, self._chat, self._topic, **fields)
        return await self._answer(seen)

    async def send(self, content, name, words=None):
        return await self.say(document=self._telegram.upload(content, name), caption=words)

    async def press(self, label, data=None):
        seen = len(self._telegram.sent)
        self._telegram.press(self._last, data or self._last.buttons[label])
        return await self._answer(seen)

    async def _answer(self, seen):
        await until(lambda: _answers(x.shown for x in self._telegram.sent[seen:]))
        self._last = self._telegram.sent[seen]
        assert (self._last.chat, self._last.topic) == (self._chat, self._topic)
        return self._last.shown.text


class InDiscord:
    """With `slash`, they use commands. Otherwise they write, and in a server mention the bot."""

    def __init__(self, discord, channel=1, guild=None, slash=False):
        self._discord, self._slash = discord, slash
        self._place = {"channel": channel, "guild": guild}

    async def say(self, text, **fields):
        if self._slash:
            name, _, words = (text if text.startswith("/") else f"/ask {text}")[1:].partition(" ")
            [command] = [x for x in self._discord.commands if x["name"] == name]
            options = {command["options"][0]["name"]: words} if words else {}
            asked = await self._discord.use(name, **self._place, rights=MANAGE_SERVER, **options)
            return await self._answer(lambda: asked.messages)
        posted = self._discord.posted[self._place["channel"]]
        seen, mention = len(posted), f"<@{APPLICATION}> " * bool(self._place["guild"])
        await self._discord.say(mention + text, **self._place, **fields)
        return await self._answer(lambda: posted[seen:])

    async def send(self, content, name, words=""):
        return await self.say(words, attachments=[self._discord.upload(content, name)])

    async def press(self, label, data=None):
        data = data or self.last.buttons[label]
        asked = await self._discord.press(self.last, data, **self._place, rights=MANAGE_SERVER)
        return await self._answer(lambda: asked.messages)

    async def _answer(self, messages):
        self.last = (await until(lambda: _answers(messages())))[0]
        return self.last.text
