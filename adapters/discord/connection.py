"""Starts, connects and stops the Discord bot."""

import asyncio
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import aiohttp
import discord

from adapters.chat.delivery import AlertDelivery
from adapters.chat.dispatch import Dispatcher
from adapters.chat.recovery import recovering
from adapters.discord.incoming import DiscordInbox
from adapters.discord.sender import NEEDED, DiscordSender
from adapters.discord.servers import Servers
from adapters.discord.slash import command_tree, sync_if_changed
from bot.conversation.suggestions import Suggestions
from bot.settings import Settings
from bot.startup import open_directory
from bot.storage import Store
from knowledge.errors import Cause, Outage, SetupError, cause

TOKEN = re.compile(r"[\w-]+\.[\w-]+\.[\w-]+", re.ASCII)
USER_INSTALL = (
    "https://discord.com/oauth2/authorize?client_id={}&integration_type=1"
    "&scope=applications.commands"
)
AUTHENTICATION_FAILED = 4004
START_SECONDS = 60
GUILD_SECONDS = 2.0  # of silence, after which every server is taken to have arrived

log = logging.getLogger(__name__)


class DiscordBot:
    name = "discord"

    def __init__(self, settings: Settings, dispatcher: Dispatcher, store: Store) -> None:
        self._token, self._dispatcher, self._store = _token(settings), dispatcher, store
        self._suggestions = Suggestions(open_directory(settings), store)

    async def run(self, on_ready: Callable[[], None]) -> None:
        client, deadline = _client(), asyncio.timeout(START_SECONDS)
        inbox, servers = DiscordInbox(client, self._dispatcher), Servers(client, self._store.chats)
        tree = await command_tree(client, inbox, self._suggestions)

        async def on_connect() -> None:
            if deadline.when() is not None:
                deadline.reschedule(None)
                _announce(client)
                on_ready()

        for listener in (
            on_connect,
            inbox.on_message,
            inbox.on_interaction,
            servers.on_guild_available,
            servers.on_guild_remove,
            servers.on_ready,
        ):
            setattr(client, listener.__name__, listener)
        async with client:
            try:
                with _explaining_errors():
                    async with deadline:
                        await client.login(self._token)
                        await sync_if_changed(tree, self._store.facts)
                        sender = DiscordSender(client)
                        async with (
                            recovering(self._dispatcher.open_turns, sender),
                            AlertDelivery(self._store, sender).delivering(),
                        ):
                            await client.connect()
            finally:
                await self._dispatcher.drain(self.name)


async def check_token(settings: Settings) -> str:
    """Return the bot's name. It opens no gateway, so it can't disturb a running bot."""
    async with _client() as client:
        with _explaining_errors():
            await asyncio.wait_for(client.login(_token(settings)), START_SECONDS)
        return str(client.user)


def _token(settings: Settings) -> str:
    token = settings.discord_token.get_secret_value().strip() if settings.discord_token else ""
    if not TOKEN.fullmatch(token):
        raise SetupError(cause("discord.malformed_token"))
    return token


def _client() -> discord.Client:
    # Otherwise every start warns that the voice libraries are missing.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    return discord.AutoShardedClient(
        intents=discord.Intents(guilds=True, guild_messages=True, dm_messages=True),
        allowed_mentions=discord.AllowedMentions.none(),
        max_messages=None,
        guild_ready_timeout=GUILD_SECONDS,
    )


def _announce(client: discord.Client) -> None:
    assert client.application_id
    invite = discord.utils.oauth_url(client.application_id, permissions=NEEDED)
    log.info("Discord is ready. Add the bot to a server: %s", invite)
    own = USER_INSTALL.format(client.application_id)
    log.info("Or add it to your own account, to ask in any chat: %s", own)


@contextmanager
def _explaining_errors() -> Iterator[None]:
    try:
        yield
    except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
        closed = error.code if isinstance(error, discord.ConnectionClosed) else None
        if isinstance(error, discord.LoginFailure) or closed == AUTHENTICATION_FAILED:
            raise SetupError(cause("discord.rejected_token")) from None
        raise Outage(cause("discord.outage", problem=_problem(error))) from None


def _problem(error: Exception) -> Cause:
    if isinstance(error, discord.ConnectionClosed):
        return cause("discord.closed", number=error.code)
    if isinstance(error, discord.HTTPException):
        return cause("discord.http_error", status=error.status)
    return cause("discord.unreachable")
