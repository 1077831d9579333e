"""Draw a Reply in the terminal, or as JSON."""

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

from bot.messages import Attachment, Line, Quote, Reply, plain
from bot.wording import say, table

# A file's name or a typed address can hold these too, not only a policy.
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
WIDEST = 100
RISK_COLOURS = {"low": "green", "medium": "yellow", "high": "red"}
BAR = "  │ "


def inert(text: str) -> str:
    return CONTROL.sub("\ufffd", text)


def report(text: str) -> None:
    """Results go to standard output."""
    typer.echo(inert(text))


def tell(text: str) -> None:
    """Progress and errors go to standard error."""
    typer.echo(inert(text), err=True)


@contextmanager
def working(notice: str) -> Iterator[None]:
    """A spinner while the block runs, or one plain line where standard error is no terminal."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        tell(notice)
        yield
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(inert(notice))):
        yield


def show(reply: Reply) -> None:
    """Files are saved in a temporary folder, so that a question never writes among the user's."""
    parts = [*reply.parts, *map(_saved, reply.files)]
    draw = _styled if sys.stdout.isatty() else lambda part: inert(plain(part))
    typer.echo("\n\n".join(map(draw, parts)))


def show_on_one_line(reply: Reply) -> None:
    typer.echo(inert(" ".join(reply.text.split())))


def show_json(reply: Reply) -> None:
    typer.echo(json.dumps(reply.as_json()))


def _saved(file: Attachment) -> Line:
    path = Path(tempfile.mkdtemp(prefix="fineprint-"), file.name)
    path.write_bytes(file.content)
    return Line(say("chat.saved", name=file.name), url=path.as_uri())


def _styled(part: Line | Quote) -> str:
    """Risk is always in words too, so NO_COLOR loses nothing."""
    bar = BAR if isinstance(part, Quote) else ""
    rows = [row for line in inert(plain(part)).split("\n") for row in _wrapped(line, len(bar))]
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return "\n".join(bar + row for row in rows)
    if isinstance(part, Quote):
        return "\n".join(typer.style(bar, "cyan") + row for row in rows)
    text = "\n".join(rows)
    marks = table("risk.marks")
    colour = next((RISK_COLOURS[x] for x in RISK_COLOURS if text.startswith(marks[x])), None)
    return typer.style(text, colour, bold=True) if part.strong else text


def _wrapped(line: str, margin: int) -> list[str]:
    return textwrap.wrap(
        line,
        max(min(shutil.get_terminal_size().columns, WIDEST) - margin - 2, 20),  # an emoji is wide
        subsequent_indent="  " * line.startswith("• "),
        break_long_words=False,  # an address must stay whole to be clicked
        break_on_hyphens=False,
    ) or [""]


def examples(*lines: str) -> str:
    """For the end of a command's help."""
    return "\n".join(["\b", "Examples:", *(f"  fineprint {line}" for line in lines)])
