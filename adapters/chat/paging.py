"""Lays a reply out as messages that fit a platform. The platform supplies markup and limits."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from urllib.parse import quote

from bot.messages import Part, Quote
from bot.replies.html import UNPRINTABLE

# Together these leave room in any message for a quote's words, however they are escaped.
LONGEST_URL = 1000
LONGEST_SECTION = 120

WEB_ADDRESS = re.compile(r"(https?)://([\w.-]+|\[[0-9a-f:]+\])(:\d{1,5})?([/?#].*)?", re.I)


def paginate(
    parts: Iterable[Part], draw: Callable[[Part], str], fits: Callable[[str], bool]
) -> list[str]:
    """Return the markup of each message that `parts` need.

    Any `url` that `draw` receives is a web address, safe in markup. Text is split before it is
    drawn, so no message ends inside a tag or an escape.
    """
    pages: list[str] = []
    for part in map(_tidy, parts):
        if not (passages(part) if isinstance(part, Quote) else part.text or part.url):
            continue
        for block in _blocks(part, draw, fits):
            if pages and fits(joined := f"{pages[-1]}\n\n{block}"):
                pages[-1] = joined
            else:
                pages.append(block)
    return pages


def passages(part: Quote) -> list[str]:
    """Return the lead-in and the text, each in quotation marks: they need not be adjacent."""
    return [f"“{passage}”" for passage in (part.lead_in, part.text) if passage]


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _tidy(part: Part) -> Part:
    url = _clean(part.url)
    link = _link(url)
    if isinstance(part, Quote):
        section = " ".join(_clean(part.section).split())
        if len(section) > LONGEST_SECTION:
            section = section[: LONGEST_SECTION - 1] + "…"
        text, lead_in = _clean(part.text), _clean(part.lead_in)
        return replace(part, text=text, lead_in=lead_in, section=section, url=link)
    if url.startswith("file:"):
        # Where the operator keeps a file is not a chat's business.
        url = url.rpartition("/")[2]
    return replace(part, text=_clean(part.text if link else f"{part.text} {url}"), url=link)


def _clean(text: str) -> str:
    return UNPRINTABLE.sub("", "\n".join(text.splitlines())).strip()


def _link(url: str) -> str:
    """Return `url` with nothing that markup could act on, or "" if it must not be a link."""
    match = WEB_ADDRESS.fullmatch(url)
    if not match:
        return ""
    scheme, host, port, rest = match.groups("")
    link = f"{scheme.lower()}://{host}{port}{quote(rest, safe='%/?#&=:,;+@!$')}"
    if len(link) > LONGEST_URL:
        link = link.partition("#")[0]
    return link if len(link) <= LONGEST_URL else ""


def _blocks(part: Part, draw: Callable[[Part], str], fits: Callable[[str], bool]) -> Iterator[str]:
    if fits(block := draw(part)):
        yield block
    else:
        for half in _halves(part):
            yield from _blocks(half, draw, fits)


def _halves(part: Part) -> tuple[Part, Part]:
    if isinstance(part, Quote) and part.lead_in:
        return Quote(part.lead_in), replace(part, lead_in="")
    middle = len(part.text) // 2
    space = part.text.rfind(" ", middle // 2 + 1, middle)
    cut = space if space > 0 else middle
    head, tail = part.text[:cut].strip(), part.text[cut:].strip()
    first = Quote(head) if isinstance(part, Quote) else replace(part, text=head, url="")
    return first, replace(part, text=tail)
