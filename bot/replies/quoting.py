"""A passage as a quote: exact, with the words around it that its meaning needs, and a link."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote as percent_encode

from bot.messages import Quote
from knowledge.document.sentences import Kind, Row, Sentence
from knowledge.document.splitting import LONGEST_QUOTE
from knowledge.policy import Passage, Policy

EXCEPTION = re.compile(
    r"(?i)(however|but|except|unless|that said|the only exceptions?|nevertheless)\b"
)
POINTS_BACK = re.compile(
    r"(?:(?:Under|In) [^,]{5,50}, )?(?i:this|these|that|such|those|but)\b(?! (?i:privacy|policy))"
)
LONGEST_SECTION = 70
LONGEST_PAIR = 520
LONGEST_NAME = 80
LONGEST_LIST = 400
LINK_WORDS = 8


def quote(policy: Policy, passage: Passage) -> Quote:
    sentence = passage.sentence
    lead_in, text = sentence.lead_in, sentence.text
    following = [
        x.sentence for x in policy.passages[passage.number + 1 :][:20] if x.url == passage.url
    ]
    if row := _row(sentence, following):
        lead_in, text = row.header, row.text
    elif items := _items(sentence, following):
        lead_in, text = text, items
    elif following and _qualifies(following[0], sentence):
        text = f"{text} {following[0].text}"
    if before := _antecedent(policy, passage):
        text = f"{before} {text}" if len(before) + len(text) < LONGEST_PAIR else text
    section = "" if sentence.section in (lead_in, text) else sentence.section
    if len(section) > LONGEST_SECTION:
        section = section[:LONGEST_SECTION].rpartition(" ")[0] + "…"
    return Quote(text, lead_in, section, link_to(passage))


def quotes(policy: Policy, passages: Iterable[Passage]) -> list[Quote]:
    return [quote(policy, passage) for passage in passages]


def best_first(policy: Policy, chances: Mapping[int, float]) -> list[Passage]:
    """Of equally sure sentences, a short one that stands alone makes the better quote."""

    def merit(passage: Passage) -> float:
        sentence = passage.sentence
        scrap = sentence.kind in (Kind.HEADING, Kind.CELL) or bool(sentence.lead_in)
        return min(chances[passage.number], 0.95) - len(sentence.in_context) / 3000 - 0.1 * scrap

    return sorted((policy.passages[number] for number in chances), key=lambda x: -merit(x))


def _antecedent(policy: Policy, passage: Passage) -> str:
    """The sentence before, where this one opens by pointing back at it."""
    if not 0 < passage.number < len(policy.passages):  # a footer's link is not among them
        return ""
    sentence, before = passage.sentence, policy.passages[passage.number - 1]
    beside = (before.url, before.sentence.segment) == (passage.url, sentence.segment)
    prose = before.sentence.kind is sentence.kind is Kind.PROSE and not sentence.lead_in
    points = POINTS_BACK.match(sentence.text) and not sentence.text.endswith(":")
    return before.sentence.text if beside and prose and points else ""


def _row(cell: Sentence, following: list[Sentence]) -> Row | None:
    """A short first cell only names its row, so it takes the next cell along."""
    if cell.row or cell.kind is not Kind.CELL or len(cell.text) > LONGEST_NAME:
        return cell.row
    rows = (x.row for x in following if x.segment == cell.segment and x.row)
    return next((row for row in rows if row.text.startswith(cell.text)), None)


def _items(opening: Sentence, following: list[Sentence]) -> str:
    """The first items of the list that `opening` introduces, which says little without them."""
    items: list[str] = []
    for item in following:
        if opening.lead_in or item.lead_in != opening.text or item.kind is not Kind.ITEM:
            break
        room = LONGEST_LIST if items else LONGEST_QUOTE
        if len("\n".join([*items, item.text])) > room or (items and item.numbered):
            break
        items.append(item.text)
    return "\n".join(items)


def _qualifies(following: Sentence, sentence: Sentence) -> bool:
    beside = following.segment == sentence.segment and following.kind is sentence.kind
    fits = len(sentence.text) + len(following.text) < LONGEST_QUOTE
    return beside and fits and not following.lead_in and bool(EXCEPTION.match(following.text))


def link_to(passage: Passage) -> str:
    """A text fragment, which browsers scroll to, after the section's anchor for older ones."""
    if passage.url.startswith("file:"):
        return passage.url
    words = " ".join(passage.sentence.text.split()[:LINK_WORDS])
    fragment = percent_encode(words, safe="").replace("-", "%2D")  # "-" marks context in a fragment
    return f"{passage.url}#{percent_encode(passage.sentence.anchor)}:~:text={fragment}"
