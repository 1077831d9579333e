"""Turns the bot's commands into slash commands."""

from typing import Any

from discord import Interaction, app_commands

from adapters.discord.exchange import DiscordExchange
from adapters.dispatch import Dispatcher
from bot.commands import Command
from bot.messages import Message


def slash_command(command: Command, dispatcher: Dispatcher) -> app_commands.Command[Any, ..., None]:
    def submit(interaction: Interaction, text: str) -> None:
        chat, person = f"discord:{interaction.channel_id}", f"discord:{interaction.user.id}"
        dispatcher.submit(Message(text, chat, person), DiscordExchange(interaction))

    # discord.py reads a command's options from its callback's signature, so each shape needs one.
    async def bare(interaction: Interaction) -> None:
        submit(interaction, f"/{command.name}")

    async def with_argument(interaction: Interaction, words: str) -> None:
        submit(interaction, f"/{command.name} {words}")

    declare = app_commands.command(name=command.name, description=command.description)
    if command.argument is None:
        return declare(bare)
    app_commands.rename(words=command.argument)(with_argument)
    app_commands.describe(words=command.argument_description or command.argument)(with_argument)
    return declare(with_argument)
