"""Declares the bot's commands to Discord."""

import asyncio
import hashlib
import json
from collections.abc import Callable
from typing import Any

from discord import Attachment, Client, Interaction, Locale, app_commands

from adapters.discord.incoming import DiscordInbox
from bot.conversation.commands import COMMANDS, Command
from bot.conversation.suggestions import Suggestions
from bot.storage.facts import Facts
from bot.wording import say, speaking, spoken
from knowledge.api.languages import ENGLISH

MOST_CHOICES, LONGEST_CHOICE = 25, 100

Tree = app_commands.CommandTree[Client]


class Translator(app_commands.Translator):
    """Translates the texts that `_translatable` made. Commands keep their English names."""

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        language, word = spoken(locale.value), string.extras.get("word")
        if not word or language is None or language == ENGLISH:
            return None
        with speaking(language):
            return str(word())


def _translatable(word: Callable[[], str]) -> app_commands.locale_str:
    return app_commands.locale_str(word(), word=word)


async def command_tree(client: Client, inbox: DiscordInbox, suggestions: Suggestions) -> Tree:
    """Return the commands, for servers, direct messages and people who install the app."""
    tree = app_commands.CommandTree(
        client,
        allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
        allowed_contexts=app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=True
        ),
    )
    for command in COMMANDS:
        tree.add_command(_slash_command(command, inbox, suggestions))
    tree.add_command(
        app_commands.ContextMenu(
            name=_translatable(lambda: say("buttons.check_link")), callback=inbox.check_link
        )
    )
    await tree.set_translator(Translator())
    return tree


async def sync_if_changed(tree: Tree, facts: Facts) -> None:
    """Send the commands to Discord if they changed. A crash loop would use up its quota."""
    assert tree.translator
    payloads = [await x.get_translated_payload(tree, tree.translator) for x in tree.get_commands()]
    declared = json.dumps(payloads, sort_keys=True)
    digest = hashlib.sha256(declared.encode()).hexdigest()
    name = f"discord:{tree.client.application_id}:commands"
    if await asyncio.to_thread(facts.get, name) != digest:
        await tree.sync()
        await asyncio.to_thread(facts.put, name, digest)


def _slash_command(
    command: Command, inbox: DiscordInbox, suggestions: Suggestions
) -> app_commands.Command[Any, ..., None]:
    def submit(interaction: Interaction, words: str = "", file: Attachment | None = None) -> None:
        inbox.command(interaction, f"/{command.name} {words}".rstrip(), file)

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

    async def complete(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        chat, watched_only = f"discord:{interaction.channel_id}", command.suggests == "watched"
        found = await asyncio.to_thread(
            suggestions.complete, typed, chat, watched_only, MOST_CHOICES
        )
        return [
            app_commands.Choice(name=site, value=site)
            for site in found
            if len(site) <= LONGEST_CHOICE
        ]

    declare = app_commands.command(
        name=command.name, description=_translatable(lambda: command.description)
    )
    if command.argument is None:
        return declare(bare)
    callback: Any = optional if command.optional else required
    if command.file:
        callback = with_file
    app_commands.rename(words=command.argument)(callback)
    about_file = {"file": _translatable(lambda: command.file)} if command.file else {}
    about_words = _translatable(lambda: command.argument_description)
    app_commands.describe(words=about_words, **about_file)(callback)
    if command.suggests:
        app_commands.autocomplete(words=complete)(callback)
    return declare(callback)
