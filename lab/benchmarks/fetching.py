"""What a hostile page costs, against an ordinary one. Each is asked about in a new process."""

import json
import os
import subprocess
import sys
import time
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from knowledge.document.page import LARGEST_PAGE
from lab.loopback import HOME_PAGE, OK, raw_server
from lab.timing import peak_megabytes

STATUSES = {
    "ordinary": "answered",
    "endless": "refused",
    "bomb": "refused",
    "nested": "refused",
    "loop": "unreachable",
    "drip": "unreachable",
    "links": "no_policy",
}
POLICY = (
    b"<h1>Privacy policy</h1><p>We collect your name and email address when you register.</p>"
    b"<p>We use your personal data to ship orders. We do not sell your personal data.</p>"
)
ASK = """
import atexit, sys
from adapters.cli.main import main
atexit.register(lambda: print(open("/proc/self/status").read(), file=sys.stderr))
main()
"""


def measure() -> dict[str, float]:
    figures = {}
    _bomb()
    _ask("ordinary")  # fills the disk cache
    usual_seconds, usual_megabytes = _ask("ordinary")
    for case in list(STATUSES)[1:]:
        seconds, megabytes = _ask(case)
        figures[f"{case}_time_ratio"] = seconds / usual_seconds
        figures[f"{case}_memory_ratio"] = megabytes / usual_megabytes
    return {"ordinary_seconds": usual_seconds, "ordinary_megabytes": usual_megabytes, **figures}


def _ask(case: str) -> tuple[float, float]:
    """Return the seconds and peak megabytes of one question. Raises if its status is wrong."""

    def respond(path: str) -> Iterable[bytes]:
        return [OK + b"\r\n" + HOME_PAGE.encode()] if path == "/" else _answer(case)

    with raw_server(respond) as host, TemporaryDirectory() as home:
        question = f"does http://{host}/ sell my data?"
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-c", ASK, "ask", "--json", question],
            env=os.environ | {"FINEPRINT_HOME": home, "FINEPRINT_ALLOW_HOSTS": "127.0.0.1"},
            cwd=Path(__file__).parents[2],
            capture_output=True,
            text=True,
            check=True,
        )
        seconds = time.perf_counter() - start
    status = json.loads(done.stdout)["status"]
    if status != STATUSES[case]:
        raise RuntimeError(f"{case} ended as {status}, not {STATUSES[case]}")
    return seconds, peak_megabytes(done.stderr)


def _answer(case: str) -> Iterator[bytes]:
    """Yield the response to every address but the home page."""
    match case:
        case "ordinary":
            yield OK + b"\r\n" + POLICY
        case "bomb":
            yield OK + b"Content-Encoding: gzip\r\n\r\n" + _bomb()
        case "nested":
            yield OK + b"\r\n" + b"<div>" * 200_000
        case "loop":
            yield b"HTTP/1.0 302 Found\r\nLocation: /again\r\n\r\n"
        case "links":  # just under the size limit, and never a policy
            line = b'<p>Our teapots are fine. <a href="/shop">See the whole of our range</a></p>'
            padding = b"<!--" + b" " * (LARGEST_PAGE - 250_000) + b"-->"
            yield OK + b"\r\n<h1>Teapots</h1>" + line * 2500 + padding
        case "endless" | "drip":
            yield OK + b"\r\n"
            while True:
                yield b"a" * (1 if case == "drip" else 65536)
                time.sleep(0.5 if case == "drip" else 0)


@cache
def _bomb() -> bytes:
    """Return a gigabyte of zeros, packed into about a megabyte."""
    packer = zlib.compressobj(wbits=31)
    return b"".join(packer.compress(bytes(10**6)) for _ in range(1000)) + packer.flush()
