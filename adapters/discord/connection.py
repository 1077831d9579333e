"""Starts, connects and stops the Discord bot."""

import asyncio
import logging
import re

import aiohttp
import discord

from adapters.delivery import Courier
from adapters.discord.incoming import Inbox
from adapters.discord.sender import NEEDED, DiscordSender
from adapters.discord.servers import Servers
from adapters.discord.slash import command_tree, sync_if_changed
from adapters.dispatch import Dispatcher
from bot.suggestions import Suggestions
from knowledge.errors import SetupError
from knowledge.store.policies import PolicyStore

TOKEN = re.compile(r"[\w-]+\.[\w-]+\.[\w-]+", re.ASCII)
NEW_TOKEN = (
    "Open your application at https://discord.com/developers/applications, "
    "choose Bot, then Reset Token, and copy the new one."
)
MALFORMED = f"FINEPRINT_DISCORD_TOKEN is not a bot token (three parts, joined by dots). {NEW_TOKEN}"
REJECTED = f"Discord rejected FINEPRINT_DISCORD_TOKEN: it is mistyped or was reset. {NEW_TOKEN}"
USER_INSTALL = (
    "https://discord.com/oauth2/authorize?client_id={}&integration_type=1"
    "&scope=applications.commands"
)
AUTHENTICATION_FAILED = 4004
START_SECONDS = 60
GUILD_SECONDS = 2.0  # of silence, after which every server is taken to have arrived

log = logging.getLogger(__name__)


class DiscordBot:
    def __init__(
        self, token: str, dispatcher: Dispatcher, store: PolicyStore, suggestions: Suggestions
    ) -> None:
        if not TOKEN.fullmatch(token):
            raise SetupError(MALFORMED)
        self._token, self._dispatcher, self._store = token, dispatcher, store
        self._start_deadline = asyncio.timeout(None)
        self._connected = False
        # Otherwise every start warns that the voice libraries are missing.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        self._client = discord.AutoShardedClient(
            intents=discord.Intents(guilds=True, guild_messages=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=GUILD_SECONDS,
        )
        self._courier = Courier(store, DiscordSender(self._client))
        inbox, servers = Inbox(self._client, dispatcher), Servers(self._client, store.chats)
        for listener in (
            self.on_connect,
            inbox.on_message,
            inbox.on_interaction,
            servers.on_guild_available,
            servers.on_guild_remove,
            servers.on_ready,
        ):
            setattr(self._client, listener.__name__, listener)
        self._tree = command_tree(self._client, inbox, suggestions)

    async def run(self) -> None:
        """Answer commands until cancelled. Raises SetupError if the bot cannot run."""
        async with self._client:
            try:
                async with self._start_deadline:
                    self._start_deadline.reschedule(self._client.loop.time() + START_SECONDS)
                    await self._client.login(self._token)
                    await sync_if_changed(self._tree, self._store.facts)
                    async with self._courier.delivering():
                        await self._client.connect()
            except discord.LoginFailure:
                raise SetupError(REJECTED) from None
            except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
                raise SetupError(_explain(error)) from None
            finally:
                await self._dispatcher.drain()

    async def on_connect(self) -> None:
        if self._connected:
            return
        self._connected = True
        self._start_deadline.reschedule(None)
        assert self._client.application_id
        invite = discord.utils.oauth_url(self._client.application_id, permissions=NEEDED)
        log.info("Discord is ready. Add the bot to a server: %s", invite)
        own = USER_INSTALL.format(self._client.application_id)
        log.info("Or add it to your own account, to ask in any chat: %s", own)


def _explain(error: Exception) -> str:
    if isinstance(error, discord.ConnectionClosed):
        if error.code == AUTHENTICATION_FAILED:
            return REJECTED
        problem = f"Discord closed the connection with code {error.code}"
    elif isinstance(error, discord.HTTPException):
        problem = f"Discord answered with HTTP status {error.status}"
    else:
        problem = "Discord could not be reached"
    return (
        f"{problem}. Check the network and https://discordstatus.com, "
        "or unset FINEPRINT_DISCORD_TOKEN to run without Discord."
    )
