"""Sends the answer to one Discord interaction, or to one message."""

from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from typing import Any

import discord
from discord import Embed, File, HTTPException, Interaction, Permissions

from adapters.discord.markup import render
from bot.messages import Attachment, Button, Line, Reply
from bot.wording import say
from knowledge.errors import Status

SHARE = "share"  # a button's id, which stays in chats for good
MOST_FOLLOW_UPS = 5  # where only the person has installed the app


class InteractionExchange:
    """Replies to a command or a button. Where others could read along, only the asker sees it."""

    needs_reply = True

    def __init__(self, interaction: Interaction) -> None:
        self._interaction, self._hidden = interaction, not is_direct_message(interaction)
        self.shown_id = None if self._hidden else ""

    async def acknowledge(self) -> None:
        """Defer the reply: Discord discards an interaction after three seconds of silence."""
        await self._interaction.response.defer(thinking=True, ephemeral=self._hidden)

    async def show(self, reply: Reply) -> None:
        pages = render(reply.parts)
        if not bot_is_member(self._interaction) and len(pages) > 1 + MOST_FOLLOW_UPS:
            pages[MOST_FOLLOW_UPS:] = render([Line(say("chat.cut_short"))])
        found = reply.status is Status.ANSWERED and (reply.site or reply.source)
        share = [Button(say("buttons.share"), SHARE)] if self._hidden and found else []
        first, *rest = _messages(pages, reply.buttons, share)
        try:
            shown = await self._interaction.edit_original_response(**first)
            self.shown_id = None if self._hidden else str(shown.id)
        except HTTPException:  # the notice may have been deleted
            rest.insert(0, first)
        for message in rest:
            await self._follow_up(**message)

    async def attach(self, file: Attachment) -> None:
        if len(file.content) <= self._interaction.filesize_limit:
            with suppress(HTTPException):
                return await self._follow_up(file=File(BytesIO(file.content), file.name))
        await self._follow_up(embed=_not_sent(file))

    async def _follow_up(self, **message: Any) -> None:  # noqa: ANN401
        await self._interaction.followup.send(ephemeral=self._hidden, **message)


class ChannelExchange:
    """Replies to a message, for all in the channel to see. `permissions` are the bot's there."""

    needs_reply = False

    def __init__(self, question: discord.Message, permissions: Permissions) -> None:
        self._channel, self._permissions = question.channel, permissions
        self._shown: discord.Message | None = None
        # The reference shows whose answer this is. Its message may be deleted by now.
        refers = question.guild and permissions.read_message_history
        self._reply_options: dict[str, Any] = (
            {"reference": question.to_reference(fail_if_not_exists=False)} if refers else {}
        )

    @property
    def shown_id(self) -> str:
        return str(self._shown.id) if self._shown else ""

    async def acknowledge(self) -> None:
        """Do nothing, since a message sets no deadline."""

    async def show(self, reply: Reply) -> None:
        if not self._permissions.embed_links:
            await self._channel.send(say("chat.no_embeds"), **self._reply_options)
            return
        first, *rest = _messages(render(reply.parts), reply.buttons)
        if not await self._edit(first):
            self._shown = await self._channel.send(**first, **self._reply_options)
        for message in rest:
            await self._channel.send(**message)

    async def attach(self, file: Attachment) -> None:
        if self._permissions.attach_files:
            with suppress(HTTPException):
                await self._channel.send(file=File(BytesIO(file.content), file.name))
                return
        await self._channel.send(embed=_not_sent(file))

    async def _edit(self, message: dict[str, Any]) -> bool:
        with suppress(HTTPException):
            nobody = discord.AllowedMentions.none()  # an edit doesn't take the client's default
            return bool(self._shown and await self._shown.edit(**message, allowed_mentions=nobody))
        return False


def is_direct_message(interaction: Interaction) -> bool:
    """Return whether it comes from a direct message with the bot, which nobody else reads."""
    return interaction.guild_id is None and not interaction.context.private_channel


def bot_is_member(interaction: Interaction) -> bool:
    """Return whether the bot is in the chat. An app that a person installs works anywhere."""
    return is_direct_message(interaction) or interaction.is_guild_integration()


async def share(interaction: Interaction) -> None:
    """Post a private answer to the channel. The press brings the answer along with it."""
    if interaction.message and interaction.message.embeds:
        await interaction.response.send_message(embeds=interaction.message.embeds)
    else:
        await interaction.response.send_message(say("buttons.expired"), ephemeral=True)


def _messages(
    pages: Sequence[str], under_last: Sequence[Button], under_each: Sequence[Button] = ()
) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [{"embed": Embed(description=page)} for page in pages]
    for message in messages:
        if buttons := [*under_last, *under_each] if message is messages[-1] else under_each:
            message["view"] = _view(buttons)
    return messages


def _view(buttons: Sequence[Button]) -> discord.ui.View:
    """Return the buttons as a stopped view, which the library doesn't keep in memory.

    Presses arrive as bare interactions.
    """
    view = discord.ui.View(timeout=None)
    for button in buttons:
        view.add_item(discord.ui.Button(label=button.label, custom_id=button.data))
    view.stop()
    return view


def _not_sent(file: Attachment) -> Embed:
    return Embed(description=render([Line(say("chat.file_not_sent", name=file.name))])[0])
