"""Convert a file to HTML in a process of its own, under a cap on memory and time.

No library that unpacks a stranger's file bounds both. A converter is a module under this folder
that ends by calling `serve`.
"""

import json
import logging
import signal
import subprocess
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from knowledge.document.formats.inlined import check_length
from knowledge.document.unread import PartKind, UnreadPart
from knowledge.errors import Cause, ReadError, Status, cause

LONGEST_WAIT = 30  # seconds
MOST_MEMORY = 500 * 2**20
PACKAGES = Path(__file__).parents[3]


@dataclass(frozen=True)
class Converted:
    """A file as HTML, and the parts of it that couldn't be read."""

    markup: str
    unread: list[UnreadPart] = field(default_factory=list)


def convert(converter: str, content: bytes, name: str) -> Converted:
    """Return what the module `converter` makes of `content`. Raises ReadError.

    `name` is the format's, as an error gives it.
    """
    program = [sys.executable, "-m", f"{__package__}.{converter}", name]
    try:
        done = subprocess.run(
            program, input=content, capture_output=True, timeout=LONGEST_WAIT, cwd=PACKAGES
        )
    except subprocess.TimeoutExpired:
        reason = cause("format.too_slow", name=name, limit=LONGEST_WAIT)
        raise ReadError(Status.REFUSED, reason) from None
    if done.returncode == -signal.SIGABRT:  # which is how Rust runs out of memory
        raise too_large(name)
    if done.returncode:
        raise damaged(name)
    output = json.loads(done.stdout)
    if "cause" in output:
        from pydantic import TypeAdapter  # slow to import

        raise ReadError(
            Status(output["status"]), TypeAdapter(Cause).validate_python(output["cause"])
        )
    unread = [UnreadPart(PartKind(part["what"]), part["url"]) for part in output["unread"]]
    return Converted(output["markup"], unread)


def serve(converter: Callable[[bytes, str], Converted]) -> None:
    """Be the child: convert standard input, and write the result or the error as JSON."""
    logging.disable()
    name = sys.argv[1]
    if sys.platform == "linux":  # the only one that enforces a cap on memory
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold a private copy
        resource.setrlimit(resource.RLIMIT_CPU, (2 * LONGEST_WAIT,) * 2)  # if the parent is killed
    try:
        converted = converter(sys.stdin.buffer.read(), name)
        check_length(converted.markup)
        output = asdict(converted)
    except (ReadError, MemoryError) as failure:
        error = failure if isinstance(failure, ReadError) else too_large(name)
        output = {"status": error.status, "cause": asdict(error.cause)}
    json.dump(output, sys.stdout)


def damaged(name: str) -> ReadError:
    return ReadError(Status.UNREADABLE, cause("format.damaged", name=name))


def encrypted(name: str) -> ReadError:
    return ReadError(Status.UNREADABLE, cause("format.encrypted", name=name))


def too_large(name: str) -> ReadError:
    return ReadError(Status.REFUSED, cause("format.too_large", name=name))


def unsupported(name: str) -> ReadError:
    return ReadError(Status.UNREADABLE, cause("format.unsupported", name=name))
