"""Erases what is kept on a server's channels when the bot is removed from it."""

import asyncio

import discord

from bot.storage.chats import ChatStore


class Servers:
    def __init__(self, client: discord.Client, chats: ChatStore) -> None:
        self._client, self._chats = client, chats

    async def on_guild_available(self, guild: discord.Guild) -> None:
        """A watch from format 2 of the database doesn't name its server."""
        channels = [f"discord:{x.id}" for x in (*guild.channels, *guild.threads)]
        await asyncio.to_thread(self._chats.place, channels, server_name(self._client, guild.id))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Not called for an outage, which only makes a server unavailable."""
        await asyncio.to_thread(self._chats.forget_servers, {server_name(self._client, guild.id)})

    async def on_ready(self) -> None:
        """Finds the servers that removed the bot while it was stopped. Every shard is up by now."""
        stored = await asyncio.to_thread(self._chats.servers)
        ours = {x for x in stored if x.startswith(server_name(self._client, ""))}
        present = {server_name(self._client, guild.id) for guild in self._client.guilds}
        await asyncio.to_thread(self._chats.forget_servers, ours - present)


def server_name(client: discord.Client, guild: int | str) -> str:
    """It names the application, so that a start with another bot's token erases nothing."""
    return f"discord:{client.application_id}:{guild}"
