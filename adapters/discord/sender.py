"""Sends alerts to Discord channels."""

from collections.abc import Sequence

from discord import Client, Embed, HTTPException, Permissions

from adapters.chat.delivery import ChatGone
from adapters.discord.markup import render
from bot.messages import Part

# Unknown channel; missing access, as after a kick; a person who blocked the bot.
GONE = (10003, 50001, 50007)
NEEDED = Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)
PAUSE_SECONDS = 1.0


class DiscordSender:
    """Sends alerts. The library waits out a 429, for that channel alone unless it is global."""

    platform = "discord"

    def __init__(self, client: Client) -> None:
        self._client = client

    def render(self, parts: Sequence[Part]) -> list[str]:
        return render(parts)

    def pause_seconds(self, chat: str) -> float:
        return PAUSE_SECONDS

    async def send(self, chat: str, page: str, key: str) -> None:
        """Send one page, with `key` as its nonce: Discord drops a recent nonce's repeats."""
        channel = self._client.get_partial_messageable(int(chat.partition(":")[2]))
        try:
            await channel.send(embed=Embed(description=page), nonce=key)
        except HTTPException as error:
            if error.code in GONE:
                raise ChatGone(chat) from None
            raise
