"""Sends alerts to Discord channels."""

from collections.abc import Sequence

from discord import AllowedMentions, Client, Embed, HTTPException, PartialMessageable, Permissions

from adapters.chat.delivery import ChatClosed, ChatGone
from adapters.discord.markup import render
from bot.messages import Part

# An unknown channel; a person who blocked the bot; one who no longer shares a server with it.
GONE = (10003, 50007, 50278)
# Missing access or permissions, which an admin may give back. A kick comes as an event of its own.
CLOSED = (50001, 50013)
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
        try:
            await self._channel(chat).send(embed=Embed(description=page), nonce=key)
        except HTTPException as error:
            if error.code in GONE:
                raise ChatGone(chat) from None
            if error.code in CLOSED:
                raise ChatClosed from None
            raise

    async def edit(self, chat: str, message_id: str, page: str) -> bool:
        message = self._channel(chat).get_partial_message(int(message_id))
        try:
            await message.edit(
                embed=Embed(description=page), allowed_mentions=AllowedMentions.none()
            )
        except HTTPException:
            return False
        return True

    def _channel(self, chat: str) -> PartialMessageable:
        return self._client.get_partial_messageable(int(chat.partition(":")[2]))
