"""What goes into the bot and what comes out. Every string here is plain text, never markup."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal
from weakref import ref

from bot.wording import current_language, say
from knowledge.api.languages import ENGLISH
from knowledge.api.verdicts import Policy
from knowledge.errors import Status
from knowledge.regions import Region

TERMINAL_CHATS = ("", "terminal")  # of `fineprint ask` and `fineprint chat`
NOT_IN_JSON = (
    "parts",
    "files",
    "report",
    "letter",
    "retry_after",
    "repeated",
    "buttons",
    "link",
    "region",
    "chosen_language",
)


@dataclass(frozen=True)
class Alerting:
    """The chat is one that alerts can be sent to. `may_manage` may have to ask the platform.

    `server` names the group of chats that it belongs to, if the bot joins and leaves them as one.
    A `private` chat is one person's own with the bot.
    """

    may_manage: Callable[[], bool]
    can_post: bool = True
    server: str = ""
    private: bool = False


@dataclass(frozen=True)
class Upload:
    """A file sent with a message. Nothing is downloaded until `read`, which raises OSError."""

    size: int
    read: Callable[[], bytes]
    name: str = ""
    pasted: bool = False  # into a box of its own, so it is known to be no question


@dataclass(frozen=True)
class Message:
    """`text` is a question, or a command such as "/help" with any "@botname" removed.

    `page` says how an answer's page should come: as a link if there is one, as a file, or not.
    With "text", a report's page is the policy's text.
    `home` is the address of the web pages' form, if the message came through them. There,
    `client` is the network address that limits count against, and `site` the one site that the
    text may be about, if it comes from an answer's address.
    If `pressed`, the text is a button's data. A `preview` is asked as someone types, and is
    answered from the store alone. `language` is the platform's setting, such as "pt-BR".
    """

    text: str
    chat: str = ""
    person: str = ""
    page: Literal["link", "file", "text", "none"] = "link"
    home: str = ""
    alerting: Alerting | None = field(default=None, compare=False)
    upload: Upload | None = field(default=None, compare=False)
    pressed: bool = False
    preview: bool = False
    region: Region | None = None  # from an adapter that keeps its visitors' choices itself
    chosen_language: str | None = None  # likewise
    language: str = ""
    client: str = ""
    site: str = ""

    @property
    def in_terminal(self) -> bool:
        return self.chat in TERMINAL_CHATS and not self.person


@dataclass(frozen=True)
class Line:
    """A paragraph of the bot's own words. `url` is an address to show after them.

    A `copyable` one is shown as a block to copy, in which nothing can be tapped.
    """

    text: str
    strong: bool = False
    url: str = ""
    copyable: bool = False


@dataclass(frozen=True)
class Place:
    """Where a quote stands. `sentence` is its id in the page of the policy's text.

    With no `site`, the policy is one person's own. A reply must not prolong its stay in memory,
    so `policy` is a weak reference.
    """

    site: str | None
    sentence: str
    policy: ref[Policy]


@dataclass(frozen=True)
class Quote:
    """The policy's exact words. `url` leads to them in the page, or names a file."""

    text: str
    lead_in: str = ""
    section: str = ""
    url: str = ""
    place: Place | None = field(default=None, compare=False, repr=False)
    # For the link. It is worded with the quote, since an alert is drawn long after.
    label: str = field(default_factory=lambda: say("pages.in_the_policy"), compare=False)


Part = Line | Quote


@dataclass(frozen=True)
class Attachment:
    """A file to send after a reply's words. `name` is safe to save it under."""

    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Button:
    """`data` comes back as the text of a `pressed` Message. It is ASCII, of 64 bytes at most."""

    label: str
    data: str


@dataclass(frozen=True)
class Source:
    url: str
    fetched_at: str
    effective_date: str | None
    region: str | None
    archived_at: str | None
    language: str = ENGLISH  # of the policy, and so of the quotes


@dataclass(frozen=True)
class Reply:
    """`parts` is what a person sees, in order; the other fields say the same for programs.

    `report` has the fields of `fineprint report --json`. After a refusal for asking too much,
    `retry_after` is the seconds to wait. `language` is the one that the reply is worded in.

    For the web pages, `link` is the address at which anyone gets the same answer, and `region` and
    `chosen_language` are those that the conversation has set.
    """

    status: Status
    parts: tuple[Part, ...]
    intent: str = "other"
    site: str | None = None
    answer: str | None = None
    sell: str | None = None
    share_statement: dict[str, str] | None = None
    risk: str | None = None
    quotes: tuple[Quote, ...] = ()
    links: tuple[dict[str, Any], ...] = ()
    source: Source | None = None
    unread: tuple[dict[str, str], ...] = ()
    files: tuple[Attachment, ...] = ()
    report: dict[str, Any] | None = None
    letter: dict[str, Any] | None = None  # the fields of `fineprint letter --json`
    retry_after: int = 0
    repeated: bool = False  # a refusal that the chat has just had, so it need not be shown
    buttons: tuple[Button, ...] = ()
    language: str = field(default_factory=current_language)
    link: str = ""
    region: Region | None = None
    chosen_language: str | None = None

    @property
    def text(self) -> str:
        return "\n\n".join(map(plain, self.parts))

    def followed_by(self, *parts: Part) -> "Reply":
        return replace(self, parts=(*self.parts, *parts))

    def as_json(self) -> dict[str, Any]:
        fields = {name: value for name, value in asdict(self).items() if name not in NOT_IN_JSON}
        for quote in fields["quotes"]:
            del quote["place"], quote["label"]
            quote.update({name: quote[name] or None for name in ("lead_in", "section")})
        return {**fields, "text": self.text}


@dataclass(frozen=True)
class Pending:
    """A reply that needs slow work: show `notice`, then call `finish`."""

    notice: str
    finish: Callable[[], Reply]
    language: str = field(default_factory=current_language)


def plain(part: Part) -> str:
    if isinstance(part, Line):
        return f"{part.text} {part.url}".rstrip()
    words = "\n".join(f"“{passage}”" for passage in (part.lead_in, part.text) if passage)
    return f"{words}  (§ {part.section})" if part.section else words


def quotes_in(parts: Iterable[Part]) -> tuple[Quote, ...]:
    return tuple(part for part in parts if isinstance(part, Quote))


def joined(replies: Sequence[Reply]) -> Reply:
    """Return several replies as one, whose fields describe the first."""
    parts = tuple(part for reply in replies for part in reply.parts)
    files = tuple(file for reply in replies for file in reply.files)
    return replace(replies[0], parts=parts, files=files)


def remark(key: str, intent: str, status: Status = Status.ANSWERED, **values: object) -> Reply:
    """Return a reply of one line, from the wording under `key`."""
    return Reply(status, (Line(say(key, **values)),), intent)
