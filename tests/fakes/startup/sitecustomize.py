"""Run by Python at start-up, in a process that has this folder on its path. See FakeDiscord."""

import os

if os.environ.get("FINEPRINT_DISCORD_TOKEN"):
    import yarl
    from discord.gateway import DiscordWebSocket
    from discord.http import Route

    Route.BASE = os.environ["FAKE_DISCORD"]
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{Route.BASE.replace('http', 'ws')}/gateway")
