"""What the routes share: who is asking, and the responses that pages go out in."""

from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from aiohttp import hdrs, web

from adapters.chat.dispatch import Dispatcher
from adapters.web import incoming
from adapters.web.cards import opens_a_page
from adapters.web.forms import MEGABYTES, AskForm
from adapters.web.visitors import Visitor, Visitors
from bot.messages import Message, Reply
from bot.replies.html import content_policy, render

COOKIE = "fineprint"
TEMPLATES = Path(__file__).with_name("templates")


class Front:
    """`pages_url` is the pages' public address, if there is one. `home` is its path."""

    def __init__(self, dispatcher: Dispatcher, pages_url: str) -> None:
        self.dispatcher, self.pages_url, self.visitors = dispatcher, pages_url, Visitors()
        self.home = f"{urlsplit(pages_url).path}/"
        self._behind_proxy = pages_url.startswith("https:")  # we don't speak TLS ourselves

    def visitor(self, request: web.Request) -> Visitor | None:
        return self.visitors.find(request.cookies.get(COOKIE, ""))

    def client(self, request: web.Request) -> str:
        return incoming.client(request, behind_proxy=self._behind_proxy)

    def language(self, request: web.Request) -> str:
        """Return the visitor's choice, or their latest reply's language, or their browser's."""
        visitor = self.visitor(request)
        own = visitor and (visitor.chosen_language or visitor.language)
        return own or incoming.language(request)

    def message(self, request: web.Request, text: str) -> Message:
        """Return a message that is in no conversation."""
        client, visitor = self.client(request), self.visitor(request)
        return Message(
            text,
            person=client,
            client=client,
            home=self.home,
            language=self.language(request),
            chosen_language=visitor.chosen_language if visitor else None,
        )

    def origin(self, request: web.Request) -> str:
        """Return what makes a path of ours into a whole address."""
        public = urlsplit(self.pages_url)
        return f"{public.scheme}://{public.netloc}" if public.netloc else f"http://{request.host}"

    def page(self, template: str, status: int = HTTPStatus.OK, **values: object) -> web.Response:
        defaults = {
            "problem": "",
            "form": AskForm(),
            "megabytes": MEGABYTES,
            "opens_a_page": opens_a_page,
        }
        return html(render(template, TEMPLATES, home=self.home, **defaults | values), status)

    def redirect(self, path: str, visitor: Visitor | None = None) -> web.Response:
        """Return a redirect to a path of ours, which gives `visitor` their cookie."""
        response = web.Response(status=HTTPStatus.SEE_OTHER, headers={hdrs.LOCATION: path})
        if visitor:
            response.set_cookie(
                COOKIE,
                visitor.cookie,
                path=self.home,
                secure=self._behind_proxy,
                httponly=True,
                samesite="Lax",
            )
        return response


def html(page: str, status: int = HTTPStatus.OK) -> web.Response:
    headers = {"Content-Security-Policy": security_policy(page)}
    response = web.Response(text=page, status=status, content_type="text/html", headers=headers)
    response.enable_compression()
    return response


def security_policy(page: str) -> str:
    return f"{content_policy(page)}; frame-ancestors 'none'"  # which a page can't set for itself


def with_rate_limit(response: web.Response, reply: Reply) -> web.Response:
    if reply.retry_after:
        response.set_status(HTTPStatus.TOO_MANY_REQUESTS)
        response.headers[hdrs.RETRY_AFTER] = str(reply.retry_after)
    return response
