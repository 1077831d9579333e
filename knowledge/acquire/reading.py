"""From one fetched page to its text: in English, and after its scripts where it needs them."""

import re
from dataclasses import dataclass

from knowledge.acquire.leads.anchors import english_version, has_scripts
from knowledge.acquire.leads.names import POLICY, PRIVACY
from knowledge.acquire.network.fetch import Visit
from knowledge.acquire.page import Page
from knowledge.acquire.terms import privacy_part
from knowledge.document.screening import screen, word_count
from knowledge.document.sentences import Kind, Sentence, sentences_of
from knowledge.errors import ReadError, Status

SHELL = 150  # words; a page that waits for its scripts has fewer
THIS_POLICY = re.compile(r"(?i)\bthis (\w+ ){0,2}(policy|notice|statement)\b")
STAND_INS = (
    (
        r"not found|\b404\b|(can.?t|cannot|couldn.t) (be )?f[io]u?nd",
        Status.NO_POLICY,
        "there is no such page",
    ),
    (
        r"(for|under|scheduled) maintenance|(service|temporarily) unavailable|server error",
        Status.UNREACHABLE,
        "it says that it is down",
    ),
    (r"^(sign|log)[ -]?in\b", Status.BLOCKED, "it asks me to sign in"),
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
    def stored(cls, page: Page) -> "PolicyPage":
        """The text of a page that was accepted before, as it was read then. Never screens."""
        document = page.parse()
        sentences = sentences_of(document)
        return cls(page, *(privacy_part(document, sentences) or (document.title, sentences)))

    @classmethod
    def of(cls, page: Page) -> "PolicyPage":
        """Raises ReadError if `page` is not a policy that we can read."""
        found = cls.stored(page)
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
        for pattern, status, cause in STAND_INS:
            if self.words < SHELL and re.search(pattern, f"{self.title} {self.name}", re.I):
                return ReadError(status, cause)
        return None


def in_english(found: PolicyPage, visit: Visit) -> PolicyPage:
    """The English version of a foreign page, if it names one. Raises ReadError."""
    url = english_version(found.page)
    return PolicyPage.stored(visit.fetch(url)) if url else found


def after_scripts(found: PolicyPage, visit: Visit) -> PolicyPage:
    """Raises ReadError. Never call it on a challenge page: running that is defeating it."""
    return PolicyPage.stored(visit.render(found.page))
