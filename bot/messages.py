"""What goes into the bot and what comes out. Every string here is plain text, never markup."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from knowledge.errors import Status


@dataclass(frozen=True)
class Message:
    """`text` is a question, or a command such as "/help" with any "@botname" removed."""

    text: str
    chat: str = ""
    person: str = ""


@dataclass(frozen=True)
class Line:
    """A paragraph of the bot's own words. `url` is an address to show after them."""

    text: str
    strong: bool = False
    url: str = ""


@dataclass(frozen=True)
class Quote:
    """The policy's exact words. `url` leads to them in the page, or names a file."""

    text: str
    lead_in: str = ""
    section: str = ""
    url: str = ""


@dataclass(frozen=True)
class Source:
    url: str
    fetched_at: str
    effective_date: str | None
    region: str | None


@dataclass(frozen=True)
class Reply:
    """`parts` is what a person sees, in order; the other fields say the same for programs."""

    status: Status
    parts: tuple[Line | Quote, ...]
    intent: str = "other"
    site: str | None = None
    answer: str | None = None
    sell: str | None = None
    share_statement: dict[str, str] | None = None
    risk: str | None = None
    quotes: tuple[Quote, ...] = ()
    links: tuple[dict[str, Any], ...] = ()
    source: Source | None = None

    @property
    def text(self) -> str:
        return "\n\n".join(map(plain, self.parts))


@dataclass(frozen=True)
class Reading:
    """The answer needs a policy that is not read yet: show `notice`, then call `finish`."""

    notice: str
    finish: Callable[[], Reply]


def plain(part: Line | Quote) -> str:
    if isinstance(part, Line):
        return f"{part.text} {part.url}".rstrip()
    words = "\n".join(f"“{passage}”" for passage in (part.lead_in, part.text) if passage)
    return f"{words}  (§ {part.section})" if part.section else words
