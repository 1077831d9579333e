"""The words around a passage that its meaning needs, and which passage makes the best quote."""

from collections.abc import Mapping

from knowledge.analysis.sales_lists import is_listed_as_sold
from knowledge.document.sentences import Kind, Row, Sentence
from knowledge.document.splitting import LONGEST_QUOTE
from knowledge.languages.pack import text_pattern
from knowledge.policy import Passage, Policy

LONGEST_PAIR = 520
LONGEST_NAME = 80
LONGEST_LIST = 400


def with_context(policy: Policy, passage: Passage) -> tuple[str, str]:
    """Return a lead-in and a text: the passage with its table row, list items or exception."""
    sentence = passage.sentence
    lead_in, text = sentence.lead_in, sentence.text
    after = policy.passages[passage.number + 1 : passage.number + 21]
    following = [x.sentence for x in after if x.url == passage.url]
    if row := _row(sentence, following):
        lead_in, text = row.header, row.text
    elif items := _items(sentence, following):
        lead_in, text = text, items
    elif sentence.kind is Kind.ITEM and _opens_a_list_of_sales(policy, passage):
        text = _items(Sentence(lead_in), [sentence, *following]) or text
    elif following and _qualifies(following[0], sentence, policy.language_at(passage.url)):
        text = f"{text} {following[0].text}"
    before = _antecedent(policy, passage)
    if before and len(before) + len(text) < LONGEST_PAIR:
        text = f"{before} {text}"
    return lead_in, text


def best_first(policy: Policy, chances: Mapping[int, float]) -> list[Passage]:
    """Order passages, given by number. Of equally sure ones, a short one that stands alone wins."""

    def merit(passage: Passage) -> float:
        sentence = passage.sentence
        scrap = sentence.kind in (Kind.HEADING, Kind.CELL) or bool(sentence.lead_in)
        return min(chances[passage.number], 0.95) - len(sentence.in_context) / 3000 - 0.1 * scrap

    return sorted((policy.passages[number] for number in chances), key=lambda x: -merit(x))


def _antecedent(policy: Policy, passage: Passage) -> str:
    """Return the sentence before, where this one opens by pointing back at it."""
    if not 0 < passage.number < len(policy.passages):  # a footer's link is not among them
        return ""
    sentence, before = passage.sentence, policy.passages[passage.number - 1]
    beside = (before.url, before.sentence.segment) == (passage.url, sentence.segment)
    prose = before.sentence.kind is sentence.kind is Kind.PROSE and not sentence.lead_in
    opening = text_pattern(policy.language_at(passage.url), "points_back")
    points = opening.match(sentence.text) and not sentence.text.endswith(":")
    return before.sentence.text if beside and prose and points else ""


def _row(cell: Sentence, following: list[Sentence]) -> Row | None:
    """Return the cell's row. A short first cell only names its row, so it takes the next along."""
    if cell.row or cell.kind is not Kind.CELL or len(cell.text) > LONGEST_NAME:
        return cell.row
    rows = (x.row for x in following if x.segment == cell.segment and x.row)
    return next((row for row in rows if row.text.startswith(cell.text)), None)


def _items(opening: Sentence, following: list[Sentence]) -> str:
    """Return the first items of the list that `opening` introduces."""
    items: list[str] = []
    for item in following:
        if opening.lead_in or item.lead_in != opening.text or item.kind is not Kind.ITEM:
            break
        room = LONGEST_LIST if items else LONGEST_QUOTE
        if len("\n".join([*items, item.text])) > room or (items and item.numbered):
            break
        items.append(item.text)
    return "\n".join(items)


def _opens_a_list_of_sales(policy: Policy, item: Passage) -> bool:
    """Return whether an item stands for its whole list, which a heading names as what is sold."""
    nearby = policy.passages[max(item.number - 5, 0) : item.number + 1]
    return is_listed_as_sold([x.sentence for x in nearby], len(nearby) - 1)


def _qualifies(following: Sentence, sentence: Sentence, language: str) -> bool:
    beside = following.segment == sentence.segment and following.kind is sentence.kind
    fits = len(sentence.text) + len(following.text) < LONGEST_QUOTE
    excepts = bool(text_pattern(language, "exception").match(following.text))
    return beside and fits and not following.lead_in and excepts
