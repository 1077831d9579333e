"""The commands that fill the store."""

from pathlib import Path
from typing import Annotated

import typer

from adapters.cli import terminal
from bot.settings import load_settings
from bot.startup import open_library
from bot.wording import say
from knowledge.acquire.files import site_named_by
from knowledge.acquire.sites import site_of
from knowledge.errors import ReadError

app = typer.Typer()


@app.command()
def add(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False)],
    site: Annotated[
        str | None, typer.Option(help="By default, the file's name: shop.example.md.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Stop using the site's other stored documents.")
    ] = False,
) -> None:
    """Read and store policies (HTML, Markdown or text)."""
    given = site_of(site) if site is not None else None
    if site is not None and not given:
        raise typer.BadParameter("give a site's address, such as shop.example", param_hint="--site")
    library = open_library(load_settings())
    stored: list[str] = []
    for path in files:
        owner = given or site_named_by(path)
        if not owner and path.is_file():
            terminal.tell(say("add.no_site", file=path))
            continue
        try:
            library.add(path, owner or "", replace and owner not in stored)
        except ReadError as error:
            terminal.tell(say("add.failed", file=path, cause=error.cause))
            continue
        stored.append(owner or "")
        count = len(library.store.current(stored[-1]))
        typer.echo(
            terminal.inert(
                say("add.beside" if count > 1 else "add.stored", file=path, site=owner, count=count)
            )
        )
    if len(stored) < len(files):
        raise typer.Exit(1)
