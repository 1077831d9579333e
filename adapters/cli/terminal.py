"""Draw a Reply in the terminal, or as JSON."""

import json
import re
import shutil
import sys
import tempfile
import textwrap
from pathlib import Path

import typer

from bot.messages import Attachment, Line, Quote, Reply, plain
from bot.wording import say

# A file's name or a typed address can hold these too, not only a policy.
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
WIDEST = 100


def inert(text: str) -> str:
    return CONTROL.sub("\ufffd", text)


def tell(text: str) -> None:
    """Progress and errors go to standard error."""
    typer.echo(inert(text), err=True)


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
    indent = "  │ " if isinstance(part, Quote) else ""
    wrapper = textwrap.TextWrapper(
        min(shutil.get_terminal_size().columns, WIDEST) - 1,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,  # an address must stay whole to be clicked
        break_on_hyphens=False,
    )
    text = "\n".join(map(wrapper.fill, inert(plain(part)).split("\n")))
    return typer.style(text, bold=True) if isinstance(part, Line) and part.strong else text
