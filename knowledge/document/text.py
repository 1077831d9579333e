"""A page's title and sentences, and what they say about the page."""

import re
from contextlib import suppress
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from knowledge.document.formats import markup_in
from knowledge.document.formats.html.markup import dom
from knowledge.document.language import in_one_language
from knowledge.document.names import POLICY, PRIVACY
from knowledge.document.page import Page
from knowledge.document.privacy_part import privacy_part
from knowledge.document.refusals import error_named_by, refusal_of
from knowledge.document.screening import word_count
from knowledge.document.sentences import Kind, Sentence
from knowledge.document.unread import PartKind, UnreadPart
from knowledge.editions import UNMARKED, Edition, Offer
from knowledge.errors import ReadError, Status, cause
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import page_pattern

SHELL_WORDS = 150  # a page that waits for its scripts has fewer
COOKIE_POLICY = re.compile(r"(?i)cookies? (policy|notice|statement)")
THIS_POLICY = page_pattern("this_policy")


@dataclass(frozen=True)
class PolicyPage:
    """One document of a policy, with its text.

    Only the policy's main page has `unread` and `home`. `unread` holds the addresses of linked
    parts that could not be read, US notices first. `home` is the site's home page, whose footer
    may offer opt-outs. `skipped` holds the parts of this page itself that couldn't be read.
    """

    page: Page
    title: str
    sentences: list[Sentence]
    unread: tuple[str, ...] = ()
    home: Page | None = None
    skipped: tuple[UnreadPart, ...] = ()
    edition: Edition = UNMARKED  # of a main page
    offers: tuple[Offer, ...] = ()  # the site's other editions
    language: str = ENGLISH
    also_in: tuple[str, ...] = ()  # the languages of unread translations on the same page

    @classmethod
    def from_page(cls, page: Page) -> "PolicyPage":
        """Parse `page`, split it into sentences and, if it is terms, keep only its privacy part.

        Raises ReadError if it can't be parsed. Call `screened` on a page that is new to us.
        """
        document = page.parse()
        text = in_one_language(document)
        title, sentences = document.title, text.sentences
        if part := privacy_part(document, sentences, text.language):
            title, sentences = part
        omitted = [UnreadPart(PartKind.OTHER_LANGUAGE)] if text.omitted else []
        skipped = (*document.unread, *omitted)
        return cls(
            page,
            title,
            sentences,
            skipped=skipped,
            language=text.language,
            also_in=text.translations,
        )

    def screened(self) -> "PolicyPage":
        """Return this page. Raises ReadError if it is not a policy that we can read."""
        if refusal := self.refusal():
            raise refusal
        return self

    def refusal(self) -> ReadError | None:
        """Return the error that `screened` would raise, or None."""
        is_wall = UnreadPart(PartKind.CONSENT_WALL) in self.skipped
        names = f"{self.name} {self.title}"
        if is_wall and not (POLICY.search(names) or COOKIE_POLICY.search(names)):
            return ReadError(Status.BLOCKED, cause("page.consent_wall"))
        return refusal_of(self.title, self.sentences)

    def soft_error(self) -> ReadError | None:
        """Return the error that the page reports in its text, such as "Not found", or None."""
        return error_named_by(f"{self.title} {self.name}") if self.words < SHELL_WORDS else None

    @property
    def name(self) -> str:
        """What the page calls itself. A heading beats the title, which sites often reuse."""
        heading = next((s.text for s in self.sentences[:6] if s.kind is Kind.HEADING), "")
        names = [heading, *re.split(r"\s[-–—|]\s", self.title)]  # a title adds the site's name
        return next(filter(PRIVACY.search, names), heading or self.title)

    @property
    def says_it_is_a_policy(self) -> bool:
        """Whether its name or its text calls it a policy, which an article on privacy does not."""
        is_bare = PRIVACY.search(self.name) and len(self.name.split()) <= 2
        named = is_bare or POLICY.search(f"{self.name} {self.title}")
        return bool(named or any(THIS_POLICY.search(s.text) for s in self.sentences))

    @property
    def words(self) -> int:
        return word_count(self.sentences)

    @property
    def is_shell(self) -> bool:
        """Whether the page is nearly empty, and has scripts that may fill it."""
        return self.words < SHELL_WORDS and has_scripts(self.page)


def markup_of(page: Page) -> LexborHTMLParser:
    """Return the page's DOM, which is empty if the page is not HTML or is too large to parse."""
    with suppress(ReadError):
        return dom(markup_in(page.content, page.format, page.charset))
    return dom("")


def has_scripts(page: Page) -> bool:
    return markup_of(page).css_first("script:not([type*=json])") is not None
