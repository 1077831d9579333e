"""Turns Discord's commands, button presses and messages into the core's messages."""

import re

import discord
from discord import Interaction, Permissions

from adapters.chat.dispatch import Dispatcher, blocking
from adapters.discord.exchange import (
    SHARE,
    ChannelExchange,
    InteractionExchange,
    bot_is_member,
    is_direct_message,
    share,
)
from adapters.discord.servers import server_name
from bot.messages import Alerting, Message, Upload
from bot.skills.skill import MOST_SITES
from bot.wording import speaking, spoken
from nlu.sites.links import linked_sites

MEDIA = ("image/", "audio/", "video/")


class DiscordInbox:
    def __init__(self, client: discord.Client, dispatcher: Dispatcher) -> None:
        self._client, self._dispatcher = client, dispatcher

    def command(
        self, interaction: Interaction, text: str, file: discord.Attachment | None = None
    ) -> None:
        message = self._message(interaction, text, upload=_upload(file))
        self._dispatcher.submit(message, InteractionExchange(interaction))

    async def check_link(self, interaction: Interaction, message: discord.Message) -> None:
        """Ask about the links in someone's message. None of its other text goes further."""
        text = " ".join([message.content, *(embed.url for embed in message.embeds if embed.url)])
        if sites := linked_sites(text)[:MOST_SITES]:
            return self.command(interaction, " ".join(["/sell", *sites]))
        exchange = InteractionExchange(interaction)
        self._dispatcher.tell(self._message(interaction, ""), "chat.no_link", exchange)

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type is not discord.InteractionType.component:
            return
        data = interaction.custom_id or ""
        message = self._message(interaction, data, pressed=True)
        if data == SHARE:
            with speaking(await self._dispatcher.language_of(message)):
                return await share(interaction)
        self._dispatcher.submit(message, InteractionExchange(interaction))

    async def on_message(self, message: discord.Message) -> None:
        """Answer a direct message or a mention. Other messages come with no text anyway."""
        us, guild = self._client.user, message.guild
        if not us or message.author.bot or message.is_system():
            return
        if guild and us not in message.mentions:
            return
        ours = message.channel.permissions_for(guild.me) if guild else Permissions.all()
        if not _may_send(ours, message.channel):
            return
        theirs = getattr(message.author, "guild_permissions", Permissions.none())
        text = re.sub(rf"<@!?{us.id}>[,:]?", "", message.content).strip()
        files = [
            file for file in message.attachments if not (file.content_type or "").startswith(MEDIA)
        ]
        asked = Message(
            text,
            f"discord:{message.channel.id}",
            f"discord:{message.author.id}",
            alerting=self._alerting(
                guild.id if guild else None,
                theirs,
                can_post=_may_alert(ours, message.channel),
                private=not guild,
            ),
            language=guild.preferred_locale.value if guild else "",
            upload=_upload(files[0] if files else None),
        )
        if (message.attachments or message.stickers) and not (text or files):
            self._dispatcher.tell(asked, "chat.text_only", ChannelExchange(message, ours))
        else:
            self._dispatcher.submit(asked, ChannelExchange(message, ours))

    def _message(
        self,
        interaction: Interaction,
        text: str,
        *,
        upload: Upload | None = None,
        pressed: bool = False,
    ) -> Message:
        allowed = _may_alert(interaction.app_permissions, interaction.channel)
        can_post = is_direct_message(interaction) or (bot_is_member(interaction) and allowed)
        return Message(
            text,
            f"discord:{interaction.channel_id}",
            f"discord:{interaction.user.id}",
            alerting=self._alerting(
                interaction.guild_id,
                interaction.permissions,
                can_post=can_post,
                private=is_direct_message(interaction),
            ),
            upload=upload,
            pressed=pressed,
            language=_language(interaction),
        )

    def _alerting(
        self, guild: int | None, theirs: Permissions, *, can_post: bool, private: bool
    ) -> Alerting:
        """Return who may set up alerts here, and whether the bot can post them.

        A command's default permissions are only a hint, so the member's own are checked.
        """
        manager = guild is None or theirs.manage_guild or theirs.administrator
        return Alerting(
            lambda: manager, can_post, server_name(self._client, guild) if guild else "", private
        )


def _language(interaction: Interaction) -> str:
    """Return the person's setting if we speak it, and else the server's."""
    settings = filter(None, [interaction.locale, interaction.guild_locale])
    return next((locale.value for locale in settings if spoken(locale.value)), "")


def _may_send(ours: Permissions, channel: object) -> bool:
    in_thread = isinstance(channel, discord.Thread)
    return ours.send_messages_in_threads if in_thread else ours.send_messages


def _may_alert(ours: Permissions, channel: object) -> bool:
    return ours.view_channel and ours.embed_links and _may_send(ours, channel)


def _upload(file: discord.Attachment | None) -> Upload | None:
    return Upload(file.size, blocking(file.read), file.filename) if file else None
