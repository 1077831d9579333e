"""Draws a reply as Telegram HTML."""

import re
from collections.abc import Awaitable, Callable, Iterable
from html import escape, unescape
from typing import TypeVar

from telegram.constants import ParseMode
from telegram.error import BadRequest

from adapters.chat.paging import paginate, passages, utf16_length
from bot.conversation.commands import COMMANDS
from bot.messages import Line, Part, Quote

LONGEST_TEXT = 4096
# Telegram drops formatting after a message's 100th entity, which would free a mention from its
# <code>. The links that it finds for itself count too, hence the margin.
MOST_ENTITIES = 80
# Link addresses don't count towards the text, but too many bytes of them are refused.
MOST_BYTES = 9000
LONGEST_UNFOLDED = 350  # characters: about seven lines on a phone

# Telegram finds mentions, commands, tags and addresses in escaped text too, except inside <code>.
TAPPABLE = re.compile(r"@|://|(?<![A-Za-z0-9])[/#].|\$[A-Z]")
DOMAIN = re.compile(r"\w\.[^\W\d_]{2}|\d\.\d+\.\d+\.\d")
WORD = re.compile(r"[^\s“”\"'(),.;:!?](?:\S*[^\s“”\"'(),.;:!?])?")
OUR_COMMANDS = frozenset(f"/{command.name}" for command in COMMANDS)
WORD_JOINER = "\u2060"
# Only the description tells this refusal from others: "can't parse entities", "ENTITIES_TOO_LONG".
ABOUT_MARKUP = re.compile(r"(?i)entit|parse|url")

Sent = TypeVar("Sent")


def render(parts: Iterable[Part]) -> list[str]:
    """Return the HTML of each message that `parts` need."""
    return paginate(parts, _draw, _fits)


async def deliver(page: str, send: Callable[[str, str | None], Awaitable[Sent]]) -> Sent:
    """Call `send` with a page and its parse mode, and with plain text if Telegram rejects that."""
    try:
        return await send(page, ParseMode.HTML)
    except BadRequest as error:
        if not ABOUT_MARKUP.search(error.message):
            raise
    return await send(_plain_text(page), None)


def _plain_text(markup: str) -> str:
    """Return a page's words. What <code> kept from being tapped is broken by an unseen mark."""

    def broken(code: re.Match[str]) -> str:
        return re.sub(r"(?<=[@/#$.:])", WORD_JOINER, code[0])

    return unescape(re.sub(r"<[^>]*>", "", re.sub(r"(?<=<code>)[^<]*", broken, markup)))


def _fits(markup: str) -> bool:
    return (
        utf16_length(_plain_text(markup)) <= LONGEST_TEXT
        and markup.count("</") <= MOST_ENTITIES
        and len(markup.encode()) <= MOST_BYTES
    )


def _draw(part: Part) -> str:
    return _line(part) if isinstance(part, Line) else _quote(part)


def _line(line: Line) -> str:
    if line.copyable:
        return f"<pre>{escape(line.text, quote=False)}</pre>"
    words = _escape(line.text, ours=True, bold=line.strong)
    return f"{words} {_link(line.url, line.url)}".lstrip() if line.url else words


def _quote(quote: Quote) -> str:
    words = "\n".join(passages(quote))
    folded = " expandable" if len(words) > LONGEST_UNFOLDED else ""
    block = f"<blockquote{folded}>{_escape(words)}</blockquote>"
    if quote.url:
        return f"{block}\n{_link('§ ' + (quote.section or quote.label), quote.url)}"
    return f"{block}\n§ {_escape(quote.section)}" if quote.section else block


def _link(label: str, url: str) -> str:
    # A link may not contain <code>, and needs none: nothing is detected inside one.
    return f'<a href="{escape(url)}">{escape(label, quote=False)}</a>'


def _escape(text: str, *, ours: bool = False, bold: bool = False) -> str:
    """Return `text` as HTML with nothing to tap. If it is `ours`, sites and commands stay live."""

    def prose(words: str) -> str:
        # Bold may not contain <code>, so it stops and starts around each one.
        escaped = escape(words, quote=False)
        return f"<b>{escaped}</b>" if bold and words.strip() else escaped

    markup, done = "", 0
    for match in WORD.finditer(text):
        word = match[0]
        if ours and word in OUR_COMMANDS:
            continue
        if TAPPABLE.search(word) or (not ours and DOMAIN.search(word)):
            markup += f"{prose(text[done : match.start()])}<code>{escape(word, quote=False)}</code>"
            done = match.end()
    return markup + prose(text[done:])
