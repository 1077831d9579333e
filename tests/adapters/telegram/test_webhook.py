import asyncio

import aiohttp
import pytest

from adapters.service.serve import run_bots
from adapters.telegram.webhook import SECRET_HEADER
from bot.settings import Settings
from knowledge.errors import SetupError
from tests.fakes.errors import raises_saying
from tests.fakes.platform import PATIENCE_SECONDS
from tests.fakes.processes import free_port


@pytest.fixture
def port(monkeypatch):
    port = free_port()
    monkeypatch.setenv("PORT", str(port))
    monkeypatch.setenv("FINEPRINT_TELEGRAM_WEBHOOK_URL", "https://bot.example/telegram")
    return port


@pytest.fixture
async def post(port, core, telegram, serving):
    async with serving(core.begin, telegram), aiohttp.ClientSession() as client:

        async def post(secret=telegram.webhook["secret_token"], **body):
            headers = {SECRET_HEADER: secret} if secret else {}
            url = f"http://127.0.0.1:{port}/telegram"
            return (await client.post(url, headers=headers, **body)).status

        yield post


async def test_an_update_is_answered_once_however_often_it_comes(post, telegram):
    for text in ("first", "last"):
        telegram.say(text)
        assert [await post(json=telegram.last_update) for _ in range(2)] == [200, 200]
    await telegram.showing("last")
    assert telegram.texts() == ["Answer to first", "Answer to last"]
    assert "getUpdates" not in telegram.called


async def test_nothing_is_taken_without_the_secret_or_if_it_is_no_update(post, telegram, core):
    telegram.say("forged")
    assert [await post(x, json=telegram.last_update) for x in ("", "wrong", "é")] == [403] * 3
    assert [await post(data=x) for x in (b"{", b"[1]", b'{"message": 1}')] == [400] * 3
    telegram.say("last")
    await post(json=telegram.last_update)
    await telegram.showing("last")
    assert len(core.messages) == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", ""),
        ("FINEPRINT_TELEGRAM_WEBHOOK_SECRET", "no spaces"),
        ("FINEPRINT_TELEGRAM_WEBHOOK_URL", "http://bot.example/telegram"),
    ],
)
async def test_a_wrong_setting_is_named(port, core, telegram, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with raises_saying(SetupError, name):
        await asyncio.wait_for(run_bots(Settings(), core.begin), PATIENCE_SECONDS)
