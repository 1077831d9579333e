"""A real web server on loopback, and pages for it to serve."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HOME = '<h1>Teapots</h1><p>Fine teapots.</p><footer><a href="/privacy">Privacy policy</a></footer>'

ROUTINE = """
<h2>What we collect</h2>
<p>We collect your name and email address when you register. Our servers log your IP address and
the pages that you open. We set cookies so that you stay signed in.</p>
<h2>Why we use it</h2>
<p>We use your personal data to ship what you order and to reply to your messages. We also use this
information to spot fraud and to repair faults in the shop.</p>
<h2>Storage</h2>
<p>We retain invoices for seven years. We delete other personal data thirty days after you close
your account. We protect your data with encryption while it travels to our servers.</p>
<h2>Your rights</h2>
<p>You can ask for a copy of your personal data at any time, and you can have it corrected or
deleted. Write to our privacy officer if you have a question about this policy.</p>
"""


def policy(extra=""):
    """A whole policy that is silent on selling and sharing, followed by `extra`."""
    return f"<html><title>Privacy policy</title><h1>Privacy policy</h1>{ROUTINE}{extra}</html>"


def shop(extra=""):
    return {"/": HOME, "/privacy": policy(extra)}


@dataclass
class Response:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/html; charset=utf-8"})


def redirect(location):
    return Response(status=302, headers={"Location": location})


class Website:
    """`name` is "127.0.0.1:port". `requests` lists the paths asked for, and `headers` how.

    A page is HTML, a Response, or a function of the request handler that returns either, or that
    returns None having answered by itself. The path "*" stands for all others.
    """

    def __init__(self, pages, tls=None):
        self.pages, self.requests, self.headers = pages, [], []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(self.path)
                site.headers.append(self.headers)
                with suppress(ConnectionError):
                    site._answer(self)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.name = f"127.0.0.1:{self._server.server_port}"
        self.url = f"http://{self.name}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def _answer(self, request):
        page = self.pages.get(request.path, self.pages.get("*", Response(b"Not found", 404)))
        page = page(request) if callable(page) else page
        if page is None:
            return
        response = Response(page.encode()) if isinstance(page, str) else page
        request.send_response(response.status)
        for name, value in {**response.headers, "Content-Length": len(response.body)}.items():
            request.send_header(name, str(value))
        request.end_headers()
        request.wfile.write(response.body)

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def link(href, label):
    return f'<a href="{href}">{label}</a> '


def front(*links, head=""):
    """A home page with these in its footer."""
    top = f"<html><head><title>Teapots</title>{head}</head><h1>Teapots</h1><p>Fine teapots.</p>"
    return f"{top}<footer>{''.join(links)}</footer></html>"


def titled(title, body):
    return f"<html><title>{title}</title><main><h1>{title}</h1>{body}</main></html>"


def paths(pages):
    """The paths at which the pages of a policy were found."""
    return ["/" + found.page.url.split("/", 3)[3] for found in pages]


def text(pages):
    return " ".join(sentence.text for found in pages for sentence in found.sentences)


class Held:
    """A page that isn't sent until `release` is set. `asked` counts the requests for it."""

    def __init__(self, page):
        self.page, self.asked, self.release = page, 0, threading.Event()

    def __call__(self, _request):
        self.asked += 1
        self.release.wait(60)
        return self.page
