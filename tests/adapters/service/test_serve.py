import asyncio
import json
import logging
import signal
import subprocess
import sys
import traceback

import pytest

from adapters.discord import connection
from adapters.logs import discreet_logging
from adapters.service import platforms as supervision
from adapters.service.serve import run_bots
from bot.settings import Settings
from bot.wording import explain
from knowledge.errors import SetupError
from tests.fakes.core import APOLOGY, STOPPED
from tests.fakes.errors import raises_saying
from tests.fakes.platform import PATIENCE_SECONDS, until

SECRET = "my-private-words"


async def failure(core):
    """The message with which starting fails. Not even its traceback may hold a token."""
    settings = Settings()
    with pytest.raises(SetupError) as caught:
        await asyncio.wait_for(run_bots(settings, core.begin), PATIENCE_SECONDS)
    everything = "".join(traceback.format_exception(caught.value))
    for token in filter(None, (settings.telegram_token, settings.discord_token)):
        assert token.get_secret_value() not in everything
    return explain(caught.value.cause)


@pytest.mark.parametrize("name", ["FINEPRINT_TELEGRAM_TOKEN", "FINEPRINT_DISCORD_TOKEN"])
@pytest.mark.parametrize("token", ["pasted wrongly", "12:a/b?c", "a.b.c\nd", "12:ü.ü.ü"])
async def test_a_malformed_token_is_never_sent(core, telegram, discord, monkeypatch, name, token):
    monkeypatch.setenv(name, token)
    assert f"{name} is not a bot token" in await failure(core)
    assert telegram.calls == []


async def test_a_token_that_telegram_rejects(core, telegram):
    telegram.revoke()
    assert "Telegram rejected FINEPRINT_TELEGRAM_TOKEN" in await failure(core)


async def test_a_token_revoked_later_ends_the_run(core, telegram, serving):
    async with serving(core.begin, telegram) as bots:
        telegram.revoke()
        with raises_saying(SetupError, "Telegram rejected"):
            await asyncio.wait_for(bots, PATIENCE_SECONDS)


async def test_telegram_unreachable(core, telegram):
    await telegram.close()
    assert "could not be reached at 127.0.0.1" in await failure(core)


@pytest.mark.parametrize("wrong", ["path", "server"])
async def test_an_api_address_that_is_no_bot_api(core, telegram, website, monkeypatch, wrong):
    address = website({}).url if wrong == "server" else f"{telegram.url}/wrong"
    monkeypatch.setenv("FINEPRINT_TELEGRAM_API_URL", address)
    assert "FINEPRINT_TELEGRAM_API_URL" in await failure(core)


async def test_a_token_that_discord_rejects_stops_both_bots(core, telegram, discord):
    discord.token = "another"
    assert "Discord rejected FINEPRINT_DISCORD_TOKEN" in await failure(core)


async def test_a_token_that_the_gateway_rejects(core, discord):
    discord.close_code = 4004
    assert "Discord rejected FINEPRINT_DISCORD_TOKEN" in await failure(core)


async def test_discord_unreachable(core, discord):
    await discord.close()
    assert "Discord could not be reached" in await failure(core)


async def test_the_gateway_unreachable(core, discord, monkeypatch):
    monkeypatch.setattr(connection, "START_SECONDS", 0.5)
    discord.gateway_open = False
    assert "Discord could not be reached" in await failure(core)


async def test_both_platforms_answer_side_by_side(core, telegram, discord, serving):
    async with serving(core.begin, telegram, discord):
        telegram.say("slow", chat=1)
        await telegram.showing("Reading…", chat=1)
        await (await discord.use("help", channel=1)).showing("Answer to /help")
        core.finish_reading.set()
        await telegram.showing("Answer to slow", chat=1)


async def test_answers_under_way_are_delivered_while_stopping(core, telegram, discord, serving):
    async with serving(core.begin, telegram, discord) as bots:
        telegram.say("slow")
        await telegram.showing("Reading…")
        asked = await (await discord.use("ask", question="slow")).showing("Reading…")
        polls = telegram.called.count("getUpdates")
        bots.cancel()
        await until(lambda: telegram.called.count("getUpdates") > polls)
        core.finish_reading.set()
        await asyncio.wait([bots])
    assert (telegram.texts(), asked.text) == (["Answer to slow"], "Answer to /ask slow")


async def test_the_log_holds_no_token_or_message(core, telegram, discord, serving, caplog, capsys):
    caplog.set_level(logging.DEBUG)
    with discreet_logging():
        async with serving(core.begin, telegram, discord):
            telegram.say(f"crash {SECRET}")
            await telegram.showing(APOLOGY)
            await (await discord.use("ask", question=SECRET)).showing(SECRET)
            # The library logs an update that it cannot read.
            telegram.say(SECRET, date="yesterday")
            await until(lambda: "CRITICAL" in caplog.text)
            telegram.forget_updates()
    log = capsys.readouterr().err
    assert "Telegram is ready" in log and "LookupError" in log
    assert "https://discord.com/oauth2/authorize?client_id=4242" in log
    for secret in (SECRET, telegram.token, discord.token, *discord.asked):
        assert secret not in log


@pytest.mark.parametrize(("used", "unused"), [("telegram", "discord"), ("discord", "telegram")])
@pytest.mark.slow
def test_a_library_is_imported_only_for_its_token(used, unused):
    # The token is malformed, so the run ends after the import and before any connection.
    script = f"""
import sys
from adapters.service.serve import serve
from bot.settings import Settings
from bot.wording import explain
from knowledge.errors import SetupError
try:
    serve(Settings({used}_token="malformed"), print)
except SetupError:
    print({used!r} in sys.modules, {unused!r} in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True False\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.slow
async def test_a_signal_during_a_reading_says_so_and_exits_cleanly(telegram):
    script = """
import sys
from adapters.service.serve import serve
from bot.messages import Pending
from bot.settings import Settings
serve(Settings(), lambda message: Pending("Reading", sys.stdin.read))
"""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", script, stdin=subprocess.PIPE, stderr=subprocess.PIPE
    )
    try:
        telegram.say("x")
        await telegram.showing("Reading")
        process.send_signal(signal.SIGTERM)
        await telegram.showing(STOPPED)
        process.stdin.close()
        _, log = await asyncio.wait_for(process.communicate(), PATIENCE_SECONDS)
    finally:
        if process.returncode is None:
            process.kill()
    assert process.returncode == 0
    assert [json.loads(line)["level"] for line in log.splitlines()] == ["INFO", "INFO"]


async def test_a_platform_that_fails_leaves_the_others_answers_under_way(
    core, telegram, discord, serving, monkeypatch
):
    monkeypatch.setattr(supervision, "FIRST_RETRY_SECONDS", 0)
    async with serving(core.begin, telegram, discord):
        telegram.say("slow")
        await telegram.showing("Reading…")
        await discord.drop_connection(code=4010)  # the library doesn't come back from this one
        await discord.ready()
        core.finish_reading.set()
        await telegram.showing("Answer to slow")
    assert len(discord.identified) == 2


def test_the_log_can_be_text(capsys):
    with discreet_logging("text"):
        logging.getLogger("bot").info("A job ended.", extra={"seconds": 2})
    assert capsys.readouterr().err.endswith(" INFO A job ended. seconds=2\n")
