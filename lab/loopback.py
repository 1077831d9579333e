"""Websites on loopback, for the benchmarks that fetch."""

import itertools
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt("js-default")


def as_page(markdown: str) -> str:
    """Without its links, which would lead a visit to the real site."""
    return re.sub(r"</?(a|img)\b[^>]*>", "", MARKDOWN.render(markdown))


@contextmanager
def website(policy: Callable[[], str]) -> Iterator[str]:
    """Yields the site's name. It sends new bytes every time and takes no conditional request."""
    requests = itertools.count()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            pages = {"/": '<a href="/privacy">Privacy policy</a>', "/privacy": policy()}
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(f"{pages.get(self.path, '')}<!-- {next(requests)} -->".encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
