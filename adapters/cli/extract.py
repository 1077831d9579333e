"""The `extract` command, which prints the text that Fineprint finds in a file."""

import json
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli import terminal
from bot.wording import explain, say
from knowledge.api.documents import (
    Document,
    Sentence,
    as_text,
    as_xml,
    in_one_language,
    language_in,
    read_file,
    require_policy,
    scope,
)
from knowledge.api.languages import ENGLISH, POLICY_LANGUAGES
from knowledge.errors import ReadError

app = typer.Typer()


@app.command(epilog=terminal.examples("extract policy.pdf", "extract --json *.html"))
def extract(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False)],
    as_json: Annotated[
        bool, typer.Option("--json", help="A line for each file, with is_policy and text.")
    ] = False,
    xml: Annotated[bool, typer.Option("--xml", help="Sections and lists, as PP-XML.")] = False,
) -> None:
    """Print a policy's text (from a web page, PDF, DOCX, ODT, RTF or text), without menus."""
    if as_json and xml:
        raise typer.BadParameter("give --json or --xml, not both")
    any_failed = False
    for path in files:
        document, sentences, problem = _parse(path)
        if as_json:
            typer.echo(json.dumps(_fields(path, document, sentences, problem)))
        elif document.blocks:
            if len(files) > 1 and not xml:
                typer.echo(terminal.printable(say("extract.heading", file=path)))
            typer.echo(as_xml(document).encode() if xml else as_text(document))
            if problem:
                terminal.print_notice(say("extract.doubt", file=path, cause=problem.cause))
        elif problem:
            terminal.print_notice(say("extract.failed", file=path, cause=problem.cause))
            any_failed = True
    if any_failed:
        raise typer.Exit(1)


def _parse(path: Path) -> tuple[Document, list[Sentence], ReadError | None]:
    """Return whatever could be parsed, and the reason if it is not a policy."""
    document = Document("", [])
    sentences: list[Sentence] = []
    try:
        document = read_file(path).parse()
        sentences = in_one_language(document).sentences
        require_policy(document.title, sentences, strict=True)
    except ReadError as error:
        return document, sentences, error
    return document, sentences, None


def _fields(
    path: Path, document: Document, sentences: list[Sentence], problem: ReadError | None
) -> dict[str, object]:
    language = language_in(sentences)
    known = language if language in POLICY_LANGUAGES else ENGLISH
    name = scope.name_of(document.title, sentences, known)
    day = scope.effective_date(sentences, known)
    return {
        "file": str(path),
        "is_policy": problem is None,
        "status": problem and problem.status,
        "cause": problem and explain(problem.cause),
        "name": name or None,
        "language": language if sentences else None,
        "effective_date": day and day.isoformat(),
        "region": scope.region_of(name, sentences),
        "text": as_text(document),
    }
