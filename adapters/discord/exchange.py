"""Sends the answer to one Discord interaction."""

from contextlib import suppress
from io import BytesIO

from discord import Embed, File, HTTPException, Interaction

from adapters.discord.markup import render
from adapters.dispatch import Parts
from bot.messages import Attachment, Line
from bot.wording import say


class DiscordExchange:
    def __init__(self, interaction: Interaction) -> None:
        self._interaction = interaction

    async def acknowledge(self) -> None:
        """Discord discards an interaction that has had no response within three seconds."""
        await self._interaction.response.defer(thinking=True)

    async def show(self, parts: Parts) -> None:
        first, *rest = (Embed(description=page) for page in render(parts))
        try:
            await self._interaction.edit_original_response(embed=first)
        except HTTPException:
            # A moderator may have deleted the notice.
            await self._interaction.followup.send(embed=first)
        for embed in rest:
            await self._interaction.followup.send(embed=embed)

    async def attach(self, file: Attachment) -> None:
        if len(file.content) <= self._interaction.filesize_limit:
            with suppress(HTTPException):
                await self._interaction.followup.send(file=File(BytesIO(file.content), file.name))
                return
        [words] = render([Line(say("chat.file_not_sent", name=file.name))])
        await self._interaction.followup.send(embed=Embed(description=words))
