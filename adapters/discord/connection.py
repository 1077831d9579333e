"""Starts, connects and stops the Discord bot."""

import asyncio
import logging
import re

import aiohttp
import discord

from adapters.delivery import Courier
from adapters.discord.sender import NEEDED, DiscordSender
from adapters.discord.slash import slash_command
from adapters.dispatch import Dispatcher
from bot.commands import COMMANDS
from knowledge.errors import SetupError
from knowledge.store.policies import PolicyStore

TOKEN = re.compile(r"[\w-]+\.[\w-]+\.[\w-]+", re.ASCII)
NEW_TOKEN = (
    "Open your application at https://discord.com/developers/applications, "
    "choose Bot, then Reset Token, and copy the new one."
)
MALFORMED = f"FINEPRINT_DISCORD_TOKEN is not a bot token (three parts, joined by dots). {NEW_TOKEN}"
REJECTED = f"Discord rejected FINEPRINT_DISCORD_TOKEN: it is mistyped or was reset. {NEW_TOKEN}"
AUTHENTICATION_FAILED = 4004
START_SECONDS = 60

log = logging.getLogger(__name__)


class DiscordBot:
    def __init__(self, token: str, dispatcher: Dispatcher, store: PolicyStore) -> None:
        if not TOKEN.fullmatch(token):
            raise SetupError(MALFORMED)
        self._token, self._dispatcher = token, dispatcher
        self._start_deadline = asyncio.timeout(None)
        self._connected = False
        # Otherwise every start warns that the voice libraries are missing.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        self._client = discord.Client(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self._courier = Courier(store, DiscordSender(self._client))
        self._client.event(self.on_connect)
        self._tree = discord.app_commands.CommandTree(self._client)
        for command in COMMANDS:
            self._tree.add_command(slash_command(command, dispatcher))

    async def run(self) -> None:
        """Answer commands until cancelled. Raises SetupError if the bot cannot run."""
        async with self._client:
            try:
                async with self._start_deadline:
                    self._start_deadline.reschedule(self._client.loop.time() + START_SECONDS)
                    await self._client.login(self._token)
                    await self._tree.sync()
                    async with self._courier.delivering():
                        await self._client.connect()
            except discord.LoginFailure:
                raise SetupError(REJECTED) from None
            # discord.py 2.7 raises AttributeError when its first connection to the gateway fails.
            except (
                discord.DiscordException,
                aiohttp.ClientError,
                OSError,
                AttributeError,
            ) as error:
                if self._connected and isinstance(error, AttributeError):
                    raise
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
