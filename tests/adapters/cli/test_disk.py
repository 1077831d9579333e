"""The real command, on a data folder that it can't write to or that others can read."""

import json
import os
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fakes.processes import COMMAND
from tests.fakes.storing import age, sql, write
from tests.fakes.website import shop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these use Linux's limits")

FORMAT_4 = Path(__file__).parents[2] / "fixtures/format-4.db"


def full(_home):
    return ["prlimit", "--fsize=0"]


def read_only(home):
    for path in home.iterdir():
        path.chmod(0o400)
    home.chmod(0o500)
    # Modes don't bind root while it has this capability.
    return ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def ask(prefix, site, *flags):
    command = [*prefix, COMMAND, "ask", "--json", *flags, f"does {site} sell my data?"]
    run = subprocess.run(command, capture_output=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def modes(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}


@pytest.mark.slow
@pytest.mark.parametrize("fault", [full, read_only])
def test_an_earlier_format_with_old_analyses_still_answers(home, fault):
    home.mkdir()
    database = Path(shutil.copy(FORMAT_4, home / "fineprint.db"))
    sql(home, "pragma journal_mode = wal")
    before = database.read_bytes()
    assert ask(fault(home), "shop.example", "--offline")["sell"] == "sells"
    assert database.read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("fault", [full, read_only])
def test_a_stale_site_that_a_kill_left_in_the_log_still_answers(
    library, website, home, tmp_path, monkeypatch, fault
):
    site = website(shop("<p>We sell your personal information.</p>"))
    library.load_site(site.name)
    age(home, 10)
    (left := tmp_path / "left").mkdir()
    for name in ("fineprint.db", "fineprint.db-wal"):
        shutil.copy(home / name, left)
    monkeypatch.setenv("FINEPRINT_HOME", str(left))
    reply = ask(fault(left), site.name)
    assert reply["sell"] == "sells" and "10 days ago" in reply["text"]


def test_an_earlier_releases_folder_becomes_private(fineprint, home):
    home.mkdir(mode=0o755)
    for name in ("fineprint.db", "before-restore-1.db"):
        Path(shutil.copy(FORMAT_4, home / name)).chmod(0o644)
    assert fineprint("sites").code == 0 and modes(home) == {0o600, 0o700}


def test_a_folder_with_other_things_in_it_keeps_their_modes(fineprint, home):
    write(home, "notes.txt").chmod(0o644)
    home.chmod(0o755)
    assert fineprint("sites").code == 0 and modes(home) == {0o755, 0o644, 0o600}
