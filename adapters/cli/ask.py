"""The commands that take questions: ask, chat, parse and report."""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from adapters.cli import terminal
from bot.assistant import Assistant
from bot.conversation.targets import File
from bot.messages import Message, Pending, Reply
from bot.settings import load_settings
from bot.skills.report import report_json
from bot.startup import open_assistant, open_library
from bot.wording import say
from knowledge.api.documents import site_named_by, without_surrogates

app = typer.Typer()

Offline = Annotated[bool, typer.Option("--offline", help="Use stored policies only.")]
Words = Annotated[
    list[str], typer.Argument(metavar="QUESTION", help="Or -, for each line of standard input.")
]
Given = Annotated[
    Path | None, typer.Option(help="Ask about this policy, without storing it.", readable=False)
]


@app.command(
    epilog=terminal.examples(
        'ask "does example.com sell my data?"',
        'ask --file policy.pdf "how long do they keep it?"',
        "ask --json --offline - <questions.txt",
    )
)
def ask(
    question: Words,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a reply.")] = False,
    offline: Offline = False,
    file: Given = None,
) -> None:
    """Answer one question, such as "does example.com sell my data?"."""
    assistant = _assistant(offline=offline, file=file)
    draw = terminal.show_on_one_line if question == ["-"] else terminal.show
    for text in _messages(question):
        message = Message(text, page="none" if as_json or question == ["-"] else "file")
        (terminal.show_json if as_json else draw)(answer(assistant, message))
        assistant.services.library.finish()


@app.command(
    epilog=terminal.examples("chat", "chat --file policy.pdf", "chat --json <messages.txt")
)
def chat(
    as_json: Annotated[
        bool, typer.Option("--json", help="One JSON object for each line of standard input.")
    ] = False,
    offline: Offline = False,
    file: Given = None,
) -> None:
    """Have a conversation. End it with "quit" or Ctrl-D."""
    assistant = _assistant(offline=offline, file=file)
    if as_json:
        for line in _messages(["-"]):
            terminal.show_json(answer(assistant, Message(line, "terminal", page="none")))
            assistant.services.library.finish()
        return
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` line editing, where the system has it)

    terminal.print_notice(say("chat.welcome"))
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            text = without_surrogates(input("> ")).strip()
            if text.lower().lstrip("/") in ("quit", "exit"):
                return
            if text:
                terminal.show(answer(assistant, Message(text, "terminal", page="file")))
                typer.echo()
                assistant.services.library.finish()


@app.command(epilog=terminal.examples('parse "is insta selling my info"'))
def parse(message: Words) -> None:
    """Show the intent, sites and categories that a message is understood to have."""
    interpreter = _assistant(offline=True).services.interpreter
    for text in _messages(message):
        typer.echo(json.dumps(interpreter.understand(text).as_json()))


def _assistant(*, offline: bool, file: Path | None = None) -> Assistant:
    settings = load_settings()
    given = File(file, site_named_by(file)) if file else None
    return open_assistant(settings, open_library(settings), offline=offline, file=given)


def answer(assistant: Assistant, message: Message) -> Reply:
    outcome = assistant.begin(message)
    if isinstance(outcome, Pending):
        with terminal.working(outcome.notice):
            return outcome.finish()
    return outcome


def _messages(words: list[str]) -> Iterator[str]:
    if words != ["-"]:
        yield without_surrogates(" ".join(words))
        return
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", "replace").strip()


@app.command(
    epilog=terminal.examples("report example.com", "report example.com --html >report.html")
)
def report(
    site: Annotated[list[str], typer.Argument(metavar="SITE", help="Its address or its name.")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object.")] = False,
    as_html: Annotated[bool, typer.Option("--html", help="The whole report, as a page.")] = False,
    offline: Offline = False,
) -> None:
    """Report on a site's policy: its risk with the reasons, completeness and GDPR coverage."""
    if as_json and as_html:
        raise typer.BadParameter("choose --json or --html, not both.")
    assistant = _assistant(offline=offline)
    text = without_surrogates(" ".join(["/report", *site]))
    reply = answer(assistant, Message(text, page="file" if as_html else "none"))
    if (as_json or as_html) and reply.source and not reply.report:
        raise typer.BadParameter(say("pages.one_site"))
    if as_json:
        typer.echo(json.dumps(report_json(reply)))
    elif not as_html:
        terminal.show(reply)
        if reply.report:
            terminal.print_notice(say("pages.hint"))
    elif reply.report:
        sys.stdout.buffer.write(reply.files[0].content)  # UTF-8, whatever the terminal's encoding
    else:
        terminal.show_no_page(reply)
