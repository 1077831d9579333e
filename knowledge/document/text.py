"""A page's title and sentences, and the decision which texts Fineprint refuses as a policy."""

import re
from collections.abc import Sequence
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
from knowledge.document.screening import MOST_SENTENCES, Screening, TextKind, screen, word_count
from knowledge.document.sentences import Kind, Sentence, sentences_of
from knowledge.errors import ReadError, Status, cause

SHELL_WORDS = 150  # a page that waits for its scripts has fewer
THIS_POLICY = re.compile(r"(?i)\bthis (\w+ ){0,2}(policy|notice|statement)\b")
# What a short page may say in place of the one that was asked for, though its HTTP status is 200.
ERROR_PAGES = (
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
REFUSALS = {
    TextKind.NOT_A_POLICY: (Status.NO_POLICY, cause("page.not_a_policy")),
    TextKind.ALMOST_EMPTY: (Status.UNREADABLE, cause("page.no_text_yet")),
    TextKind.CHALLENGE: (Status.BLOCKED, cause("page.challenge")),
    TextKind.TOO_LONG: (Status.REFUSED, cause("limit.sentences", limit=MOST_SENTENCES)),
    TextKind.OTHER_LANGUAGE: (Status.UNSUPPORTED_LANGUAGE, cause("page.not_english")),
}
LANGUAGE_NAMES = {
    "de": cause("language.de"), "es": cause("language.es"), "fr": cause("language.fr"),
    "it": cause("language.it"), "ja": cause("language.ja"), "ko": cause("language.ko"),
    "nl": cause("language.nl"), "pl": cause("language.pl"), "pt": cause("language.pt"),
    "ru": cause("language.ru"), "sv": cause("language.sv"), "zh": cause("language.zh"),
}  # fmt: skip


@dataclass(frozen=True)
class PolicyPage:
    """One document of a policy, with its text.

    Only the policy's main page has `unread` and `home`. `unread` holds the addresses of linked
    parts that could not be read, US notices first. `home` is the site's home page, whose footer
    may offer opt-outs.
    """

    page: Page
    title: str
    sentences: list[Sentence]
    unread: tuple[str, ...] = ()
    home: Page | None = None

    @classmethod
    def from_page(cls, page: Page) -> "PolicyPage":
        """Parse `page`, split it into sentences and, if it is terms, keep only its privacy part.

        Raises ReadError if it can't be parsed. Call `screened` on a page that is new to us.
        """
        document = page.parse()
        title, sentences = document.title, sentences_of(document)
        if part := privacy_part(document, sentences):
            title, sentences = part
        return cls(page, title, sentences)

    def screened(self) -> "PolicyPage":
        """Return this page. Raises ReadError if it is not a policy that we can read."""
        require_policy(self.title, self.sentences)
        return self

    def refusal(self) -> ReadError | None:
        """Return the error that `screened` would raise, or None."""
        return _refusal(screen(self.title, self.sentences))

    def soft_error(self) -> ReadError | None:
        """Return the error that the page reports in its text, such as "Not found", or None."""
        if self.words < SHELL_WORDS:
            for pattern, status, reason in ERROR_PAGES:
                if re.search(pattern, f"{self.title} {self.name}", re.I):
                    return ReadError(status, reason)
        return None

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


def require_policy(title: str, sentences: Sequence[Sentence], *, strict: bool = False) -> None:
    """Raise ReadError unless the text is a privacy policy in English. See `screen` for `strict`."""
    if error := _refusal(screen(title, sentences, strict=strict)):
        raise error


def _refusal(screening: Screening) -> ReadError | None:
    if screening.kind is TextKind.POLICY:
        return None
    status, reason = REFUSALS[screening.kind]
    if screening.kind is TextKind.OTHER_LANGUAGE and screening.language in LANGUAGE_NAMES:
        reason = cause("page.in_language", language=LANGUAGE_NAMES[screening.language])
    return ReadError(status, reason)


def markup_of(page: Page) -> LexborHTMLParser:
    """Return the page's DOM, which is empty if the page is not HTML or is too large to parse."""
    if page.format is Format.HTML and page.content and not is_pdf(page.content):
        with suppress(ReadError):
            return dom(decode(page.content, page.charset))
    return dom("")


def has_scripts(page: Page) -> bool:
    return markup_of(page).css_first("script:not([type*=json])") is not None
