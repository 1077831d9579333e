"""Sends alerts to Discord channels."""

from collections.abc import Sequence

from discord import Client, Embed, HTTPException, Permissions

from adapters.chat.delivery import Gone
from adapters.chat.paging import Part
from adapters.discord.markup import render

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
REST_SECONDS = 1.0


class DiscordSender:
    """The library waits out a 429, and holds up only that channel unless the limit is global."""

    platform = "discord"

    def __init__(self, client: Client) -> None:
        self._client = client

    def render(self, parts: Sequence[Part]) -> list[str]:
        return render(parts)

    def rest_seconds(self, chat: str) -> float:
        return REST_SECONDS

    async def send(self, chat: str, page: str, key: str) -> None:
        """Discord drops a message whose nonce it has seen in the last few minutes."""
        channel = self._client.get_partial_messageable(int(chat.partition(":")[2]))
        try:
            await channel.send(embed=Embed(description=page), nonce=key)
        except HTTPException as error:
            if error.code in GONE:
                raise Gone(chat) from None
            raise
