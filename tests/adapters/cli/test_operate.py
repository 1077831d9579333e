"""`doctor`, `backup`, `restore`, the log and the metrics, beside a `serve` that runs."""

import json
import re

import aiohttp
import pytest

from tests.fakes.platform import until
from tests.fakes.processes import fineprint, free_port, logged, output
from tests.fakes.storing import DENIES, SELLS, markdown, write
from tests.fakes.watching import saying
from tests.fakes.website import HOME

pytestmark = pytest.mark.slow

CHATS = 500


async def run(*arguments, **settings):
    async with fineprint(*map(str, arguments), **settings) as process:
        said = await output(process)
    return process.returncode, said


async def test_a_day_in_an_operators_life(library, website, telegram, discord, tmp_path):
    library.add(write(tmp_path, "tea.md", markdown(DENIES)), "tea.example")
    site, port = website({"/": HOME, "/privacy": saying(SELLS)}), free_port()
    async with fineprint("serve", FINEPRINT_METRICS_PORT=str(port)) as serve:
        telegram.say(f"/watch {site.name}", chat=987654321)
        await telegram.showing("Watching", chat=987654321)

        status, said = await run("doctor")
        assert status == 0 and [line[:2] for line in said.splitlines()] == ["ok"] * 7
        assert all(
            x in said for x in ("A worker starts and answers", "@FineprintBot", "Watched: 1")
        )

        assert (await run("backup", tmp_path / "copy.db"))[0] == 0
        library.add(write(tmp_path, "tea.md", markdown(SELLS)), "tea.example")
        telegram.say("does tea.example sell my data?", chat=1)
        await telegram.showing(SELLS, chat=1)
        assert (await run("restore", tmp_path / "copy.db"))[0] == 0
        telegram.say("does tea.example sell my data?", chat=2)
        await telegram.showing(DENIES, chat=2)

        async with aiohttp.ClientSession() as client:
            metrics = await (await client.get(f"http://127.0.0.1:{port}/metrics")).text()
        serve.terminate()
        log = await output(serve)
    assert 'fineprint_answer_seconds_count{platform="telegram",status="answered"} 3.0' in metrics
    assert 'fineprint_job_seconds_count{lane="question_fetches",outcome="done"} 1.0' in metrics
    assert "fineprint_sites 2.0" in metrics
    for line in map(json.loads, log.splitlines()):
        assert {"time", "level", "logger", "message"} <= line.keys()
    for secret in ("987654321", site.name, "tea.example", telegram.token, discord.token):
        assert secret not in metrics + log + said


async def test_the_doctor_reports_every_fault(home, telegram, discord, tmp_path):
    database = write(home, "fineprint.db", b"not a database" * 100)
    telegram.revoke()
    discord.token = "another"
    redis = f"redis://:hunter2@127.0.0.1:{free_port()}"
    status, said = await run("doctor", FINEPRINT_MODEL_DIR=str(tmp_path), FINEPRINT_REDIS_URL=redis)
    failed = re.findall(r"(?m)^FAIL +(\w+)", said)
    assert (status, failed) == (1, ["database", "models", "queue", "telegram", "discord"])
    assert "fineprint restore" in said and "hunter2" not in said and "Traceback" not in said
    assert database.read_bytes() == b"not a database" * 100


@pytest.mark.parametrize(
    ("command", "name", "value"),
    [
        ("serve", "FINEPRINT_REDIS_URL", "localhost"),
        ("worker", "FINEPRINT_REDIS_URL", ""),
        ("worker", "FINEPRINT_THREADS", "many"),
    ],
)
async def test_a_wrong_setting_stops_start_up_with_its_name_and_remedy(command, name, value):
    status, said = await run(command, PORT="0", **{name: value})
    assert status == 1 and name in said and re.search("unset|Check|so set", said)
    assert "Traceback" not in said


async def test_500_chats_at_once_each_get_their_own_answer(library, telegram, tmp_path):
    for number in range(10):
        statement = f"We sell your personal information to {number + 20} data brokers."
        library.add(write(tmp_path, "policy.md", markdown(statement)), f"shop{number}.example")
    async with fineprint("serve") as serve:
        await logged(serve, "Telegram is ready")
        for chat in range(1, CHATS + 1):
            telegram.say_as(chat, f"does shop{chat % 10}.example sell my data?")
        for chat in range(1, CHATS + 1):
            telegram.say_as(chat, "how long do they keep it?")
        await until(lambda: len(telegram.sent) == 2 * CHATS)
    for chat in range(1, CHATS + 1):
        first, second = telegram.texts(chat)
        assert f"shop{chat % 10}.example" in first and f"to {chat % 10 + 20} data" in first
        assert f"shop{chat % 10}.example" in second and "seven years" in second
