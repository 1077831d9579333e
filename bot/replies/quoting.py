"""Turns a passage into a quote: its exact words in context, its section and a link to it."""

from collections.abc import Iterable
from urllib.parse import quote as percent_encode

from bot.messages import Quote
from knowledge.api.verdicts import Passage, Policy, with_context

LONGEST_SECTION = 70
LINK_WORDS = 8


def quote(policy: Policy, passage: Passage) -> Quote:
    lead_in, text = with_context(policy, passage)
    section = passage.sentence.section
    if section in (lead_in, text):
        section = ""
    elif len(section) > LONGEST_SECTION:
        section = section[:LONGEST_SECTION].rpartition(" ")[0] + "…"
    return Quote(text, lead_in, section, link_to(passage))


def quotes(policy: Policy, passages: Iterable[Passage]) -> list[Quote]:
    return [quote(policy, passage) for passage in passages]


def link_to(passage: Passage) -> str:
    """Return an address that scrolls to the passage, or in older browsers to its section."""
    if passage.url.startswith("file:"):
        return passage.url
    words = " ".join(passage.sentence.text.split()[:LINK_WORDS])
    fragment = percent_encode(words, safe="").replace("-", "%2D")  # "-" marks context in a fragment
    return f"{passage.url}#{percent_encode(passage.sentence.anchor)}:~:text={fragment}"
