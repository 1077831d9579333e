"""The conversation: asking, pressing a button, the page that shows it, and forgetting it.

Each form redirects to a page that can be loaded again. Where the last answer has an address that
anyone can open, the conversation is shown at that address, so that copying it shares the answer.
"""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from http import HTTPStatus
from urllib.parse import urlsplit

from aiohttp import hdrs, web

from adapters.chat.dispatch import apology
from adapters.web import incoming
from adapters.web.cards import UNREAD, Card, follow_ups, heading_of, opens_a_page
from adapters.web.forms import AskForm, plain_fields
from adapters.web.front import COOKIE, Front, html, with_rate_limit
from adapters.web.incoming import Refusal
from adapters.web.visitors import Entry, Visitor
from bot.conversation.limits import HOUR, Allowance
from bot.messages import Line, Message, Pending, Quote, Reply
from bot.skills.report.page import own_policy_page
from bot.wording import LANGUAGES, explain, say
from knowledge.errors import Status, cause
from nlu.splitting import is_erasure

QUICK_SECONDS = 1  # a browser is shown progress after this long
PAGE_SECONDS = 10  # unless what comes next depends on the reply
MOST_UNANSWERED = 3  # of one visitor
MOST_STARTED = 120  # conversations in an hour from one address, so that it can't push others out
UPLOADS_AT_ONCE, UPLOAD_SECONDS = 4, 180
SWEEP_SECONDS = 30
LONGEST_SHOWN = 600  # characters of a question
PASTED = "pasted.txt"


class Conversations:
    def __init__(self, front: Front) -> None:
        self._front, self._visitors = front, front.visitors
        self._starts = Allowance(MOST_STARTED, HOUR)
        self._large = asyncio.Semaphore(UPLOADS_AT_ONCE)
        self._tasks: set[asyncio.Task[None]] = set()

    async def show(self, request: web.Request) -> web.Response:
        visitor = self._front.visitor(request)
        last = visitor.entries[-1] if visitor and visitor.entries else None
        if last and last.reply and last.reply.link:
            return self._front.redirect(self._address_of(last))
        return self.page(request, forgotten="forgotten" in request.query)

    async def ask(self, request: web.Request) -> web.Response:
        form = AskForm()
        try:
            await self._read(request, form)
            if is_erasure(form.question):
                return await self.forget(request)
            visitor = self._admit(request)
        except Refusal as refusal:
            return self.page(request, refusal.status, explain(refusal.cause), form)
        message = self._message(request, visitor, form.question)
        if form.site and form.earlier:  # what the page showed, which this follows up
            earlier = replace(message, text=form.earlier, site=form.site)
            self._send(visitor, earlier, Entry(heading_of(form.earlier)))
        elif form.site:
            self._send(visitor, replace(message, text="/report", site=form.site), None)
        entry = Entry(form.question)
        if form.file_name or form.pasted.strip():
            message = self._with_copy(visitor, message, form, entry)
        await self._wait(request, self._send(visitor, message, entry), QUICK_SECONDS)
        if entry.reply and entry.reply.retry_after:
            visitor.entries = [x for x in visitor.entries if x is not entry]
            page = self.page(request, problem=entry.reply.text, form=form)
            return with_rate_limit(page, entry.reply)
        return self._redirect(visitor, entry)

    async def press(self, request: web.Request) -> web.Response:
        data = incoming.question((await plain_fields(request)).get("data"), "data")
        visitor = self._admit(request)
        shown = (button for x in visitor.entries if x.reply for button in x.reply.buttons)
        label = next((button.label for button in shown if button.data == data), "")
        entry = Entry(label)
        message = replace(self._message(request, visitor, data), pressed=True)
        for_a_page = opens_a_page(data)
        seconds = PAGE_SECONDS if for_a_page else QUICK_SECONDS
        await self._wait(request, self._send(visitor, message, entry), seconds)
        if for_a_page and entry.reply and (links := self._card(entry).page_links):
            return self._front.redirect(links[0].url, visitor)
        return self._redirect(visitor, entry)

    async def set_region(self, request: web.Request) -> web.Response:
        fields = await plain_fields(request)
        place = incoming.question(fields.get("region"), "region")
        visitor, entry = self._admit(request), Entry(place)
        last = visitor.entries[-1] if visitor.entries else None
        message = self._message(request, visitor, f"/region {place}")
        await self._wait(request, self._send(visitor, message, entry), PAGE_SECONDS)
        if fields.get("again") and visitor.region and last and last.message:
            entry = Entry("")
            await self._wait(request, self._send(visitor, last.message, entry), QUICK_SECONDS)
        return self._redirect(visitor, entry)

    async def set_language(self, request: web.Request) -> web.Response:
        language = (await plain_fields(request)).get("language", "")
        if language not in LANGUAGES:
            raise incoming.bad_request(cause("web.language", codes=", ".join(LANGUAGES)))
        visitor = self._admit(request)
        visitor.chosen_language = language
        self._send(visitor, self._message(request, visitor, f"/language {language}"), None)
        return self._front.redirect(self._came_from(request), visitor)

    async def forget(self, request: web.Request) -> web.Response:
        if visitor := self._front.visitor(request):
            self._visitors.forget(visitor)
            await self._front.dispatcher.answer(self._message(request, visitor, "/forget"))
        response = self._front.redirect(f"{self._front.home}chat?forgotten")
        response.del_cookie(COOKIE, path=self._front.home)
        return response

    async def file(self, request: web.Request) -> web.Response:
        visitor, name = self._front.visitor(request), request.match_info["name"]
        content = visitor and self._visitors.file(visitor, f"{request.match_info['entry']}/{name}")
        if not content:
            raise Refusal(HTTPStatus.NOT_FOUND, cause("web.gone"))
        if name.endswith(".html"):
            return html(content.decode())
        disposition = {hdrs.CONTENT_DISPOSITION: f'attachment; filename="{name}"'}
        return web.Response(body=content, headers=disposition)

    async def policy(self, request: web.Request) -> web.Response:
        """Show the text of the visitor's own copy, which one of an entry's parts quotes."""
        visitor, number = self._front.visitor(request), int(request.match_info["part"])
        entry = visitor and visitor.entry(request.match_info["entry"])
        parts = entry.reply.parts if entry and entry.reply else ()
        quote = parts[number] if number < len(parts) else None
        policy = quote.place.policy() if isinstance(quote, Quote) and quote.place else None
        if not policy:
            raise Refusal(HTTPStatus.NOT_FOUND, cause("web.gone"))
        return html(await asyncio.to_thread(own_policy_page, policy, self._front.home))

    def page(
        self,
        request: web.Request,
        status: int = HTTPStatus.OK,
        problem: str = "",
        form: AskForm | None = None,
        *,
        forgotten: bool = False,
    ) -> web.Response:
        """Return the conversation. `form` is what was typed, if that ran into a `problem`."""
        visitor = self._front.visitor(request) or Visitor()
        last = visitor.entries[-1] if visitor.entries else None
        failed = bool(last and last.reply and last.reply.status is not Status.ANSWERED)
        if last and failed and last.copy and not form:
            pasted = self._visitors.file(visitor, f"{last.id}/{PASTED}") or b""
            form = AskForm(last.question, pasted.decode())
        unread = bool(last and last.reply and last.reply.status in UNREAD)
        replies = [entry.reply for entry in visitor.entries if entry.reply]
        return self._front.page(
            "chat.html",
            status,
            section="chat",
            entries=[(x, self._card(x) if x.reply else None) for x in visitor.entries],
            waiting=bool(visitor.unanswered),
            follow_ups=[] if visitor.unanswered else follow_ups(replies),
            region=visitor.region,
            wants_region=bool(last and last.reply and last.reply.letter and not visitor.region),
            origin=self._front.origin(request),
            longest=LONGEST_SHOWN,
            problem=problem,
            form=form or AskForm(),
            wants_copy=unread or bool(form and (form.file_name or form.pasted or failed)),
            forgotten=forgotten,
        )

    async def running(self, _application: web.Application) -> AsyncIterator[None]:
        """Erase old conversations while the server runs, even if nobody visits."""

        async def sweep() -> None:
            while True:
                await asyncio.sleep(SWEEP_SECONDS)
                self._visitors.expire()

        sweeping = asyncio.create_task(sweep())
        yield
        for task in (sweeping, *self._tasks):
            task.cancel()

    async def _read(self, request: web.Request, form: AskForm) -> None:
        """Read the form. Large ones take turns, so that together they can't fill the memory."""
        is_small = (request.content_length or math.inf) <= incoming.LARGEST_BODY
        try:
            async with asyncio.timeout(UPLOAD_SECONDS), nullcontext() if is_small else self._large:
                await form.read(request)
        except TimeoutError:
            raise Refusal(HTTPStatus.REQUEST_TIMEOUT, cause("web.slow_upload")) from None

    def _admit(self, request: web.Request) -> Visitor:
        """Return the visitor, who may be new. Raises Refusal if they must wait."""
        visitor = self._front.visitor(request)
        if not visitor and self._starts.spend(self._front.client(request)):
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, cause("web.many_conversations"))
        visitor = visitor or Visitor()
        if len(visitor.unanswered) >= MOST_UNANSWERED:
            raise Refusal(HTTPStatus.TOO_MANY_REQUESTS, cause("web.many_waiting"))
        self._visitors.renew(visitor)
        return visitor

    def _message(self, request: web.Request, visitor: Visitor, text: str) -> Message:
        """Return a message in the visitor's conversation, where the core keeps their language."""
        return replace(
            self._front.message(request, text),
            chat=visitor.name,
            person=visitor.name,
            language=incoming.language(request),
            chosen_language=None,
        )

    def _with_copy(
        self, visitor: Visitor, message: Message, form: AskForm, entry: Entry
    ) -> Message:
        pasted = not form.file_name
        name, content = (PASTED, form.pasted.encode()) if pasted else (form.file_name, form.file)
        entry.copy = say("web.ask.pasted") if pasted else name
        if pasted:  # to put back in the form, should it turn out to be no policy
            self._visitors.keep_file(visitor, f"{entry.id}/{PASTED}", content)
        upload = self._visitors.upload(visitor, name, content, pasted=pasted)
        return replace(message, upload=upload)

    def _send(self, visitor: Visitor, message: Message, entry: Entry | None) -> asyncio.Task[None]:
        """Answer a message after the visitor's earlier ones. With no `entry`, it isn't shown."""
        task = asyncio.create_task(self._answer(visitor, message, entry or Entry("")))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        if entry:
            entry.task, entry.message = task, replace(message, upload=None)
            visitor.entries.append(entry)
            self._visitors.renew(visitor)
        return task

    async def _answer(self, visitor: Visitor, message: Message, entry: Entry) -> None:
        def note(pending: Pending) -> None:
            entry.progress.note(pending)
            visitor.language = pending.language

        async with visitor.in_order:
            try:
                reply = await self._front.dispatcher.answer(message, note)
            except Exception as error:
                reply = Reply(Status.REFUSED, (Line(apology(error)),))
        for file in reply.files:
            self._visitors.keep_file(visitor, f"{entry.id}/{file.name}", file.content)
        names = tuple(replace(file, content=b"") for file in reply.files)
        entry.reply = replace(reply, files=names, report=None, links=(), quotes=())
        visitor.language = reply.language
        if reply.status is not Status.REFUSED:
            visitor.region, visitor.chosen_language = reply.region, reply.chosen_language

    async def _wait(self, request: web.Request, task: asyncio.Task[None], seconds: float) -> None:
        await asyncio.wait([task], timeout=seconds if incoming.is_browser(request) else None)

    def _card(self, entry: Entry) -> Card:
        assert entry.reply
        return Card(entry.reply, self._front.home, entry.reply.region, entry.id)

    def _redirect(self, visitor: Visitor, entry: Entry) -> web.Response:
        return self._front.redirect(self._address_of(entry), visitor)

    def _address_of(self, entry: Entry) -> str:
        link = entry.reply.link if entry.reply else ""
        return (link or f"{self._front.home}chat") + f"#e{entry.id}"

    def _came_from(self, request: web.Request) -> str:
        """Return the path of our page that sent the form, or else the home page's."""
        with suppress(ValueError):
            page = urlsplit(request.headers.get(hdrs.REFERER, ""))
            name = page.path.removeprefix(self._front.home)
            if page.path.startswith(self._front.home) and name[:1].isalpha() and name != "ask":
                return f"{page.path}?{page.query}" if page.query else page.path
        return self._front.home
