"""Inline mode, which offers a verdict to share in any chat.

It answers only from the store, since a half-typed name must not set off a fetch. For a site that
isn't stored, it offers a link that asks the bot in private.
"""

import base64
from contextlib import suppress
from dataclasses import replace

from telegram import (
    Chat,
    InlineQueryResultArticle,
    InlineQueryResultsButton,
    InputTextMessageContent,
    Update,
    User,
)
from telegram.constants import InlineQueryResultsButtonLimit, ParseMode
from telegram.error import BadRequest

from adapters.chat.dispatch import Dispatcher
from adapters.telegram.exchange import NO_PREVIEW
from adapters.telegram.markup import render
from bot.messages import Message, Reply
from bot.wording import say, speaking
from knowledge.errors import Status
from knowledge.sites import site_of

NO_SITE = "hello"
CACHE_SECONDS = 5  # a site that was just read must soon show


async def answer_inline(dispatcher: Dispatcher, update: Update, _context: object) -> None:
    query = update.inline_query
    assert query
    asked, reply = replace(message_from(query.from_user), page="none", preview=True), None
    if query.query.strip():
        reply = await dispatcher.answer(replace(asked, text=f"/ask {query.query}"))
    with speaking(reply.language if reply else await dispatcher.language_of(asked)):
        results, button = _articles(reply) if reply else [], _button(reply)
    with suppress(BadRequest):  # they have typed on, and the query is too old
        await query.answer(
            results, cache_time=CACHE_SECONDS, is_personal=True, button=None if results else button
        )


def message_from(sender: User | Chat) -> Message:
    """Return an empty message from someone, in no chat."""
    language = sender.language_code if isinstance(sender, User) else None
    return Message("", person=f"telegram:{sender.id}", language=language or "")


def _button(reply: Reply | None) -> InlineQueryResultsButton:
    site = reply.site if reply and reply.status is Status.NOT_CACHED else None
    if site and (link := _link_to(site)):
        return InlineQueryResultsButton(say("inline.read_first", site=site), start_parameter=link)
    return InlineQueryResultsButton(say("inline.hint"), start_parameter=NO_SITE)


def site_in_link(parameter: str) -> str | None:
    """Return the site that came with /start, if any did."""
    try:
        site = base64.urlsafe_b64decode(f"{parameter}==").decode("ascii")
    except ValueError:
        return None
    return site if site_of(site) == site else None


def _link_to(site: str) -> str:
    link = base64.urlsafe_b64encode(site.encode()).decode().rstrip("=")
    return link if len(link) <= InlineQueryResultsButtonLimit.MAX_START_PARAMETER_LENGTH else ""


def _articles(reply: Reply) -> list[InlineQueryResultArticle]:
    """Return the reply as a result if it fits one message: a part could lack the admission."""
    pages = render(reply.parts)
    if not reply.source or len(pages) != 1:
        return []
    content = InputTextMessageContent(pages[0], ParseMode.HTML, link_preview_options=NO_PREVIEW)
    title = say("inline.share", site=reply.site)
    return [InlineQueryResultArticle("answer", title, content, description=reply.parts[0].text)]
