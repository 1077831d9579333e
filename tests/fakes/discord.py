"""A stand-in for Discord's API and gateway that enforces the limits."""

import itertools
import json
import os
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import WSMsgType, web

from tests.fakes.discord_markdown import parse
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
PERSON = {"id": "7", "username": "lovelace", "discriminator": "0", "avatar": None}
PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15
MANAGE_SERVER = 1 << 5
POSTING = 1 << 10 | 1 << 11 | 1 << 14 | 1 << 15  # view, send, embed links, attach files

HIDDEN = 1 << 6
SLASH, BUTTON, TYPING = 2, 3, 4


@dataclass
class Asked:
    """One interaction: each version of its response, its follow-ups, and its files by name."""

    id: str
    deferred: bool = False
    hidden: bool = False
    deleted: bool = False
    choices: list | None = None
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


def _text_channel(channel):
    return {"id": str(channel), "type": 0, "name": "general", "position": 0}


def _shown(body, hidden=False):
    shown = parse("\n".join([body.get("content") or "", *_descriptions(body)]).strip())
    shown.buttons, shown.hidden = {x["label"]: x["custom_id"] for x in _buttons(body)}, hidden
    return shown


def _descriptions(body):
    return [embed.get("description", "") for embed in body.get("embeds") or []]


def _buttons(body):
    return [button for row in body.get("components") or [] for button in row["components"]]


class FakeDiscord(Platform):
    """Clear `gateway_open` to refuse sockets, or set `close_code` to end them on IDENTIFY.

    The bot is a member of `guilds`, each with its channels. It is told to open `shards`.
    """

    def __init__(self):
        super().__init__()
        self.token = TOKEN
        self.commands, self.asked = [], {}
        self.gateway_open, self.close_code, self.rate_limit_next = True, None, False
        self.intents = self._socket = None
        self.locale = "en-GB"  # the person's setting
        self.largest_file = 10 * 2**20
        self.own_rights, self.refused_channels, self.posted = POSTING, {}, defaultdict(list)
        self._ids, self._uploads = itertools.count(1000), {}
        self.guilds, self.shards, self.identified = {3: [9], 99: [1]}, 1, []
        self.syncs = self.resumes = self.refusals = 0
        self._posts, self._responses = {}, {}

    @property
    def gateway(self):
        return self.url.replace("http", "ws") + "/gateway"

    @property
    def for_a_process(self):
        """The environment that leads another process's discord.py here."""
        folders = [Path(__file__).with_name("startup"), Path(__file__).parents[2]]
        return {"PYTHONPATH": os.pathsep.join(map(str, folders)), "FAKE_DISCORD": self.url}

    def routes(self):
        hook = f"/webhooks/{APPLICATION}/{{token}}"
        return [
            web.get("/users/@me", self._user),
            web.get("/oauth2/applications/@me", self._application),
            web.put(f"/applications/{APPLICATION}/commands", self._sync),
            web.get("/gateway", self._gateway),
            web.get("/gateway/bot", self._sharding),
            web.patch("/channels/{id}/messages/{message}", self._edit),
            web.post("/interactions/{id}/{token}/callback", self._callback),
            web.patch(f"{hook}/messages/@original", self._write),
            web.post(hook, self._write),
            web.post("/channels/{id}/messages", self._post),
            web.get("/attachments/{id}", self._download),
        ]

    @property
    def connected(self):
        return self._socket is not None

    async def ready(self):
        await until(lambda: self.connected)

    async def use(self, name, channel=1, guild=None, rights=0, **options):
        """Use a slash command, in a direct message or in the server `guild`. Bytes are a file."""
        command = self._command(name)
        declared = {option["name"]: option for option in command["options"]}
        assert all(key in options for key, x in declared.items() if x["required"])
        files = {key: self.upload(x) for key, x in options.items() if isinstance(x, bytes)}
        options |= {key: file["id"] for key, file in files.items()}
        values = [{"name": k, "type": declared[k]["type"], "value": v} for k, v in options.items()]
        data = {"id": command["id"], "name": name, "type": 1, "options": values}
        data["resolved"] = {"attachments": {x["id"]: x for x in files.values()}}
        return await self._interact(SLASH, data, channel, guild, rights)

    async def press(self, shown, data, channel=1, guild=None, rights=0):
        message = self._message("") | {"embeds": [{"description": shown.markup}]}
        button = {"custom_id": data, "component_type": 2}
        return await self._interact(BUTTON, button, channel, guild, rights, message=message)

    async def point_at(self, content, name, guild=None):
        """Use a message's context menu."""
        message = self._message(content) | {"author": PERSON}
        data = {"id": self._command(name)["id"], "name": name, "type": 3}
        data |= {"target_id": message["id"], "resolved": {"messages": {message["id"]: message}}}
        return await self._interact(SLASH, data, 1, guild, 0)

    async def type_in(self, name, typed, channel=1):
        """The choices offered while typing a command's first option."""
        command = self._command(name)
        option = {"name": command["options"][0]["name"], "type": 3, "value": typed, "focused": True}
        data = {"id": command["id"], "name": name, "type": 1, "options": [option]}
        asked = await self._interact(TYPING, data, channel, None, 0)
        await until(lambda: asked.choices is not None)
        return asked.choices

    async def say(self, content, channel=1, guild=None, **fields):
        """In a server, only a message that mentions the bot comes with its text."""
        mentions = [BOT] * (f"<@{APPLICATION}>" in content)
        message = self._message(content if mentions or not guild else "")
        message |= {"author": PERSON, "channel_id": str(channel), "mentions": mentions, **fields}
        if guild:
            message |= {"guild_id": str(guild), "member": {"roles": [], "flags": 0}}
        await self._dispatch(self._socket, "MESSAGE_CREATE", message)

    async def showing(self, words, channel=1):
        return (await until(lambda: [x for x in self.posted[channel] if words in x.text]))[0]

    async def remove_bot(self, guild, outage=False):
        gone = {"id": str(guild)} | ({"unavailable": True} if outage else {})
        await self._dispatch(self._socket, "GUILD_DELETE", gone)

    async def drop_connection(self, code=4000):
        socket, self._socket = self._socket, None
        await socket.close(code=code)

    def upload(self, content, name="file", **fields):
        self._uploads[key := str(next(self._ids))] = content
        url = f"{self.url}/attachments/{key}"
        about = {"id": key, "filename": name, "size": len(content)}
        return {**about, "url": url, "proxy_url": url, **fields}

    def _command(self, name):
        return next(command for command in self.commands if command["name"] == name)

    async def _interact(self, kind, data, channel, guild, rights, **more):
        asked = Asked(str(next(self._ids)))
        self.asked[f"secret-{asked.id}"] = asked
        place = {"user": PERSON, "channel": {"id": str(channel), "type": 1}, "context": 1}
        if guild:
            member = {"user": PERSON, "roles": [], "flags": 0, "permissions": str(rights)}
            place = {"guild_id": str(guild), "member": member, "channel": _text_channel(channel)}
            owners = {"0": str(guild)} if guild in self.guilds else {"1": PERSON["id"]}
            place |= {"context": 0, "authorizing_integration_owners": owners}
        interaction = {
            "id": asked.id,
            "application_id": APPLICATION,
            "type": kind,
            "token": f"secret-{asked.id}",
            "version": 1,
            "attachment_size_limit": self.largest_file,
            "app_permissions": str(self.own_rights),
            "data": data,
            "locale": self.locale,
        }
        await self._dispatch(self._socket, "INTERACTION_CREATE", interaction | place | more)
        return asked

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
        commands, self.syncs = await request.json(), self.syncs + 1
        for item in (
            item
            for command in commands
            if command["type"] == 1
            for item in (command, *command["options"])
        ):
            if not re.fullmatch(r"[a-z0-9_-]{1,32}", item["name"]):
                return self._refuse("a command's name is invalid")
            descriptions = [item["description"], *item["description_localizations"].values()]
            if not all(1 <= len(description) <= 100 for description in descriptions):
                return self._refuse("a description must have 1 to 100 characters")
        self.commands = [
            {
                "description": "",
                **command,
                "id": str(next(self._ids)),
                "application_id": APPLICATION,
            }
            for command in commands
        ]
        return _json(self.commands)

    async def _gateway(self, request):
        if not self.gateway_open:
            return web.Response(status=503)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        try:
            await self._converse(socket)
        finally:
            if self._socket is socket:
                self._socket = None
        return socket

    async def _converse(self, socket):
        async for frame in socket:
            payload = frame.json() if frame.type == WSMsgType.TEXT else {"op": None}
            if payload["op"] == 1:
                await socket.send_json({"op": 11})
            elif payload["op"] == 2:
                await self._identify(socket, payload["d"])
            elif payload["op"] == 6:
                await self._dispatch(socket, "RESUMED", {})
                self._socket, self.resumes = socket, self.resumes + 1

    async def _identify(self, socket, identity):
        self.intents = identity["intents"]
        if code := 4014 if self.intents & PRIVILEGED_INTENTS else self.close_code:
            await socket.close(code=code)
            return
        session = {"session_id": "session", "resume_gateway_url": self.gateway}
        self.identified.append(shard := identity["shard"])
        own = [x for x in self.guilds if (x >> 22) % shard[1] == shard[0]]
        session |= {"shard": shard, "guilds": [{"id": str(x), "unavailable": True} for x in own]}
        await self._dispatch(socket, "READY", {"user": BOT, **session})
        for guild in own:
            await self._dispatch(socket, "GUILD_CREATE", self._guild(guild))
        if shard[0] == 0:
            self._socket = socket

    def _guild(self, guild):
        everyone = {"id": str(guild), "name": "@everyone", "permissions": str(self.own_rights)}
        return {
            "id": str(guild),
            "name": "Tea",
            "owner_id": "1",
            "unavailable": False,
            "roles": [everyone],
            "members": [{"user": BOT, "roles": [], "flags": 0}],
            "channels": [_text_channel(x) for x in self.guilds[guild]],
        }

    async def _sharding(self, request):
        limit = {"total": 1000, "remaining": 999, "reset_after": 1, "max_concurrency": 1}
        return _json({"url": self.gateway, "shards": self.shards, "session_start_limit": limit})

    async def _callback(self, request):
        asked, response = self.asked[request.match_info["token"]], await request.json()
        body = response.get("data", {})
        if asked.deferred:
            return self._refuse("the interaction was acknowledged already")
        asked.deferred, asked.hidden = True, bool(body.get("flags", 0) & HIDDEN)
        if response["type"] == 8:
            choices = [choice["value"] for choice in body["choices"]]
            if len(choices) > 25 or not all(1 <= len(x) <= 100 for x in choices):
                return self._refuse("the choices are too many or too long")
            asked.choices = choices
        elif response["type"] == 4:
            if problem := self._problem(body):
                return self._refuse(problem)
            asked.versions.append(_shown(body, asked.hidden))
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
        if not editing and bool(body.get("flags", 0) & HIDDEN) != asked.hidden:
            return self._refuse("a follow-up has other readers than its answer")
        if problem := self._problem(body, files):
            return self._refuse(problem)
        asked.files |= files
        if (shown := _shown(body, asked.hidden)).text:
            (asked.versions if editing else asked.followups).append(shown)
        message = self._message("")
        if editing and not asked.hidden:  # such a response is a message like any other
            self._responses[message["id"]] = asked
        return _json(message)

    async def _post(self, request):
        channel, (body, files) = int(request.match_info["id"]), await _contents(request)
        if self.rate_limit_next:
            return self._rate_limited()
        if code := self.refused_channels.get(channel):
            self.refusals += 1
            return _json({"message": "Refused", "code": code}, 403)
        if not (body.get("enforce_nonce") and len(body["nonce"]) <= 25):
            return self._refuse("a repeat would be shown")
        if problem := self._problem(body, files):
            return self._refuse(problem)
        message = self._message("") | {"channel_id": str(channel)}
        if not files:
            self._posts[message["id"]] = len(self.posted[channel])
            self.posted[channel].append(_shown(body))
        return _json(message)

    async def _edit(self, request):
        channel, body = int(request.match_info["id"]), await request.json()
        if problem := self._problem(body):
            return self._refuse(problem)
        if asked := self._responses.get(request.match_info["message"]):
            asked.versions.append(_shown(body))
        else:
            self.posted[channel][self._posts[request.match_info["message"]]] = _shown(body)
        return _json(self._message(""))

    def _rate_limited(self):
        self.rate_limit_next = False
        return _json({"retry_after": 0.05, "global": False}, 429, Via="1.1 google")

    def _problem(self, body, files=None):
        content, descriptions = body.get("content") or "", _descriptions(body)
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
        ids = [x["custom_id"] for x in _buttons(body) if 1 <= len(x["label"]) <= 80]
        if len({x for x in ids if 1 <= len(x) <= 100}) < len(_buttons(body)):
            return "a button is invalid, or repeated"
        return None

    def _refuse(self, problem):
        self.violations.append(problem)
        return _json({"message": "Invalid Form Body", "code": 50035}, 400)

    def _message(self, content):
        lists = {name: [] for name in ("attachments", "embeds", "mentions", "mention_roles")}
        flags = {name: False for name in ("pinned", "mention_everyone", "tts")}
        about = {"id": str(next(self._ids)), "channel_id": "1", "author": BOT, "type": 0}
        return {**lists, **flags, **about, "content": content, "edited_timestamp": None}
