"""Websites on loopback, for the benchmarks that fetch."""

import itertools
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from markdown_it import MarkdownIt

MARKDOWN = MarkdownIt("js-default")
OK = b"HTTP/1.0 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n"
NOT_FOUND = b"HTTP/1.0 404 Not Found\r\n"
HOME_PAGE = '<a href="/privacy">Privacy policy</a>'


def as_page(markdown: str) -> str:
    """Return Markdown as HTML, without its links, which would lead a visit to the real site."""
    return re.sub(r"</?(a|img)\b[^>]*>", "", MARKDOWN.render(markdown))


def website(policy: Callable[[], str]) -> AbstractContextManager[str]:
    """Serve a policy, with new bytes every time and no conditional requests. Yield its host."""
    requests = itertools.count()

    def respond(path: str) -> Iterator[bytes]:
        pages = {"/": HOME_PAGE, "/privacy": policy()}
        head = OK if path in pages else NOT_FOUND
        yield head + f"\r\n{pages.get(path, '')}<!-- {next(requests)} -->".encode()

    return raw_server(respond)


@contextmanager
def raw_server(respond: Callable[[str], Iterable[bytes]]) -> Iterator[str]:
    """Answer each path with the bytes that `respond` gives, headers and all. Yield the host."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            with suppress(ConnectionError):
                self.wfile.writelines(respond(self.path))

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
