"""Plain text to paragraphs: undo the line breaks that a margin made, whatever its width."""

import re
from itertools import pairwise

from knowledge.document.layout import BULLET, CLOSED, ENUMERATOR, NUMBERING

NARROWEST, WIDEST = 15, 200  # columns
UNDERLINE = re.compile(r"\s*([-=_~*])\1{2,}\s*")
HYPHENATED = re.compile(r"[^\W\d]-$")
ADDRESS = re.compile(r"(://|www\.|@)\S*$")
UNLIKE_A_TITLE = re.compile(r"(^|\s)(?!(an?|and|by|for|in|of|on|or|the|to) )[a-z]|,$|\([^)]*$")
IN_COLUMNS = re.compile(r"\S\S {3,}+\S|^ {16}|\||---")
FEWEST_CUTS = 2


def unwrapped(typed: list[str]) -> list[str]:
    """Return the lines, with those that a margin cut joined again."""
    lines = ["" if UNDERLINE.fullmatch(line) else line.expandtabs() for line in typed]
    width = _margin(lines)
    if not width:
        return lines
    # Where blank lines part the paragraphs, a bare line break is seldom the end of one.
    spaced = sum(not line.strip() for line in lines) > len(lines) / 20
    # `fold` and terminals cut at the very column, even inside a word.
    cut = [line for line, following in pairwise(lines) if _is_cut(line, following)]
    exact = [line for line in cut if len(line) == width]
    # Justified lines are as exact, but none of those ends in a space.
    folded = len(exact) > 0.9 * len(cut) and any(line.endswith(" ") for line in exact)
    paragraphs = [[line] for line in lines[:1]]
    for line, following in pairwise(lines):
        paragraph = paragraphs[-1]
        if folded and len(line) == width and following:
            paragraph.append(following)
        elif not folded and _runs_on(paragraph, line, following, width, spaced=spaced):
            paragraph[-1] = paragraph[-1].rstrip()
            paragraph += ["" if _splits_word(line, following, width) else " ", following.lstrip()]
        else:
            paragraphs.append([following])
    return ["".join(paragraph) for paragraph in paragraphs]


def _is_cut(line: str, following: str) -> bool:
    """Return whether the break between two lines is plainly inside a sentence."""
    start = following.lstrip()
    is_open = bool(line.strip()) and not CLOSED.search(line.rstrip())
    return is_open and start[:1].islower() and not _starts_item(start)


def _margin(lines: list[str]) -> int:
    """Return the column at which the text was wrapped, or 0 if it wasn't."""
    lines = ["" if IN_COLUMNS.search(line) else line.rstrip() for line in lines]
    cut = sorted(len(line) for line, following in pairwise(lines) if _is_cut(line, following))
    if len(cut) < FEWEST_CUTS:
        return 0
    width = cut[len(cut) * 9 // 10]
    # An address may overrun a margin, but few other lines do.
    overrunning = sum(len(line) > 1.25 * width and line.strip().count(" ") > 2 for line in lines)
    is_wrapped = NARROWEST <= width <= WIDEST and overrunning <= len(cut) / 3
    return width if is_wrapped else 0


def _runs_on(paragraph: list[str], line: str, following: str, width: int, *, spaced: bool) -> bool:
    """Return whether `following` continues `paragraph`, whose last line is `line`."""
    text, start = line.strip(), following.strip()
    if not text or not start:
        return False
    # `fmt` and mail programs leave some room, to even out the lines.
    is_full = len(line.rstrip()) + 1 + len(start.split(" ")[0]) > 0.85 * width
    if not is_full:
        return False
    is_closed = bool(CLOSED.search(text))
    if _starts_item(start):
        marker = BULLET if BULLET.match(start) else ENUMERATOR
        is_list = bool(marker.match(paragraph[0].lstrip()))
        # A dash or a "(b)" inside a sentence may fall at the start of a line.
        return not is_closed and not is_list and not start.startswith(("•", "*", "- "))
    if start[0].islower() or spaced:
        return True
    # Names and capitals look like a title too, but then so does the next line.
    is_titled = len(paragraph) == 1 and not UNLIKE_A_TITLE.search(text)
    is_heading = is_titled and bool(UNLIKE_A_TITLE.search(start))
    return not is_closed and not is_heading and not NUMBERING.match(start)


def _starts_item(text: str) -> bool:
    return bool(BULLET.match(text) or ENUMERATOR.match(text))


def _splits_word(line: str, following: str, width: int) -> bool:
    """Return whether the margin fell inside a word: at its hyphen, or in an overlong address."""
    last, first = line.split()[-1], following.split()[0]
    if HYPHENATED.search(last):
        return first not in ("and", "or")
    is_overlong = len(line) == width and len(last + first) > width
    return is_overlong and bool(ADDRESS.search(last)) and not first.isalpha()
