"""Starting, sharding, missing rights, and being removed from a server."""

import pytest
from discord import AutoShardedClient

from adapters.discord import slash
from bot.conversation.commands import COMMANDS
from tests.fakes.discord import APPLICATION, POSTING
from tests.fakes.platform import until
from tests.fakes.watching import watch


@pytest.fixture
def store(library):
    for chat in ("discord:9", "discord:1", "discord:5"):
        watch(library.store, f"site{chat[-1]}.example", chat)
    return library.store


async def test_commands_are_synced_only_when_they_change(core, discord, serving, monkeypatch):
    for commands, syncs in ((COMMANDS, 1), (COMMANDS, 1), (COMMANDS[:-1], 2)):
        monkeypatch.setattr(slash, "COMMANDS", commands)
        async with serving(core.begin, discord):
            assert discord.syncs == syncs
        await until(lambda: not discord.connected)


async def test_it_opens_the_shards_that_discord_asks_for(core, discord, serving, monkeypatch):
    async def at_once(*_, **__):
        pass

    monkeypatch.setattr(AutoShardedClient, "before_identify_hook", at_once)
    discord.shards = 3
    async with serving(core.begin, discord):
        await until(lambda: len(discord.identified) == 3)
    assert sorted(discord.identified) == [[0, 3], [1, 3], [2, 3]]


async def test_without_embeds_a_mention_is_told_what_is_missing(core, discord, serving):
    discord.own_rights = POSTING & ~(1 << 14)
    async with serving(core.begin, discord):
        await discord.say(f"<@{APPLICATION}> any ads?", guild=99)
        assert "Answer" not in (await discord.showing("Embed Links")).text


async def test_removal_erases_a_servers_channels_and_an_outage_does_not(
    core, store, discord, serving
):
    async with serving(core.begin, discord):
        await until(lambda: len(store.chats.servers()) == 2)
        await discord.remove_bot(99, outage=True)
        await discord.remove_bot(3)
        await until(lambda: len(store.watches.sites()) < 3)
    assert store.watches.sites() == ["site1.example", "site5.example"]


async def test_removal_while_stopped_is_noticed_but_another_bots_servers_stay(
    core, store, discord, serving
):
    store.chats.place(["discord:9"], f"discord:{APPLICATION}:3")
    store.chats.place(["discord:5"], "discord:1111:8")
    del discord.guilds[3]
    async with serving(core.begin, discord):
        await until(lambda: len(store.watches.sites()) < 3)
    assert store.watches.sites() == ["site1.example", "site5.example"]
