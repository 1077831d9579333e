"""The table of routes, the JSON API, and what every request and response goes through."""

from collections.abc import Mapping
from dataclasses import replace
from http import HTTPStatus

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from adapters.chat.dispatch import Dispatcher, apology
from adapters.web import guards, incoming
from adapters.web.browsing import Browsing
from adapters.web.conversation import Conversations
from adapters.web.forms import AskForm
from adapters.web.front import Front, security_policy, with_rate_limit
from adapters.web.incoming import LARGEST_BODY, Refusal
from adapters.web.pages import Pages
from bot.messages import Reply
from bot.skills.report import report_json
from bot.skills.survey.listing import PublicSites
from bot.wording import explain, say, speaking
from knowledge.errors import cause

HEALTH = "/health"
# What aiohttp refuses by itself, in words that say what to do.
REFUSALS = {
    web.HTTPNotFound: cause("web.no_page"),
    web.HTTPMethodNotAllowed: cause("web.method"),
    web.HTTPRequestEntityTooLarge: cause("web.large_body", most=LARGEST_BODY),
}


class Routes:
    """`pages_url` is the pages' public address, if there is one.

    A server that listens only on `loopback` answers to no other name than that and its own.
    """

    def __init__(
        self,
        dispatcher: Dispatcher,
        pages_url: str = "",
        public_sites: PublicSites | None = None,
        *,
        loopback: bool = True,
    ) -> None:
        self._front, self._public_sites = Front(dispatcher, pages_url), public_sites
        self._loopback, self._for_machines = loopback, {HEALTH}

    def application(self, hooks: Mapping[str, Handler]) -> web.Application:
        """Return the application. `hooks` are the platforms' webhook handlers, by path."""
        chat, browsing = Conversations(self._front), Browsing(self._front, self._public_sites)
        pages = Pages(self._front, chat)
        self._for_machines.update(hooks)
        app = web.Application(middlewares=[self._around], client_max_size=LARGEST_BODY)
        app.cleanup_ctx.append(chat.running)
        app.add_routes(
            [
                web.get("/", browsing.home),
                web.get("/sites", browsing.sites),
                web.get("/chat", chat.show),
                web.get("/chat/files/{entry}/{name}", chat.file),
                web.get("/chat/policy/{entry}/{part:[0-9]{1,3}}", chat.policy),
                web.post("/ask", chat.ask),
                web.post("/press", chat.press),
                web.post("/region", chat.set_region),
                web.post("/language", chat.set_language),
                web.post("/forget", chat.forget),
                web.get("/answer/{site}", pages.answer),
                web.get("/report", pages.find_report),
                web.get("/report/{site}", pages.report),
                web.get("/policy/{site}", pages.policy),
                web.get("/changes/{site}", pages.changes),
                web.get("/compare", pages.compare),
                web.post("/api/ask", self._api_ask),
                web.get("/api/report/{site}", self._api_report),
                web.get(HEALTH, self._health),
                *(web.post(path, hook) for path, hook in hooks.items()),
            ]
        )
        return app

    async def _api_ask(self, request: web.Request) -> web.Response:
        reply = await self._answer(request, await incoming.json_question(request))
        return with_rate_limit(web.json_response(reply.as_json()), reply)

    async def _api_report(self, request: web.Request) -> web.Response:
        reply = await self._answer(request, f"/report {incoming.site(request.match_info['site'])}")
        if reply.source and not reply.report:
            raise web.HTTPBadRequest(text=say("pages.one_site"))
        return with_rate_limit(web.json_response(report_json(reply)), reply)

    async def _health(self, request: web.Request) -> web.Response:
        if stopped := sorted(self._front.dispatcher.stopped_platforms):
            body = {"status": "failing", "stopped": stopped}
            return web.json_response(body, status=HTTPStatus.SERVICE_UNAVAILABLE)
        return web.json_response({"status": "ok"})

    async def _answer(self, request: web.Request, text: str) -> Reply:
        message = replace(self._front.message(request, text), page="none")
        return await self._front.dispatcher.answer(message)

    @web.middleware
    async def _around(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Answer in the visitor's language, and add the security headers."""
        with speaking(self._front.language(request)):
            response = await self._explaining(request, handler)
        response.headers.update(guards.HEADERS)
        response.headers.setdefault("Content-Security-Policy", security_policy(""))
        return response

    async def _explaining(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Turn any failure into a response that names its cause."""
        try:
            if self._loopback and request.path not in self._for_machines:
                guards.check_host(request, self._front.pages_url)
            if request.method == hdrs.METH_POST:
                guards.check_origin(request, self._front.pages_url)
            return await handler(request)
        except Refusal as refusal:
            return self._failure(request, refusal.status, explain(refusal.cause))
        except web.HTTPClientError as error:
            known = REFUSALS.get(type(error))
            problem = explain(known) if known else error.text or error.reason
            response = self._failure(request, error.status, problem)
            if hdrs.ALLOW in error.headers:
                response.headers[hdrs.ALLOW] = error.headers[hdrs.ALLOW]
            return response
        except (web.RequestPayloadError, ConnectionError):
            return self._failure(request, HTTPStatus.BAD_REQUEST, explain(cause("web.cut_short")))
        except Exception as error:
            return self._failure(request, HTTPStatus.INTERNAL_SERVER_ERROR, apology(error))

    def _failure(self, request: web.Request, status: int, problem: str) -> web.Response:
        if request.path.startswith("/api/"):
            return web.json_response({"error": problem}, status=status)
        typed = request.query.get("site") or request.query.get("q", "")
        return self._front.page("problem.html", status, problem=problem, form=AskForm(typed))
