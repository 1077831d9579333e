"""The pages that anyone can open by their address. None of them changes a conversation."""

import asyncio
from dataclasses import replace
from functools import partial
from http import HTTPStatus
from typing import Literal

from aiohttp import web
from cachetools import TTLCache

from adapters.web import incoming
from adapters.web.cards import UNREAD, Card, follow_ups, heading_of
from adapters.web.conversation import Conversations
from adapters.web.forms import AskForm
from adapters.web.front import Front, html, with_rate_limit
from adapters.web.incoming import Refusal
from adapters.web.visitors import Progress
from bot.conversation.links import answer_url
from bot.conversation.targets import readable
from bot.messages import Message, Reply
from bot.replies.html import SitePages
from bot.skills.report import COMPARE
from bot.wording import explain, speaking
from knowledge.errors import Status
from knowledge.regions import Region

QUICK_SECONDS = 1.5  # a browser is shown progress after this long, and then asks again
MOST_AWAITED, AWAITED_SECONDS = 100, 60


class Pages:
    def __init__(self, front: Front, conversations: Conversations) -> None:
        self._front, self._conversations = front, conversations
        self._awaited: TTLCache[Message, tuple[asyncio.Task[Reply], Progress]] = TTLCache(
            MOST_AWAITED, AWAITED_SECONDS
        )

    async def answer(self, request: web.Request) -> web.Response:
        site, region = incoming.site(request.match_info["site"]), incoming.region(request)
        question = incoming.question(request.query.get("q"), "q")
        visitor = self._front.visitor(request)
        link = answer_url(self._front.home, site, question, region)
        if visitor and any(entry.reply and entry.reply.link == link for entry in visitor.entries):
            return self._conversations.page(request)
        message = replace(self._front.message(request, question), site=site, region=region)
        reply = await self._reply(request, message)
        with speaking(reply.language):  # the question's own, unless the visitor has fixed one
            if isinstance(reply, Progress):
                return self._waiting(reply, heading_of(question))
            return self._reply_page(request, reply, region, AskForm(site=site, earlier=question))

    async def find_report(self, request: web.Request) -> web.Response:
        site = incoming.site(request.query.get("site", ""))
        return self._front.redirect(SitePages(self._front.home, site).url("report"))

    async def report(self, request: web.Request) -> web.Response:
        return await self._on_a_site(request, "report")

    async def policy(self, request: web.Request) -> web.Response:
        return await self._on_a_site(request, "policy")

    async def changes(self, request: web.Request) -> web.Response:
        return await self._on_a_site(request, "changes")

    async def compare(self, request: web.Request) -> web.Response:
        typed = request.query.getall("site", [])
        form = partial(self._front.page, "comparing.html", section="compare", typed=typed, why=())
        if not typed:
            return form()
        try:
            sites = incoming.sites(typed, COMPARE.fewest_sites, COMPARE.most_sites)
        except Refusal as refusal:
            return form(refusal.status, problem=explain(refusal.cause))
        reply = await self._reply(request, self._message(request, f"/compare {', '.join(sites)}"))
        if isinstance(reply, Progress):
            return self._waiting(reply, ", ".join(sites))
        if reply.files:
            return html(reply.files[0].content.decode())
        return with_rate_limit(form(HTTPStatus.NOT_FOUND, why=reply.parts), reply)

    async def _on_a_site(
        self, request: web.Request, page: Literal["report", "policy", "changes"]
    ) -> web.Response:
        site = incoming.site(request.match_info["site"])
        message = self._message(request, "/changes" if page == "changes" else "/report")
        message = replace(message, site=site, page="text" if page == "policy" else "file")
        reply = await self._reply(request, message)
        if isinstance(reply, Progress):
            return self._waiting(reply, readable(site))
        if reply.files:
            return html(reply.files[0].content.decode())
        return self._reply_page(request, reply, message.region, AskForm(site=site), page)

    def _message(self, request: web.Request, text: str) -> Message:
        visitor = self._front.visitor(request)
        region = incoming.region(request) or (visitor.region if visitor else None)
        return replace(self._front.message(request, text), page="file", region=region)

    async def _reply(self, request: web.Request, message: Message) -> Reply | Progress:
        """Return the reply, or its progress to a browser, whose next request takes it up again."""
        if not incoming.is_browser(request):
            return await self._front.dispatcher.answer(message)
        task, progress = self._awaited[message] = self._awaited.get(message) or self._start(message)
        while not task.done():
            await asyncio.wait([task], timeout=QUICK_SECONDS)
            if progress.notice and not task.done():
                return progress
        self._awaited.pop(message, None)
        return task.result()

    def _start(self, message: Message) -> tuple[asyncio.Task[Reply], Progress]:
        progress = Progress()
        task = asyncio.create_task(self._front.dispatcher.answer(message, progress.note))
        # If the visitor has left, asyncio would log an error's text, which may hold their words.
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return task, progress

    def _waiting(self, progress: Progress, title: str) -> web.Response:
        page = self._front.page("waiting.html", HTTPStatus.ACCEPTED, title=title, progress=progress)
        page.headers["Refresh"] = "1"
        return page

    def _reply_page(
        self,
        request: web.Request,
        reply: Reply,
        region: Region | None,
        form: AskForm,
        page: str = "",
    ) -> web.Response:
        """Return a reply that stands alone, with a form that follows it up."""
        answered, home = reply.status is Status.ANSWERED, self._front.home
        response = self._front.page(
            "answer.html",
            HTTPStatus.OK if answered else HTTPStatus.NOT_FOUND,
            card=Card(replace(reply, files=()), home, region),
            page=page,
            site=readable(form.site),
            form=form if reply.site else AskForm(),
            question=heading_of(form.earlier),
            follow_ups=follow_ups([reply]),
            origin=self._front.origin(request),
            wants_copy=reply.status in UNREAD,
        )
        return with_rate_limit(response, reply)
