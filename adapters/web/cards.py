"""Lays a reply out as a card: its words, where each quote opens, and what to do next."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.conversation.buttons import ASK, DATA
from bot.messages import Button, Line, Part, Quote, Reply, plain
from bot.replies.html import WARNING, SitePages, marked
from bot.wording import say, speaking, table
from knowledge.errors import Status
from knowledge.regions import Region

# A person's own copy may get past these.
UNREAD = (Status.BLOCKED, Status.NO_POLICY, Status.UNREADABLE, Status.UNREACHABLE)
MOST_SUGGESTED = 3
LONGEST_PREVIEW = 300


@dataclass(frozen=True)
class PageLink:
    label: str
    url: str
    icon: str


class Card:
    """`entry` is the id of the conversation's entry that the reply belongs to, if any."""

    def __init__(self, reply: Reply, home: str, region: Region | None, entry: str = "") -> None:
        self.reply, self._home, self._region, self._entry = reply, home, region, entry
        self._own_page = re.compile(rf"{re.escape(home)}(report/|changes/|compare\?)")
        self.parts = [part for part in reply.parts if not self._is_own_page(part)]
        self.risk = next(marked(reply.parts[0].text), ("", ""))[0] if reply.parts else ""
        sites = {part.place.site for part in reply.parts if isinstance(part, Quote) and part.place}
        is_public = reply.link or (reply.source and sites == {reply.site})
        self.pages = SitePages(home, reply.site, region) if is_public and reply.site else None
        with speaking(reply.language):
            self.page_links = list(self._page_links())

    @property
    def source(self) -> Part | None:
        """The line on where the answer came from, which is set in small print."""
        return self.parts[-1] if self.reply.source else None

    @property
    def buttons(self) -> list[Button]:
        """The bots' buttons, but for one whose page is among the links."""
        has_link = self.pages or self.page_links
        return [x for x in self.reply.buttons if not (has_link and opens_a_page(x.data))]

    @property
    def links(self) -> list[PageLink]:
        """The site's pages, where the reply doesn't lead to one of its own."""
        if not self.pages or self.page_links:
            return []
        return [
            PageLink(say("buttons.report"), self.pages.url("report"), "page"),
            PageLink(say("pages.tabs.changes"), self.pages.url("changes"), "clock"),
        ]

    @property
    def preview(self) -> str:
        """The words under a shared link: the headline, any warning, and a quote if it fits."""
        opening = " ".join(x.text for x in [self.parts[0], *filter(self.is_warning, self.parts)])
        quotes = [replace(part, section="") for part in self.parts if isinstance(part, Quote)]
        whole = " ".join(f"{opening} {plain(quotes[0])}".split()) if quotes else opening
        return whole if len(whole) <= LONGEST_PREVIEW else opening

    def is_warning(self, part: Part) -> bool:
        """Return whether it says that the policy was read only in part, or is for elsewhere."""
        with speaking(self.reply.language):
            openings = (WARNING, *table("unread.part").values())
        return isinstance(part, Line) and part.text.startswith(openings)

    def text_of(self, quote: Quote) -> str | None:
        """Return the address of the page that has the quote's policy, if there is one."""
        if quote.place and quote.place.site:
            return SitePages(self._home, quote.place.site, self._region).url("policy")
        if quote.place and self._entry and quote.place.policy():
            return f"{self._home}chat/policy/{self._entry}/{self.reply.parts.index(quote)}"
        return None

    def _is_own_page(self, part: Part) -> bool:
        return isinstance(part, Line) and bool(self._own_page.match(part.url))

    def _page_links(self) -> Iterator[PageLink]:
        for part in filter(self._is_own_page, self.reply.parts):
            kind = part.url.removeprefix(self._home).replace("?", "/").partition("/")[0]
            kind = "gdpr" if part.url.endswith("#gdpr") else kind
            yield PageLink(say(f"web.open.{kind}"), part.url, "page")
        if self.reply.letter and self.reply.letter["mailto"]:
            yield PageLink(say("web_letters.mail"), self.reply.letter["mailto"], "mail")
        for file in self.reply.files:
            url = f"{self._home}chat/files/{self._entry}/{file.name}"
            if not file.name.endswith(".html"):
                yield PageLink(say("web.open.file", name=file.name), url, "clip")
            elif self.reply.intent == "gdpr":
                yield PageLink(say("web.open.gdpr"), f"{url}#gdpr", "page")
            else:
                kind = "compare" if self.reply.intent == "compare" else "report"
                yield PageLink(say(f"web.open.{kind}"), url, "page")


def opens_a_page(data: str) -> bool:
    """Return whether a button with this data asks for the report, which is best seen whole."""
    found = DATA.fullmatch(data)
    return found is not None and found.group(1, 2) == (ASK, "report")


def heading_of(question: str) -> str:
    """Return the question in a shared address as it is shown. A command stands for its topic."""
    topics = {f"/{topic}": title for topic, title in table("pages.topics").items()}
    return str(topics.get(question, question))


def follow_ups(replies: list[Reply]) -> list[str]:
    """Return questions to ask next about the last reply's site, which weren't asked yet."""
    if not (replies and replies[-1].source):
        return []
    asked = {reply.intent for reply in replies if reply.site == replies[-1].site}
    questions = [text for intent, text in table("web.follow_ups").items() if intent not in asked]
    return questions[:MOST_SUGGESTED]
