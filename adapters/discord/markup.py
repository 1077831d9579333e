"""Draws a reply as Discord markdown, one embed's description for each message.

Link addresses count towards Discord's limits, and those that lead to a quote are long. An embed
holds twice as much as a plain message, and its links get no previews.
"""

import re
from collections.abc import Iterable

from adapters.chat.paging import paginate, passages, utf16_length
from bot.messages import Line, Part, Quote

LONGEST_DESCRIPTION = 4096

# discord.py's escape_markdown misses mentions, and every masked link on a line but the first.
# The colon covers bare addresses and emoji names; the last branch, numbered lists.
MARKUP = re.compile(r"[\\*_~`|<>\[\]#+:@-]|(?<=\d)[.)](?=\s)")


def render(parts: Iterable[Part]) -> list[str]:
    """Return the markdown of each message that `parts` need."""
    return paginate(parts, _draw, lambda markup: utf16_length(markup) <= LONGEST_DESCRIPTION)


def _draw(part: Part) -> str:
    return _line(part) if isinstance(part, Line) else _quote(part)


def _line(line: Line) -> str:
    if line.copyable:  # nothing can be escaped in a code block, so no backtick may be in it
        return "```\n" + line.text.replace("`", "'") + "\n```"
    words = f"**{_escape(line.text)}**" if line.strong and line.text else _escape(line.text)
    return f"{words} <{line.url}>".lstrip() if line.url else words


def _quote(quote: Quote) -> str:
    rows = [f"> {_escape(row)}" for text in passages(quote) for row in text.split("\n") if row]
    # Escapes don't work in a link's label, so the section's name stays outside it.
    place = [f"§ {_escape(quote.section)}"] if quote.section else []
    if quote.url:
        place.append(f"[{quote.label}]({quote.url})")
    return "\n".join([*rows, " · ".join(place)]).rstrip()


def _escape(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", text)
