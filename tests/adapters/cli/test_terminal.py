import re
import sys
from importlib.metadata import version

import pytest

from tests.fakes.storing import write

ESCAPE = re.compile(r"\x1b\[[\d;?]*[a-zA-Z]")


@pytest.fixture
def answer(fineprint, tmp_path, monkeypatch):
    def answer(terminal=True):
        for stream in (sys.stdout, sys.stderr):
            monkeypatch.setattr(stream, "isatty", lambda: terminal)
        return fineprint("ask", "--file", write(tmp_path, "shop.example.md"), "do they sell data?")

    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "50")
    return answer


def test_a_terminal_gets_colour_wrapping_and_a_spinner(answer):
    run = answer()
    assert run.out.startswith("\x1b[31m") and ESCAPE.search(run.err) and "Reading" in run.err
    assert max(map(len, ESCAPE.sub("", run.out).splitlines())) < 50


def test_no_color_keeps_the_layout(answer, monkeypatch):
    coloured = answer().out
    monkeypatch.setenv("NO_COLOR", "1")
    assert answer().out == ESCAPE.sub("", coloured)


def test_a_pipe_gets_plain_unwrapped_text(answer):
    run = answer(terminal=False)
    assert not ESCAPE.search(run.out + run.err) and max(map(len, run.out.splitlines())) > 50


def test_the_version(fineprint):
    assert fineprint("--version")[:2] == (0, f"fineprint {version('fineprint-bot')}\n")


@pytest.mark.parametrize("command", ["", "ask", "report", "diff", "add"])
def test_help_has_examples(fineprint, command):
    run = fineprint(*command.split(), "--help")
    assert re.search(rf"Examples:\n +fineprint {command}", run.out)


def test_the_shell_completes_a_command(fineprint, monkeypatch):
    monkeypatch.setenv("_FINEPRINT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "fineprint rep")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert fineprint().out.split() == ["report"]
