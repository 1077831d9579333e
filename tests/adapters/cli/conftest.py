import json
import sys
from typing import NamedTuple

import pytest

from adapters.cli.commands import main
from tests.fakes.storing import Archive


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def fineprint(capsys, monkeypatch):
    """Runs the command in this process, where no real site can be reached."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["fineprint", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Run(ended.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def sells(fineprint):
    """The JSON reply on whether a site sells, offline unless told otherwise."""

    def ask(name, offline=True):
        flags = ["--offline"] * offline
        return fineprint("ask", "--json", *flags, f"does {name} sell my data?").rows[0]

    return ask


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive")
