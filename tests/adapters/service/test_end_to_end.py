"""The real assistant behind the real libraries, reading a site on loopback."""

import asyncio
import signal
import sys

import pytest

from tests.fakes.processes import fineprint, output
from tests.fakes.website import shop

ADMISSION = "We sell your personal information to data brokers and advertisers."


@pytest.fixture
def site(website):
    return website(shop(f"<h2>Selling</h2><p>{ADMISSION}</p>"))


def assert_read_then_answered(versions, site):
    notice, answer = versions
    assert notice.text.startswith("Reading")
    assert ADMISSION in answer.text and "§ Selling" in answer.text
    assert any(link.startswith(f"{site.url}/privacy") for link in answer.links)


async def test_telegram_reads_a_site_once(assistant, library, site, telegram, serving):
    async with serving(assistant.begin, telegram):
        telegram.say(f"does {site.name} sell my data?")
        assert_read_then_answered((await telegram.showing(ADMISSION)).versions, site)
        await asyncio.to_thread(library.finish)  # as `serve` does after the reply
        fetched = len(site.requests)
        telegram.say(f"/ask@FineprintBot does {site.name} sell my data?", chat=-100)
        assert len((await telegram.showing(ADMISSION, chat=-100)).versions) == 1
        assert len(site.requests) == fetched


async def test_discord_reads_a_site(assistant, site, discord, serving):
    async with serving(assistant.begin, discord):
        asked = await discord.use("ask", question=f"does {site.name} sell my data?")
        assert_read_then_answered((await asked.showing(ADMISSION)).versions, site)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
@pytest.mark.slow
async def test_the_serve_command_answers_and_stops_cleanly(site, telegram, stop):
    async with fineprint("serve") as process:
        telegram.say(f"does {site.name} sell my data?")
        assert_read_then_answered((await telegram.showing(ADMISSION)).versions, site)
        process.send_signal(stop)
        log = await output(process)
    assert process.returncode == 0
    assert "Telegram is ready" in log
    for unwanted in (telegram.token, "sell my data", "Traceback", "WARNING", "ERROR"):
        assert unwanted not in log


@pytest.mark.slow
async def test_the_serve_command_explains_a_rejected_token(telegram):
    token = telegram.token
    telegram.revoke()
    async with fineprint("serve") as process:
        log = await output(process)
    assert process.returncode != 0
    assert "FINEPRINT_TELEGRAM_TOKEN" in log and "@BotFather" in log
    assert token not in log and "Traceback" not in log
