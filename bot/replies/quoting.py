"""Turns a passage into a quote: its exact words in context, its section and a link to it."""

import re
from collections.abc import Iterable
from hashlib import sha256
from urllib.parse import quote as percent_encode
from weakref import ref

from bot.messages import Place, Quote
from bot.wording import say
from knowledge.api.documents import Kind
from knowledge.api.verdicts import Passage, Policy, with_context

LONGEST_SECTION = 70
LINK_WORDS = 8
WHOLE_SENTENCE = re.compile(
    r"(?=.*\b(?:[Ww]e|[Yy]ou) \w)(?:If |When |We |You |To \w+[^,]*, ).{30,}\."
)
NO_HEADING = re.compile(r"(?i)( \S+){5}\.$|[,;]$|\b(updated|effective|revised|modified)\b.*\d|\|")


def quote(policy: Policy, passage: Passage) -> Quote:
    lead_in, text = with_context(policy, passage)
    sentence = passage.sentence
    if passage.number >= len(policy.passages):  # a footer's link is no part of the text
        return Quote(text, lead_in, say("pages.in_the_footer"), link_to(passage))
    place = Place(policy.site, sentence_id(passage), ref(policy))
    if sentence.kind is Kind.CELL and WHOLE_SENTENCE.fullmatch(sentence.text):
        lead_in = ""  # a table's header is needed only for a cell that doesn't stand alone
    if lead_in == sentence.section and heading(lead_in) and WHOLE_SENTENCE.fullmatch(text):
        return Quote(text, "", heading(lead_in), link_to(passage), place)  # it names the section
    repeats = sentence.section in (lead_in, text, policy.main.analysis.name)
    section = "" if repeats else heading(sentence.section)
    return Quote(text, lead_in, section, link_to(passage), place)


def sentence_id(passage: Passage) -> str:
    """Return an id made from the words, so that a link outlives edits elsewhere in the policy."""
    sentence = passage.sentence
    row = sentence.row.text if sentence.row else ""
    words = ascii([sentence.section, sentence.lead_in, row, sentence.text])
    return f"s{sha256(words.encode()).hexdigest()[:8]}"


def heading(section: str) -> str:
    """Return a section's name, or "" if the page only set a sentence or a date in bold."""
    is_heading = len(section) <= LONGEST_SECTION and not NO_HEADING.search(section)
    return section.rstrip(": ").lstrip("#¶ ") if is_heading else ""


def quotes(policy: Policy, passages: Iterable[Passage]) -> list[Quote]:
    return [quote(policy, passage) for passage in passages]


def link_to(passage: Passage) -> str:
    """Return an address that scrolls to the passage, or in older browsers to its section."""
    if passage.url.startswith("file:"):
        return passage.url
    words = " ".join(passage.sentence.text.split()[:LINK_WORDS])
    fragment = percent_encode(words, safe="").replace("-", "%2D")  # "-" marks context in a fragment
    return f"{passage.url}#{percent_encode(passage.sentence.anchor)}:~:text={fragment}"
