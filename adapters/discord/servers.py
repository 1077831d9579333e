"""Erases what is kept on a server's channels when the bot is removed from it."""

import asyncio

import discord

from bot.storage.chats import ChatStore


class Servers:
    def __init__(self, client: discord.Client, chats: ChatStore) -> None:
        self._client, self._chats = client, chats

    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Record the server of any of its stored channels that lacks it."""
        channels = [f"discord:{channel.id}" for channel in (*guild.channels, *guild.threads)]
        await asyncio.to_thread(self._chats.place, channels, server_name(self._client, guild.id))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Erase the server's chats. An outage only makes it unavailable, and doesn't call this."""
        await asyncio.to_thread(self._chats.forget_servers, {server_name(self._client, guild.id)})

    async def on_ready(self) -> None:
        """Erase the servers that removed the bot while it was stopped. Every shard is up now."""
        stored = await asyncio.to_thread(self._chats.servers)
        ours = {name for name in stored if name.startswith(server_name(self._client, ""))}
        present = {server_name(self._client, guild.id) for guild in self._client.guilds}
        await asyncio.to_thread(self._chats.forget_servers, ours - present)


def server_name(client: discord.Client, guild: int | str) -> str:
    """Return a server's key in the store.

    It includes the application, so that a start with another bot's token erases nothing.
    """
    return f"discord:{client.application_id}:{guild}"
