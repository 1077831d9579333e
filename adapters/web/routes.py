"""The web routes. Each request becomes one message to the core, with no follow-ups."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any, Literal
from urllib.parse import quote, urlsplit

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from adapters.chat.dispatch import Dispatcher, apology
from adapters.web import incoming
from bot.messages import Line, Message, Part, Reply
from bot.replies.html import content_policy, render
from bot.skills.report import COMPARE, report_json
from bot.wording import say
from knowledge.errors import Status
from nlu.understanding import LONGEST_MESSAGE

HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow",  # a crawler that follows links would set off fetches
}
# What aiohttp refuses by itself, in words that say what to do.
REFUSALS = {
    web.HTTPNotFound: "There is no such page. Check the address, or start from the form.",
    web.HTTPMethodNotAllowed: "This address doesn't take that method. Start from the form.",
}


class Routes:
    """The pages and the JSON API. `pages_url` is their public address, if there is one."""

    def __init__(self, dispatcher: Dispatcher, pages_url: str = "") -> None:
        self._dispatcher = dispatcher
        self._home = f"{urlsplit(pages_url).path}/"
        self._behind_proxy = pages_url.startswith("https:")  # we don't speak TLS ourselves

    def application(self, hooks: Mapping[str, Handler]) -> web.Application:
        """Return the application. `hooks` are the platforms' webhook handlers, by path."""
        app = web.Application(
            middlewares=[self._explain_and_secure], client_max_size=incoming.LARGEST_BODY
        )
        app.add_routes(
            [
                web.get("/", self._form),
                web.post("/ask", self._ask),
                web.get("/report", self._find_report),
                web.get("/report/{site}", self._report),
                web.get("/compare", self._compare),
                web.get("/changes/{site}", self._changes),
                web.post("/api/ask", self._api_ask),
                web.get("/api/report/{site}", self._api_report),
                web.get("/health", self._health),
                *(web.post(path, hook) for path, hook in hooks.items()),
            ]
        )
        return app

    async def _form(self, request: web.Request) -> web.Response:
        return self._form_page()

    async def _ask(self, request: web.Request) -> web.Response:
        question = await incoming.form_question(request)
        return self._reply_page(await self._answer(request, question), question)

    async def _find_report(self, request: web.Request) -> web.Response:
        [site] = incoming.sites(request, fewest=1, most=1)
        return web.Response(
            status=HTTPStatus.SEE_OTHER,
            headers={hdrs.LOCATION: f"{self._home}report/{quote(site, safe=':')}"},
        )

    async def _report(self, request: web.Request) -> web.Response:
        site = incoming.site(request.match_info["site"])
        return self._reply_page(await self._answer(request, f"/report {site}"))

    async def _compare(self, request: web.Request) -> web.Response:
        sites = incoming.sites(request, COMPARE.fewest_sites, COMPARE.most_sites)
        return self._reply_page(await self._answer(request, f"/compare {', '.join(sites)}"))

    async def _changes(self, request: web.Request) -> web.Response:
        site = incoming.site(request.match_info["site"])
        return self._reply_page(await self._answer(request, f"/changes {site}"))

    async def _api_ask(self, request: web.Request) -> web.Response:
        reply = await self._answer(request, await incoming.json_question(request), page="none")
        return _json(reply.as_json(), reply)

    async def _api_report(self, request: web.Request) -> web.Response:
        site = incoming.site(request.match_info["site"])
        reply = await self._answer(request, f"/report {site}", page="none")
        if reply.source and not reply.report:
            raise web.HTTPBadRequest(text=say("pages.one_site"))
        return _json(report_json(reply), reply)

    async def _health(self, request: web.Request) -> web.Response:
        if stopped := sorted(self._dispatcher.stopped_platforms):
            body = {"status": "failing", "stopped": stopped}
            return web.json_response(body, status=HTTPStatus.SERVICE_UNAVAILABLE)
        return web.json_response({"status": "ok"})

    async def _answer(
        self, request: web.Request, text: str, *, page: Literal["file", "none"] = "file"
    ) -> Reply:
        person = incoming.person(request, behind_proxy=self._behind_proxy)
        return await self._dispatcher.answer(
            Message(text, person=person, page=page, home=self._home)
        )

    def _reply_page(self, reply: Reply, question: str = "") -> web.Response:
        """Return the reply's own page if it has one, or else its words above the form."""
        if len(reply.files) == 1 and reply.files[0].name.endswith(".html"):
            return _html(reply.files[0].content.decode())
        answered = reply.status is Status.ANSWERED
        heading = "What I found" if answered else "No answer yet"
        site = reply.site if reply.source else None
        response = self._form_page(reply.parts, heading, question, site)
        if not (question or answered):
            response.set_status(HTTPStatus.NOT_FOUND)
        return _with_rate_limit(response, reply)

    def _form_page(
        self,
        answer: Sequence[Part] = (),
        heading: str = "",
        question: str = "",
        site: str | None = None,
    ) -> web.Response:
        shown = {"answer": answer, "heading": heading, "question": question, "site": site}
        return _html(render("asking.html", home=self._home, longest=LONGEST_MESSAGE, **shown))

    @web.middleware
    async def _explain_and_secure(
        self, request: web.Request, handler: Handler
    ) -> web.StreamResponse:
        """Turn any failure into a response that explains it, and add the security headers."""
        try:
            response = await handler(request)
        except web.HTTPClientError as error:
            cause = REFUSALS.get(type(error), error.text or error.reason)
            response = self._failure(request, error.status, cause)
            if hdrs.ALLOW in error.headers:
                response.headers[hdrs.ALLOW] = error.headers[hdrs.ALLOW]
        except (web.RequestPayloadError, ConnectionError):
            cause = "The request's body is cut short, or doesn't match its Content-Encoding."
            response = self._failure(request, HTTPStatus.BAD_REQUEST, cause)
        except Exception as error:
            response = self._failure(request, HTTPStatus.INTERNAL_SERVER_ERROR, apology(error))
        response.headers.update(HEADERS)
        response.headers.setdefault("Content-Security-Policy", _security_policy(""))
        return response

    def _failure(self, request: web.Request, status: int, cause: str) -> web.Response:
        if request.path.startswith("/api/"):
            return web.json_response({"error": cause}, status=status)
        response = self._form_page([Line(cause)], "That didn't work")
        response.set_status(status)
        return response


def _html(page: str) -> web.Response:
    headers = {"Content-Security-Policy": _security_policy(page)}
    response = web.Response(text=page, content_type="text/html", headers=headers)
    response.enable_compression()
    return response


def _security_policy(page: str) -> str:
    return f"{content_policy(page)}; frame-ancestors 'none'"  # which a page can't set for itself


def _json(fields: Mapping[str, Any], reply: Reply) -> web.Response:
    return _with_rate_limit(web.json_response(fields), reply)


def _with_rate_limit(response: web.Response, reply: Reply) -> web.Response:
    if reply.retry_after:
        response.set_status(HTTPStatus.TOO_MANY_REQUESTS)
        response.headers[hdrs.RETRY_AFTER] = str(reply.retry_after)
    return response
