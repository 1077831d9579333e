"""Recover the paragraphs, lists and headings that a page shows but doesn't mark up."""

import re

from knowledge.document.tree import Block, ItemList, Link, Paragraph, Section

INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
STRUCK_LETTER = re.compile(".\u0336")
NOTE_MARK = re.compile(r"[¹²³⁰⁴-⁹](?<=[a-z]{3}.)[¹²³⁰⁴-⁹]*")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
BULLET = re.compile(r"[•·▪◦●○■□‣⁃\uf0b7\uf0a7\ufffd]\s*|[-–—*+o]\s+|[-*]$")
ENUMERATOR = re.compile(r"\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})[.)]\s")
NUMBERING = re.compile(r"(?:\d{1,2}(?:\.\d{1,2}){1,3}\.?|(?:\d{1,2}|[IVX]{1,4})[.)]) (?=\w)")
CLOSED = re.compile(r"[.!?:;][\"”’')\]]*$")
DANGLING = re.compile(
    r"(?:,|\b(?:a|an|and|any|as|by|do|does|for|in|may|never|nor|not|of|or|our|that|the|to|we|will"
    r"|with|your))$"
)
WRAPPED_LINE = 55  # the shortest line that may have been cut by a margin
LONGEST_TITLE = 100
IMPLIED_LEVEL = 7  # a heading that is only bold text ranks under every marked one


def tidy(text: str) -> str:
    """Return `text` on one line, without the control characters that could steer a terminal."""
    return BLANK.sub(" ", INVISIBLE.sub("", COLOUR.sub("", text)))


def legible(text: str) -> str:
    """Return `text` tidied, without struck-out letters, or footnote marks that cling to a word."""
    return tidy(text if text.isascii() else NOTE_MARK.sub("", STRUCK_LETTER.sub("", text)))


def arrange(blocks: list[Block]) -> list[Block]:
    """Join cut lines, gather typed bullets into lists, and nest blocks under their headings."""
    return _nest_sections(_gather_lists(_join_cut_lines(blocks)))


def _join_cut_lines(blocks: list[Block]) -> list[Block]:
    joined: list[Block] = []
    line = ""
    for block in blocks:
        last = joined[-1] if joined else None
        if (
            isinstance(block, Paragraph)
            and isinstance(last, Paragraph)
            and _runs_on(line, last, block)
        ):
            shift = len(last.text) + 1
            last.links += [
                Link(link.href, link.start + shift, link.end + shift) for link in block.links
            ]
            last.text += " " + block.text
            last.bold &= block.bold
        else:
            joined.append(block)
        line = block.text if isinstance(block, Paragraph) else ""
    return joined


def _runs_on(line: str, last: Paragraph, following: Paragraph) -> bool:
    """Return whether `following` continues the sentence on `line`, the last line of `last`."""
    if BULLET.fullmatch(line):
        return True
    if CLOSED.search(line) or BULLET.match(following.text) or ENUMERATOR.match(following.text):
        return False
    if last.bold != following.bold:
        return False
    if DANGLING.search(line):
        return True
    return len(line) >= WRAPPED_LINE and (following.text[0].islower() or not _is_title(line, 0.5))


def _is_title(text: str, share: float) -> bool:
    """Return whether `text` is short, and at least `share` of its longer words are capitalised."""
    words = [word for word in text.split() if len(word) > 3 and word[0].isalpha()]
    capitals = sum(word[0].isupper() for word in words)
    return len(text) <= LONGEST_TITLE and bool(words) and capitals >= share * len(words)


def _gather_lists(blocks: list[Block]) -> list[Block]:
    gathered: list[Block] = []
    items: list[list[Block]] = []
    for block in blocks:
        previous = gathered[-1] if gathered else None
        if isinstance(block, Paragraph) and _is_item(block, previous, items):
            if not items:
                gathered.append(ItemList(items))
            items.append([_without_bullet(block)])
        else:
            items = []
            if isinstance(block, ItemList) and isinstance(previous, ItemList):
                previous.numbered |= block.numbered
                previous.items += block.items  # editors often wrap each item in a list of its own
            else:
                gathered.append(block)
    return gathered


def _is_item(paragraph: Paragraph, previous: Block | None, items: list[list[Block]]) -> bool:
    """Return whether a paragraph starts a typed list, or continues the one with `items`."""
    text = paragraph.text
    if bullet := BULLET.match(text):
        return bullet.end() < len(text)
    if paragraph.bold or text.endswith(":"):
        return False
    if not items:
        return isinstance(previous, Paragraph) and previous.text.endswith(":")
    if text[0].islower() or text.endswith(";"):
        return True
    first = items[0][0]
    if not isinstance(first, Paragraph):
        return False
    if ENUMERATOR.match(text):
        return bool(ENUMERATOR.match(first.text))
    return len(text) <= LONGEST_TITLE and not text.endswith(".") and not first.text.endswith(".")


def _without_bullet(paragraph: Paragraph) -> Paragraph:
    bullet = BULLET.match(paragraph.text)
    cut = bullet.end() if bullet else 0
    links = [Link(link.href, max(link.start - cut, 0), link.end - cut) for link in paragraph.links]
    return Paragraph(paragraph.text[cut:], links, paragraph.bold)


def _nest_sections(blocks: list[Block]) -> list[Block]:
    top: list[Block] = []
    path: list[Section] = []
    for number, block in enumerate(blocks, 1):
        if isinstance(block, Paragraph) and number < len(blocks) and _is_heading(block):
            block = Section(block, _level(block.text, path))
        while isinstance(block, Section) and path and path[-1].level >= block.level:
            path.pop()
        (path[-1].blocks if path else top).append(block)
        if isinstance(block, Section):
            path.append(block)
    return top


def _is_heading(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if len(text) > LONGEST_TITLE or not re.search(r"[^\W\d]{3}", text):
        return False
    if paragraph.bold:
        return not text.endswith(".") or _is_title(text, 1)
    if paragraph.links:
        return False
    if number := NUMBERING.match(text):
        name = text[number.end() :].removesuffix("?")
        if name[0].isupper() and len(name.split()) <= 10 and not re.search(r"[.,:;!]", name):
            return True
    return not CLOSED.search(text) and _is_title(text, 1)


def _level(heading: str, path: list[Section]) -> int:
    """Return an unmarked heading's level: 2.1 is under 2, and so is a later unnumbered one."""
    if number := NUMBERING.match(heading):
        return IMPLIED_LEVEL + number[0].rstrip(". )").count(".")
    above = [
        section.level
        for section in path
        if section.level >= IMPLIED_LEVEL and NUMBERING.match(section.heading.text)
    ]
    return above[-1] + 1 if above else IMPLIED_LEVEL
