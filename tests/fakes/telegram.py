"""A stand-in for Telegram's Bot API that parses HTML, detects entities and enforces the limits."""

import asyncio
import html
import itertools
import json
import re
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

from tests.fakes.platform import Platform, until, utf16

TOKEN = "4242:loopback-only_telegram-token"
BOT = {"id": 4242, "is_bot": True, "first_name": "Fineprint", "username": "FineprintBot"}
PERSON = {"id": 7, "is_bot": False, "first_name": "Ada Lovelace"}
LARGEST_FILE = 50_000_000

TAGS = {"b", "i", "u", "s", "a", "code", "pre", "blockquote"}
PIECE = re.compile(
    r'<(?P<open>\w+)(?: href="(?P<href>[^"<>]*)"| (?P<folded>expandable))?>|</(?P<close>\w+)>'
    r"|(?P<text>(?:[^<>&]|&(?:lt|gt|amp|quot|#\d+|#x[0-9a-fA-F]+);)+)"
)
# What Telegram makes tappable by itself, after the patterns noted in TDLib's MessageEntity.cpp.
DETECTED = re.compile(
    r"\b[a-z]+://\S+|[\w.]+@[\w.]+\.[a-z]{2,}|\b[a-z\d.-]+\.(?:com|me|org|net)\b(?:/\S*)?"
    r"|(?<!\w)@[A-Za-z0-9_]{2,32}\b|(?<![\w/<>])/[A-Za-z0-9_]{1,64}\b(?![/<>])"
    r"|(?<!\w)#[^\W\d]\w*|(?<!\w)\$[A-Z]{1,8}\b"
)


class Refusal(Exception):
    def __init__(self, status, description, **parameters):
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


@dataclass
class Shown:
    """A message as a person sees it. `live` is what Telegram made tappable by itself."""

    text: str
    entities: list
    live: list

    def within(self, tag):
        return [self.text[start:end] for name, start, end, _ in self.entities if name == tag]

    @property
    def folded(self):
        return [self.text[start:end] for _, start, end, how in self.entities if how == "expandable"]

    @property
    def links(self):
        return [href for name, _, _, href in self.entities if name == "a"]


def parse(markup):
    """Raises ValueError for any message that Telegram would refuse."""
    text, entities, stack, position = "", [], [], 0
    while position < len(markup):
        piece = PIECE.match(markup, position)
        if not piece:
            raise ValueError(f"can't parse entities at offset {position}")
        position = piece.end()
        if piece["text"]:
            text += html.unescape(piece["text"])
        elif tag := piece["open"]:
            _check_nesting(tag, {name for name, _, _ in stack})
            stack.append((tag, len(text), html.unescape(piece["href"] or piece["folded"] or "")))
        elif stack and stack[-1][0] == piece["close"]:
            name, start, href = stack.pop()
            entities.append((name, start, len(text), href))
        else:
            raise ValueError("can't parse entities: unmatched end tag")
    if stack:
        raise ValueError("can't parse entities: can't find end tag")
    if not text.strip():
        raise ValueError("message text is empty")
    if utf16(text) > 4096:
        raise ValueError("message is too long")
    if sum(len(href) for *_, href in entities) > 9500:
        raise ValueError("ENTITIES_TOO_LONG")
    entities = sorted(entities, key=lambda entity: entity[1])[:100]
    shields = [(start, end) for name, start, end, _ in entities if name in ("code", "pre", "a")]
    live = [
        found[0]
        for found in DETECTED.finditer(text)
        if not any(start < found.end() and found.start() < end for start, end in shields)
    ]
    return Shown(text, entities, live)


def _check_nesting(tag, outer):
    if tag not in TAGS:
        raise ValueError(f"can't parse entities: unsupported start tag {tag}")
    code = {"code", "pre"}
    if tag in outer or outer & code or (tag in code and outer - {"blockquote"}):
        raise ValueError(f"{tag} can't be inside {outer}")


def _buttons(form):
    rows = json.loads(form.get("reply_markup", "{}")).get("inline_keyboard", [])
    buttons = {key["text"]: key["callback_data"] for row in rows for key in row}
    if not all(label.strip() and 1 <= len(data.encode()) <= 64 for label, data in buttons.items()):
        raise ValueError("BUTTON_DATA_INVALID")
    return buttons


@dataclass
class Sent:
    """One of the bot's messages, with each version that it has had."""

    id: int
    chat: int
    topic: int | None
    reply_to: int | None
    versions: list = field(default_factory=list)
    buttons: dict = field(default_factory=dict)

    @property
    def shown(self):
        return self.versions[-1]


@dataclass
class SentFile:
    chat: int
    topic: int | None
    name: str
    content: bytes


class FakeTelegram(Platform):
    """Chats with positive ids are private; the others are groups.

    The person is an admin of the groups in `admins`. A method in `hangs` is never answered.
    In the chats of `without_markup`, every message with markup is refused.
    """

    def __init__(self):
        super().__init__()
        self.token = TOKEN
        self.menu, self.sent, self.calls, self.files = [], [], [], []
        self._updates, self._arrived = [], asyncio.Event()
        self._ids = itertools.count(1)
        self._refusals = defaultdict(list)
        self.admins, self.hangs, self.refused_chats, self._uploads = set(), set(), {}, {}
        self.without_markup = set()
        self.answered, self.webhook, self.last_update = {}, None, None

    def routes(self):
        return [
            web.post("/bot{token}/{method}", self._call),
            web.get("/file/bot{token}/{file}", self._download),
        ]

    def say(self, text=None, chat=7, topic=None, kind="message", **fields):
        """Deliver a message to the bot, and return its id."""
        message = {**self._message(next(self._ids), chat, PERSON), **fields}
        if text is not None:
            message["text"] = text
            if command := re.match(r"/\w+(@\w+)?", text):
                message["entities"] = [
                    {"type": "bot_command", "offset": 0, "length": command.end()}
                ]
        if topic:
            message |= {"message_thread_id": topic, "is_topic_message": True}
        self.deliver(**{kind: message})
        return message["message_id"]

    def say_as(self, person, text):
        """In that person's own chat with the bot."""
        return self.say(text, person, **{"from": PERSON | {"id": person}})

    def deliver(self, **update):
        self.last_update = {"update_id": next(self._ids), **update}
        self._updates.append(self.last_update)
        self._arrived.set()

    def press(self, sent, data):
        """Press a button under one of the bot's messages. Returns the key into `answered`."""
        message = self._message(sent.id, sent.chat, BOT)
        if sent.topic:
            message |= {"message_thread_id": sent.topic, "is_topic_message": True}
        query = {"id": str(next(self._ids)), "from": PERSON, "chat_instance": "1"}
        self.deliver(callback_query=query | {"message": message, "data": data})
        return query["id"]

    async def type_inline(self, words):
        query = {"id": str(next(self._ids)), "from": PERSON, "query": words, "offset": ""}
        self.deliver(inline_query=query)
        return await until(lambda: self.answered.get(query["id"]))

    def remove_bot(self, chat):
        old, new = ({"user": BOT, "status": status} for status in ("member", "left"))
        change = {"old_chat_member": old, "new_chat_member": new}
        self.deliver(my_chat_member=self._message(0, chat, PERSON) | change)

    def earlier(self, chat, sender, **fields):
        """A message to pass as `reply_to_message`."""
        return {**self._message(next(self._ids), chat, sender), **fields}

    def refuse_next(self, method, status, description, **parameters):
        self._refusals[method].append(Refusal(status, description, **parameters))

    def refuse_chat(self, chat, status, description, **parameters):
        self.refused_chats[str(chat)] = Refusal(status, description, **parameters)

    def upload(self, content, name=None):
        """A file to pass as `document`."""
        self._uploads[key := str(next(self._ids))] = content
        return {"file_id": key, "file_unique_id": key, "file_size": len(content), "file_name": name}

    def lose(self, document):
        """Answer 404 for an uploaded file, as a self-hosted server does."""
        self._uploads[document["file_id"]] = None
        return document

    def forget_updates(self):
        self._updates.clear()

    def revoke(self):
        self.token = None
        self._arrived.set()

    def texts(self, chat=7):
        return [sent.shown.text for sent in self.sent if sent.chat == chat]

    async def showing(self, words, chat=7):
        """Wait for a message in `chat` that holds `words`."""
        found = await until(
            lambda: [s for s in self.sent if s.chat == chat and words in s.shown.text]
        )
        return found[0]

    async def ready(self):
        await until(lambda: "getUpdates" in self.called or self.webhook)

    @property
    def called(self):
        return [method for method, _ in self.calls]

    def _message(self, number, chat, sender):
        place = {"id": chat, "type": "private" if chat > 0 else "supergroup"}
        return {"message_id": number, "date": 1700000000, "chat": place, "from": sender}

    async def _call(self, request):
        method, form = request.match_info["method"], await request.post()
        self.calls.append((method, time.monotonic()))
        try:
            if request.match_info["token"] != self.token:
                raise Refusal(401, "Unauthorized")
            if method in self.hangs:
                await asyncio.Event().wait()
            if refusal := self.refused_chats.get(form.get("chat_id")):
                raise refusal
            if form.get("parse_mode") and form.get("chat_id") in map(str, self.without_markup):
                raise Refusal(400, "Bad Request: can't parse entities: unsupported start tag")
            if self._refusals[method]:
                raise self._refusals[method].pop(0)
            try:
                result = await getattr(self, f"_{method}")(form)
            except ValueError as error:
                self.violations.append(f"{method}: {error}")
                raise Refusal(400, f"Bad Request: {error}") from None
        except Refusal as refusal:
            return web.json_response(refusal.body, status=refusal.status)
        return web.json_response({"ok": True, "result": result})

    async def _getMe(self, form):
        return BOT

    async def _getChatMember(self, form):
        status = "creator" if int(form["chat_id"]) in self.admins else "member"
        return {"status": status, "user": PERSON, "is_anonymous": False}

    async def _getChatAdministrators(self, form):
        owner = PERSON if int(form["chat_id"]) in self.admins else PERSON | {"id": 1}
        return [{"status": "creator", "user": owner, "is_anonymous": False}]

    async def _getFile(self, form):
        if (name := form["file_id"]) not in self._uploads:
            raise Refusal(400, "Bad Request: invalid file_id")
        return {"file_id": name, "file_unique_id": name, "file_path": name}

    async def _download(self, request):
        content = self._uploads[request.match_info["file"]]
        return web.Response(body=content, status=404 if content is None else 200)

    async def _deleteWebhook(self, form):
        return True

    async def _setWebhook(self, form):
        if not form["url"].startswith("https:"):
            raise Refusal(400, "Bad Request: bad webhook: An HTTPS URL must be provided")
        self.webhook = dict(form)
        return True

    async def _answerCallbackQuery(self, form):
        self.answered[form["callback_query_id"]] = dict(form)
        return True

    async def _answerInlineQuery(self, form):
        results, button = json.loads(form["results"]), json.loads(form.get("button", "null"))
        if button and not re.fullmatch(r"[\w-]{1,64}", button["start_parameter"], re.ASCII):
            raise ValueError("the start parameter is invalid")
        if form.get("is_personal", "").lower() != "true":
            raise ValueError("the answer would be cached for everyone")
        shown = [parse(x["input_message_content"]["message_text"]) for x in results]
        self.answered[form["inline_query_id"]] = shown, button
        return True

    async def _setMyCommands(self, form):
        menu = [(c["command"], c["description"]) for c in json.loads(form["commands"])]
        if language := form.get("language_code"):
            self.menus[language] = menu
        else:
            self.menu, self.menus = menu, {}
        for name, description in menu:
            if not re.fullmatch(r"[a-z0-9_]{1,32}", name) or not 1 <= len(description) <= 256:
                raise ValueError("BOT_COMMAND_INVALID")
        return True

    async def _getUpdates(self, form):
        self._updates = [u for u in self._updates if u["update_id"] >= int(form.get("offset", 0))]
        wanted = json.loads(form.get("allowed_updates", "null"))
        if wanted and not {"message", "callback_query", "inline_query", "my_chat_member"} <= {
            *wanted
        }:
            raise ValueError("some updates would never come")
        if not self._updates:
            self._arrived.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), float(form.get("timeout", 0)))
        return self._updates[:100]

    async def _sendMessage(self, form):
        topic = int(form["message_thread_id"]) if "message_thread_id" in form else None
        reply_to = json.loads(form.get("reply_parameters", "{}")).get("message_id")
        sent = Sent(next(self._ids), int(form["chat_id"]), topic, reply_to, [self._shown(form)])
        sent.buttons = _buttons(form)
        self.sent.append(sent)
        return self._message(sent.id, sent.chat, BOT)

    async def _sendDocument(self, form):
        topic = int(form["message_thread_id"]) if "message_thread_id" in form else None
        upload = form["document"]
        sent = SentFile(int(form["chat_id"]), topic, upload.filename, upload.file.read())
        if not 0 < len(sent.content) <= LARGEST_FILE:
            raise ValueError("the file is empty or too large")
        self.files.append(sent)
        return self._message(next(self._ids), sent.chat, BOT)

    async def _editMessageText(self, form):
        wanted = (int(form["chat_id"]), int(form["message_id"]))
        for sent in self.sent:
            if (sent.chat, sent.id) == wanted:
                sent.versions.append(self._shown(form))
                sent.buttons = _buttons(form)
                return self._message(sent.id, sent.chat, BOT)
        raise Refusal(400, "Bad Request: message to edit not found")

    def _shown(self, form):
        if not json.loads(form.get("link_preview_options", "{}")).get("is_disabled"):
            self.violations.append("link previews were left on")
        return parse(
            form["text"] if form.get("parse_mode") == "HTML" else html.escape(form["text"])
        )
