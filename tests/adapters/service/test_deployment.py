"""Docker and systemd can't run here, so this runs the commands that their files hold."""

import inspect
import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bot.settings import PREFIX, Settings
from tests.fakes.processes import Redis, fineprint, output
from tests.fakes.storing import SELLS
from tests.fakes.watching import saying
from tests.fakes.website import HOME

ROOT = Path(__file__).parents[3]
DOCKERFILE, UNIT = ((ROOT / x).read_text() for x in ("Dockerfile", "deploy/fineprint.service"))
SERVICES = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]


def instruction(name):
    return re.search(rf"(?m)^{name} (.*)", DOCKERFILE)[1]


def test_the_procfile_the_image_and_the_unit_each_run_serve_alone():
    [process] = (ROOT / "Procfile").read_text().splitlines()
    program, *rest = shlex.split(re.search(r"ExecStart=(.*)", UNIT)[1])
    in_image = json.loads(instruction("ENTRYPOINT")) + json.loads(instruction("CMD"))
    kind, host, *command = process.split()
    assert command == in_image == [Path(program).name, *rest] == ["fineprint", "serve"]
    assert (kind, host) == ("web:", "FINEPRINT_WEB_HOST=0.0.0.0")  # or no request would reach it


def test_the_lock_file_agrees_with_the_project_and_names_no_registry():
    """If this fails, run `./run lock`."""
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    lines.remove(".")  # the project itself
    assert not any("/" in line or line[0] == "-" for line in lines)
    pins = {}
    for pin in map(Requirement, lines):
        [exact] = pin.specifier
        assert exact.operator == "=="
        pins.setdefault(canonicalize_name(pin.name), []).append(exact.version)
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for wanted in map(Requirement, declared):
        assert all(x in wanted.specifier for x in pins[canonicalize_name(wanted.name)]), wanted


def test_composes_workers_get_the_settings_for_fetching_and_no_token():
    used = set(re.findall(r"self\.(\w+)", inspect.getsource(Settings.fetcher)))
    names = {name.replace("allowed_hosts", "allow_hosts") for name in used}
    given = SERVICES["worker"]["environment"]
    assert names and {PREFIX + name.upper() for name in names} <= given.keys()
    assert "env_file" not in SERVICES["worker"] and not any("TOKEN" in name for name in given)


def test_the_image_is_not_root_and_keeps_its_data_in_the_volume():
    assert f"--uid {instruction('USER')} " in DOCKERFILE and instruction("USER") != "0"
    assert f"FINEPRINT_HOME={instruction('VOLUME')} " in DOCKERFILE


def test_every_setting_in_the_files_exists():
    files = [ROOT / "Dockerfile", *ROOT.glob("deploy/*")]
    named = {x for file in files for x in re.findall(rf"{PREFIX}(\w*[A-Z])\b", file.read_text())}
    assert named and named <= {name.upper() for name in Settings.model_fields}


@pytest.mark.slow
def test_what_the_image_copies_is_enough_to_bake_in_the_model(tmp_path):
    for name in re.findall(r"(?m)^!(.*)", (ROOT / ".dockerignore").read_text()):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, tmp_path / name)
    code = re.search(r'python -c "(.*)"', DOCKERFILE)[1]
    shown = subprocess.check_output(
        [sys.executable, "-c", f"{code}; import knowledge; print(knowledge.__file__)"], cwd=tmp_path
    )
    assert str(tmp_path) in shown.decode()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.slow
async def test_the_compose_services_answer_together(website, telegram):
    site, redis = (
        website({"/": HOME, "/privacy": saying(SELLS)}),
        Redis(SERVICES["redis"]["command"][1:]),
    )
    async with AsyncExitStack() as stack:
        await redis.start()
        stack.push_async_callback(redis.stop)
        processes = []
        for service in (SERVICES["serve"], SERVICES["worker"]):
            settings = {name: value for name, value in service["environment"].items() if value}
            settings["FINEPRINT_REDIS_URL"] = redis.url
            started = fineprint(*service["command"], **settings)
            processes.append(await stack.enter_async_context(started))
        telegram.say(f"does {site.name} sell my data?")
        await telegram.showing(SELLS)
        for process in processes:
            process.terminate()
            assert "ERROR" not in await output(process) and process.returncode == 0
