"""Draw a Reply in the terminal, or as JSON."""

import json
import re
import shutil
import sys
import textwrap
from dataclasses import asdict

import typer

from bot.messages import Line, Quote, Reply, plain

# A file's name or a typed address can hold these too, not only a policy.
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
WIDEST = 100


def inert(text: str) -> str:
    return CONTROL.sub("\ufffd", text)


def tell(text: str) -> None:
    """Progress and errors go to standard error."""
    typer.echo(inert(text), err=True)


def show(reply: Reply) -> None:
    if sys.stdout.isatty():
        typer.echo("\n\n".join(map(_styled, reply.parts)))
    else:
        typer.echo(inert(reply.text))


def show_on_one_line(reply: Reply) -> None:
    typer.echo(inert(" ".join(reply.text.split())))


def show_json(reply: Reply) -> None:
    fields = {name: value for name, value in asdict(reply).items() if name != "parts"}
    for quote in fields["quotes"]:
        quote.update({name: quote[name] or None for name in ("lead_in", "section")})
    typer.echo(json.dumps({**fields, "text": reply.text}))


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
