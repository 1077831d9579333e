"""What a hostile page costs, against an ordinary one. Each is asked about in a new process."""

import json
import os
import subprocess
import sys
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from knowledge.document.page import LARGEST_PAGE

STATUSES = {
    "ordinary": "answered",
    "endless": "refused",
    "bomb": "refused",
    "nested": "refused",
    "loop": "unreachable",
    "drip": "unreachable",
    "links": "no_policy",
}
OK = b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n"
POLICY = (
    b"<h1>Privacy policy</h1><p>We collect your name and email address when you register.</p>"
    b"<p>We use your personal data to ship orders. We do not sell your personal data.</p>"
)
# Linux's own count: getrusage would start from this process's peak.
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
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            home = [OK + b'\r\n<a href="/privacy">Privacy policy</a>']
            with suppress(ConnectionError):
                for chunk in home if self.path == "/" else _answer(case):
                    self.wfile.write(chunk)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, TemporaryDirectory() as home:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        question = f"does http://127.0.0.1:{server.server_port}/ sell my data?"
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
        server.shutdown()
    if (status := json.loads(done.stdout)["status"]) != STATUSES[case]:
        raise RuntimeError(f"{case} ended as {status}, not {STATUSES[case]}")
    return seconds, int(done.stderr.partition("VmHWM:")[2].split()[0]) / 1000


def _answer(case: str) -> Iterator[bytes]:
    """Every address but the home page answers this way."""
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
    """A gigabyte of zeros, in about a megabyte."""
    packer = zlib.compressobj(wbits=31)
    return b"".join(packer.compress(bytes(10**6)) for _ in range(1000)) + packer.flush()
