"""Turns the bot's commands into slash commands."""

from typing import Any

from discord import Attachment, Interaction, Thread, app_commands

from adapters.discord.exchange import DiscordExchange
from adapters.dispatch import Dispatcher, blocking
from bot.commands import Command
from bot.messages import Alerting, Message, Upload


def slash_command(command: Command, dispatcher: Dispatcher) -> app_commands.Command[Any, ..., None]:
    def submit(interaction: Interaction, words: str = "", file: Attachment | None = None) -> None:
        message = Message(
            f"/{command.name} {words}".rstrip(),
            f"discord:{interaction.channel_id}",
            f"discord:{interaction.user.id}",
            alerting=_alerting(interaction),
            upload=Upload(file.size, blocking(file.read)) if file else None,
        )
        dispatcher.submit(message, DiscordExchange(interaction))

    # discord.py reads a command's options from its callback's signature, so each shape needs one.
    async def bare(interaction: Interaction) -> None:
        submit(interaction)

    async def required(interaction: Interaction, words: str) -> None:
        submit(interaction, words)

    async def optional(interaction: Interaction, words: str = "") -> None:
        submit(interaction, words)

    async def with_file(
        interaction: Interaction, words: str = "", file: Attachment | None = None
    ) -> None:
        submit(interaction, words, file)

    declare = app_commands.command(name=command.name, description=command.description)
    if command.argument is None:
        return declare(bare)
    callback: Any = with_file if command.file else optional if command.optional else required
    app_commands.rename(words=command.argument)(callback)
    about_file = {"file": command.file} if command.file else {}
    app_commands.describe(words=command.argument_description, **about_file)(callback)
    return declare(callback)


def _alerting(interaction: Interaction) -> Alerting:
    """A command's default permissions are only a hint, so the member's own are checked."""
    if interaction.guild_id is None:
        return Alerting(lambda: True)
    ours, in_thread = interaction.app_permissions, isinstance(interaction.channel, Thread)
    sends = ours.send_messages_in_threads if in_thread else ours.send_messages
    manager = interaction.permissions.manage_guild or interaction.permissions.administrator
    return Alerting(lambda: manager, ours.view_channel and sends and ours.embed_links)
