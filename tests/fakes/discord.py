"""A stand-in for Discord's API and gateway that parses markdown and enforces the limits."""

import itertools
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.fakes.platform import Platform, until, utf16

TOKEN = "loopback.only.discord-token"
APPLICATION = "4242"
BOT = {
    "id": APPLICATION,
    "username": "Fineprint",
    "discriminator": "0",
    "avatar": None,
    "bot": True,
}
PERSON = {"id": "7", "username": "ada", "discriminator": "0", "avatar": None}
PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15
MANAGE_SERVER = 1 << 5
POSTING = 1 << 10 | 1 << 11 | 1 << 14  # view the channel, send messages, embed links

# Discord's markdown, after simple-markdown: at each position, the first rule that matches wins.
BODY = r"(?:\\.|[^\\])+?"
RULES = [
    ("escape", r"\\(?P<inner>[^0-9A-Za-z\s])"),
    ("quote", r"^> (?P<inner>[^\n]*)"),
    ("block", r"^ *(?:#{1,3}|-#|>>>|[-*+]|\d+\.) +(?P<inner>[^\n]*)"),
    ("link", rf"\[(?P<inner>{BODY})\]\(<?(?P<url>[^\s()<>]+)>?\)"),
    ("link", r"<(?P<inner>(?P<url>[^:\s>]+:/[^\s>]+))>"),
    ("link", r"(?P<inner>(?P<url>(?:https?|steam)://[^\s<]+))"),
    ("mention", r"(?P<inner><(?:@[!&]?|#|t:|/[\w ]+:|a?:\w+:)\d+[^>]*>|@everyone|@here)"),
    ("emoji", r"(?P<inner>:[a-z_]+:)"),
    ("code", r"(?P<ticks>`+)(?P<inner>.+?)(?P=ticks)"),
    ("bold", rf"\*\*(?P<inner>{BODY})\*\*(?!\*)"),
    ("style", rf"(?P<mark>__|~~|\|\||\*|_)(?P<inner>{BODY})(?P=mark)"),
]
RULES = [(kind, re.compile(rule, re.DOTALL | re.MULTILINE)) for kind, rule in RULES]
PLAIN = re.compile(r"(?:(?<=[^\n])(?!https?:|steam:)[^\\\[<@:`*_~|\n])+")


@dataclass
class Shown:
    """A message as a person sees it. `marks` pairs each piece of formatting with its text."""

    text: str = ""
    marks: list = field(default_factory=list)
    links: list = field(default_factory=list)

    def within(self, kind):
        return [text for name, text in self.marks if name == kind]


def parse(markup):
    shown = Shown()
    shown.text = _read(markup, shown)
    return shown


def _read(markup, shown):
    text, position = "", 0
    while position < len(markup):
        if plain := PLAIN.match(markup, position):
            text, position = text + plain[0], plain.end()
            continue
        matches = ((kind, rule.match(markup, position)) for kind, rule in RULES)
        kind, match = next(((kind, match) for kind, match in matches if match), (None, None))
        if not match:
            text, position = text + markup[position], position + 1
            continue
        nests = kind in ("quote", "block", "bold", "style")
        inner = _read(match["inner"], shown) if nests else match["inner"]
        if kind != "escape":
            shown.marks.append((kind, inner))
        if kind == "link":
            shown.links.append(match["url"])
        text, position = text + inner, match.end()
    return text


@dataclass
class Asked:
    """One interaction: each version of its response, its follow-ups, and its files by name."""

    id: str
    deferred: bool = False
    deleted: bool = False
    versions: list = field(default_factory=list)
    followups: list = field(default_factory=list)
    files: dict = field(default_factory=dict)

    @property
    def messages(self):
        return self.versions[-1:] + self.followups

    @property
    def text(self):
        return "\n\n".join(shown.text for shown in self.messages)

    async def showing(self, words):
        await until(lambda: words in self.text)
        return self


def _json(body, status=200, **headers):
    # discord.py reads a body as JSON only if its type has no charset.
    headers["Content-Type"] = "application/json"
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


async def _contents(request):
    """A message's JSON, and its files by name."""
    if request.content_type == "application/json":
        return await request.json(), {}
    form = await request.post()
    uploads = [value for name, value in form.items() if name.startswith("files[")]
    return json.loads(form["payload_json"]), {x.filename: x.file.read() for x in uploads}


class FakeDiscord(Platform):
    """Clear `gateway_open` to refuse sockets, or set `close_code` to end them on IDENTIFY."""

    def __init__(self):
        super().__init__()
        self.token = TOKEN
        self.commands, self.asked = [], {}
        self.gateway_open, self.close_code, self.rate_limit_next = True, None, False
        self.intents = self._socket = None
        self.largest_file = 10 * 2**20
        self.own_rights, self.lost_channels, self.posted = POSTING, set(), defaultdict(list)
        self._ids, self._uploads = itertools.count(1000), {}

    @property
    def gateway(self):
        return self.url.replace("http", "ws") + "/gateway"

    def routes(self):
        hook = f"/webhooks/{APPLICATION}/{{token}}"
        return [
            web.get("/users/@me", self._user),
            web.get("/oauth2/applications/@me", self._application),
            web.put(f"/applications/{APPLICATION}/commands", self._sync),
            web.get("/gateway", self._gateway),
            web.post("/interactions/{id}/{token}/callback", self._callback),
            web.patch(f"{hook}/messages/@original", self._write),
            web.post(hook, self._write),
            web.post("/channels/{id}/messages", self._post),
            web.get("/attachments/{id}", self._download),
        ]

    async def ready(self):
        await until(lambda: self._socket is not None)

    async def use(self, name, channel=1, guild=None, rights=0, **options):
        """Use a slash command, in a direct message or in the server `guild`. Bytes are a file."""
        command = next(command for command in self.commands if command["name"] == name)
        declared = {option["name"]: option for option in command["options"]}
        assert all(key in options for key, x in declared.items() if x["required"])
        files = {key: self._upload(x) for key, x in options.items() if isinstance(x, bytes)}
        options |= {key: file["id"] for key, file in files.items()}
        asked = Asked(str(next(self._ids)))
        self.asked[f"secret-{asked.id}"] = asked
        values = [{"name": k, "type": declared[k]["type"], "value": v} for k, v in options.items()]
        place = {"user": PERSON, "channel": {"id": str(channel), "type": 1}}
        if guild:
            text_channel = {"id": str(channel), "type": 0, "name": "general", "position": 0}
            member = {"user": PERSON, "roles": [], "flags": 0, "permissions": str(rights)}
            place = {"guild_id": str(guild), "member": member, "channel": text_channel}
        interaction = {
            "id": asked.id,
            "application_id": APPLICATION,
            "type": 2,
            "token": f"secret-{asked.id}",
            "version": 1,
            "attachment_size_limit": self.largest_file,
            "app_permissions": str(self.own_rights),
            "data": {"id": command["id"], "name": name, "type": 1, "options": values},
        }
        interaction["data"]["resolved"] = {"attachments": {x["id"]: x for x in files.values()}}
        await self._dispatch(self._socket, "INTERACTION_CREATE", interaction | place)
        return asked

    def _upload(self, content):
        self._uploads[name := str(next(self._ids))] = content
        url = f"{self.url}/attachments/{name}"
        return {"id": name, "filename": "file", "size": len(content), "url": url, "proxy_url": url}

    async def _download(self, request):
        return web.Response(body=self._uploads[request.match_info["id"]])

    async def _dispatch(self, socket, event, data):
        await socket.send_json({"op": 0, "t": event, "s": next(self._ids), "d": data})

    async def _user(self, request):
        if request.headers.get("Authorization") != f"Bot {self.token}":
            return _json({"message": "401: Unauthorized", "code": 0}, 401)
        return _json(BOT)

    async def _application(self, request):
        about = {"id": APPLICATION, "name": "Fineprint", "description": "", "icon": None}
        access = {"verify_key": "", "bot_public": True, "bot_require_code_grant": False}
        return _json({**about, **access, "owner": PERSON})

    async def _sync(self, request):
        commands = await request.json()
        for item in (item for command in commands for item in (command, *command["options"])):
            if not re.fullmatch(r"[a-z0-9_-]{1,32}", item["name"]):
                return self._refuse("a command's name is invalid")
            if not 1 <= len(item["description"]) <= 100:
                return self._refuse("a description must have 1 to 100 characters")
        self.commands = [
            {**command, "id": str(next(self._ids)), "application_id": APPLICATION}
            for command in commands
        ]
        return _json(self.commands)

    async def _gateway(self, request):
        if not self.gateway_open:
            return web.Response(status=503)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            payload = frame.json() if frame.type == WSMsgType.TEXT else {"op": None}
            if payload["op"] == 1:
                await socket.send_json({"op": 11})
            elif payload["op"] == 2:
                await self._identify(socket, payload["d"])
        return socket

    async def _identify(self, socket, identity):
        self.intents = identity["intents"]
        if code := 4014 if self.intents & PRIVILEGED_INTENTS else self.close_code:
            await socket.close(code=code)
            return
        session = {"session_id": "session", "resume_gateway_url": self.gateway}
        await self._dispatch(socket, "READY", {"user": BOT, "guilds": [], **session})
        self._socket = socket

    async def _callback(self, request):
        asked = self.asked[request.match_info["token"]]
        if asked.deferred or (await request.json())["type"] != 5:
            return self._refuse("expected one deferral")
        asked.deferred = True
        return _json({"interaction": {"id": asked.id, "type": 2}})

    async def _write(self, request):
        asked, (body, files) = self.asked[request.match_info["token"]], await _contents(request)
        editing = request.method == "PATCH"
        if not asked.deferred:
            return self._refuse("wrote to an interaction that was not acknowledged")
        if self.rate_limit_next:
            return self._rate_limited()
        if editing and asked.deleted:
            return _json({"message": "Unknown Message", "code": 10008}, 404)
        content = body.get("content") or ""
        descriptions = [embed.get("description", "") for embed in body.get("embeds", [])]
        if problem := self._problem(body, content, descriptions, files):
            return self._refuse(problem)
        asked.files |= files
        if markup := "\n".join([content, *descriptions]).strip():
            (asked.versions if editing else asked.followups).append(parse(markup))
        return _json(self._message(content))

    async def _post(self, request):
        channel, body = int(request.match_info["id"]), await request.json()
        descriptions = [embed["description"] for embed in body["embeds"]]
        if self.rate_limit_next:
            return self._rate_limited()
        if channel in self.lost_channels:
            return _json({"message": "Missing Access", "code": 50001}, 403)
        if not (body.get("enforce_nonce") and len(body["nonce"]) <= 25):
            return self._refuse("a repeat would be shown")
        if problem := self._problem(body, "", descriptions):
            return self._refuse(problem)
        self.posted[channel].append(parse("\n".join(descriptions)))
        return _json(self._message(""))

    def _rate_limited(self):
        self.rate_limit_next = False
        return _json({"retry_after": 0.05, "global": False}, 429, Via="1.1 google")

    def _problem(self, body, content, descriptions, files=None):
        if files and (len(files) > 10 or max(map(len, files.values())) > self.largest_file):
            return "the files are too many or too large"
        sizes = [utf16(description) for description in descriptions]
        if utf16(content) > 2000 or len(sizes) > 10 or sum(sizes) > 6000 or max([0, *sizes]) > 4096:
            return "the message is too long"
        if not all(text.strip() for text in descriptions or ([] if files else [content])):
            return "the message is empty"
        if body.get("allowed_mentions") != {"parse": []}:
            return "mentions were left on"
        if parse(content).links and not body.get("flags", 0) & 4:
            return "a link would get a preview"
        return None

    def _refuse(self, problem):
        self.violations.append(problem)
        return _json({"message": "Invalid Form Body", "code": 50035}, 400)

    def _message(self, content):
        lists = {name: [] for name in ("attachments", "embeds", "mentions", "mention_roles")}
        flags = {name: False for name in ("pinned", "mention_everyone", "tts")}
        about = {"id": str(next(self._ids)), "channel_id": "1", "author": BOT, "type": 0}
        return {**lists, **flags, **about, "content": content, "edited_timestamp": None}
