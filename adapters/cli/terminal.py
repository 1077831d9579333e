"""Writes to the terminal: replies, results, progress and errors."""

import json
import os
import re
import shutil
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from bot.messages import Attachment, Line, Part, Quote, Reply, plain
from bot.replies.html import render
from bot.wording import say, speaking, table

# A file's name or a typed address can hold these too, not only a policy.
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
WIDEST = 100
RISK_COLOURS = {"low": "green", "medium": "yellow", "high": "red"}
BAR = "  │ "


def printable(text: str) -> str:
    """Return `text` with its control characters replaced."""
    return CONTROL.sub("\ufffd", text)


def print_result(text: str) -> None:
    """Print a line of results to standard output."""
    typer.echo(printable(text))


def print_notice(text: str) -> None:
    """Print progress or an error to standard error."""
    typer.echo(printable(text), err=True)


@contextmanager
def working(notice: str) -> Iterator[None]:
    """Show a spinner while the block runs, or one line if standard error is no terminal."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        print_notice(notice)
        yield
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(printable(notice))):
        yield


def show(reply: Reply) -> None:
    """Print a reply. Its files are saved in a temporary folder, never among the user's own."""
    with speaking(reply.language):
        parts = [*reply.parts, *map(_saved, reply.files)]
    draw = _styled if sys.stdout.isatty() else lambda part: printable(plain(part))
    typer.echo("\n\n".join(map(draw, parts)))


def show_on_one_line(reply: Reply) -> None:
    typer.echo(printable(" ".join(reply.text.split())))


def show_json(reply: Reply) -> None:
    typer.echo(json.dumps(reply.as_json()))


def show_no_page(reply: Reply) -> None:
    """Print a page that says why there is none. It most likely goes to a file, so say that too."""
    print_notice(reply.text)
    sys.stdout.buffer.write(render("nothing.html", why=reply.parts).encode())


def _saved(file: Attachment) -> Line:
    path = Path(tempfile.mkdtemp(prefix="fineprint-"), file.name)
    path.write_bytes(file.content)
    return Line(say("chat.saved", name=file.name), url=path.as_uri())


def _styled(part: Part) -> str:
    """Return `part` wrapped and coloured. Risk is in words too, so NO_COLOR loses nothing."""
    if isinstance(part, Line) and part.copyable:
        return printable(part.text)  # breaks of ours would be pasted along with it
    bar = BAR if isinstance(part, Quote) else ""
    rows = [row for line in printable(plain(part)).split("\n") for row in _wrapped(line, len(bar))]
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return "\n".join(bar + row for row in rows)
    if isinstance(part, Quote):
        return "\n".join(typer.style(bar, "cyan") + row for row in rows)
    text = "\n".join(rows)
    marks = table("risk.marks")
    colour = next(
        (name for risk, name in RISK_COLOURS.items() if text.startswith(marks[risk])), None
    )
    return typer.style(text, colour, bold=True) if part.strong else text


def _wrapped(line: str, margin: int) -> list[str]:
    return textwrap.wrap(
        line,
        max(min(shutil.get_terminal_size().columns, WIDEST) - margin - 2, 20),  # an emoji is wide
        subsequent_indent="  " if line.startswith("• ") else "",
        break_long_words=False,  # an address must stay whole to be clicked
        break_on_hyphens=False,
    ) or [""]


def examples(*lines: str) -> str:
    """Return the examples that end a command's help."""
    return "\n".join(["\b", "Examples:", *(f"  fineprint {line}" for line in lines)])
