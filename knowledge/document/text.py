"""From one fetched page to its text: in English, and after its scripts where it needs them."""

import re
from contextlib import suppress
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from knowledge.decoding import decode
from knowledge.document.formats import Format
from knowledge.document.formats.markup import dom
from knowledge.document.formats.pdf import is_pdf
from knowledge.document.names import POLICY, PRIVACY
from knowledge.document.page import Page
from knowledge.document.privacy_part import privacy_part
from knowledge.document.screening import screen, word_count
from knowledge.document.sentences import Kind, Sentence, sentences_of
from knowledge.errors import ReadError, Status, cause

SHELL = 150  # words; a page that waits for its scripts has fewer
THIS_POLICY = re.compile(r"(?i)\bthis (\w+ ){0,2}(policy|notice|statement)\b")
STAND_INS = (
    (
        r"not found|\b404\b|(can.?t|cannot|couldn.t) (be )?f[io]u?nd",
        Status.NO_POLICY,
        cause("page.not_found"),
    ),
    (
        r"(for|under|scheduled) maintenance|(service|temporarily) unavailable|server error",
        Status.UNREACHABLE,
        cause("page.down"),
    ),
    (r"^(sign|log)[ -]?in\b", Status.BLOCKED, cause("page.sign_in")),
)


@dataclass(frozen=True)
class PolicyPage:
    """One document of a policy, with its text.

    Only the main one has `unread`, the addresses of linked parts that could not be read, US
    notices first, and `home`, the site's home page, whose footer may offer opt-outs.
    """

    page: Page
    title: str
    sentences: list[Sentence]
    unread: tuple[str, ...] = ()
    home: Page | None = None

    @classmethod
    def parse(cls, page: Page) -> "PolicyPage":
        """The text of a page that was accepted before, as it was read then. Never screens."""
        document = page.parse()
        sentences = sentences_of(document)
        return cls(page, *(privacy_part(document, sentences) or (document.title, sentences)))

    @classmethod
    def parse_and_screen(cls, page: Page) -> "PolicyPage":
        """Raises ReadError if `page` is not a policy that we can read."""
        found = cls.parse(page)
        screen(found.title, found.sentences)
        return found

    @property
    def name(self) -> str:
        """What the page calls itself. A heading beats the title, which sites often reuse."""
        heading = next((x.text for x in self.sentences[:6] if x.kind is Kind.HEADING), "")
        names = [heading, *re.split(r"\s[-–—|]\s", self.title)]  # a title adds the site's name
        return next((x for x in names if PRIVACY.search(x)), heading or self.title)

    @property
    def says_it_is_a_policy(self) -> bool:
        """By its name or its text. An article that reads like one does neither."""
        is_bare = PRIVACY.search(self.name) and len(self.name.split()) <= 2
        named = is_bare or POLICY.search(f"{self.name} {self.title}")
        return bool(named or any(THIS_POLICY.search(x.text) for x in self.sentences))

    @property
    def words(self) -> int:
        return word_count(self.sentences)

    @property
    def is_shell(self) -> bool:
        return self.words < SHELL and has_scripts(self.page)

    def fault(self) -> ReadError | None:
        """Why this is not a policy that we can read, if it isn't."""
        try:
            screen(self.title, self.sentences)
        except ReadError as error:
            return error
        return None

    def stands_in(self) -> ReadError | None:
        """What a short page says in place of the one asked for, though its status is 200."""
        for pattern, status, reason in STAND_INS:
            if self.words < SHELL and re.search(pattern, f"{self.title} {self.name}", re.I):
                return ReadError(status, reason)
        return None


def markup_of(page: Page) -> LexborHTMLParser:
    """Empty for what is not HTML, or is too large to parse."""
    if page.format is Format.HTML and page.content and not is_pdf(page.content):
        with suppress(ReadError):
            return dom(decode(page.content, page.charset))
    return dom("")


def has_scripts(page: Page) -> bool:
    return markup_of(page).css_first("script:not([type*=json])") is not None
