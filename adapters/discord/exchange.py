"""Sends the answer to one Discord interaction."""

from discord import Embed, HTTPException, Interaction

from adapters.discord.markup import render
from adapters.dispatch import Parts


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
