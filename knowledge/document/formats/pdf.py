"""PDF to HTML: lines of text become paragraphs and headings."""

import html
import json
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import mode

from knowledge.document.layout import BULLET, CLOSED, ENUMERATOR, tidy
from knowledge.errors import ReadError, Status, cause

LONGEST_WAIT = 30  # seconds
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
PAGE_NUMBER = re.compile(r"(?i)\W*(page )?#( ?(of|/) ?#)?\W*")
MARGIN_LINES = 2


@dataclass(frozen=True)
class PdfLine:
    """A line of text. `runs` holds (text, href) pairs; `y` is its height above the page's foot."""

    runs: list[list[str]]
    y: float
    size: float
    bold: bool

    @property
    def text(self) -> str:
        return tidy("".join(text for text, _ in self.runs)).strip()


def is_pdf(content: bytes) -> bool:
    return content[:1024].lstrip(b"\xef\xbb\xbf\0 \t\r\n").startswith(b"%PDF-")


def pdf_markup(content: bytes) -> str:
    """Return a PDF as HTML. Raises ReadError if it is scanned, encrypted, damaged or too large."""
    pages = _pages(content)
    # A scan often has a stamp or a typed cover, and reading only that would pass for silence.
    typed = sum(sum(len(line.text) for line in page) > 100 for page in pages)
    lines = _without_margins(pages)
    if not lines or (len(pages) > 1 and typed < len(pages) / 2):
        raise ReadError(Status.UNREADABLE, cause("pdf.scanned"))
    if sum("(cid:" in line.text for line in lines) > len(lines) / 2:
        raise ReadError(Status.UNREADABLE, cause("pdf.unnamed_letters"))
    size = mode(line.size for line in lines for _ in line.text.split())
    spacing = mode(
        [round(upper.y - lower.y) for upper, lower in pairwise(lines) if upper.y > lower.y] or [0]
    )
    paragraphs = [[lines[0]]]
    for last, line in pairwise(lines):
        if not _continues(last, line, min(spacing / max(size, 1), 1.6)):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return "".join(_paragraph_markup(paragraph, size) for paragraph in paragraphs)


def _pages(content: bytes) -> list[list[PdfLine]]:
    """Return each page's lines, from pdf_lines.py in a process of its own. Raises ReadError."""
    program = [sys.executable, "-P", str(Path(__file__).with_name("pdf_lines.py"))]
    try:
        done = subprocess.run(program, input=content, capture_output=True, timeout=LONGEST_WAIT)
    except subprocess.TimeoutExpired:
        reason = cause("pdf.too_slow", limit=LONGEST_WAIT)
        raise ReadError(Status.REFUSED, reason) from None
    output = [] if done.returncode else json.loads(done.stdout)
    if output == "encrypted":
        raise ReadError(Status.UNREADABLE, cause("pdf.encrypted"))
    if output == "large":
        raise ReadError(Status.REFUSED, cause("pdf.too_large"))
    if not output:
        raise ReadError(Status.UNREADABLE, cause("pdf.damaged"))
    return [[line for fields in page if (line := PdfLine(**fields)).text] for page in output]


def _without_margins(pages: list[list[PdfLine]]) -> list[PdfLine]:
    """Return all lines but page numbers and running heads, which would interrupt sentences."""

    def margins(page: list[PdfLine]) -> dict[int, tuple[str, int]]:
        down = sorted(page, key=lambda line: line.y)
        ends = down[:MARGIN_LINES] + down[-MARGIN_LINES:]
        return {id(line): (re.sub(r"\d+", "#", line.text), round(line.y)) for line in ends}

    seen = Counter(mark for page in pages for mark in set(margins(page).values()))
    dropped = {
        identity
        for page in pages
        for identity, mark in margins(page).items()
        if PAGE_NUMBER.fullmatch(mark[0]) or seen[mark] > max(1, len(pages) / 2)
    }
    return [line for page in pages for line in page if id(line) not in dropped]


def _continues(last: PdfLine, line: PdfLine, spacing: float) -> bool:
    """Return whether `line` belongs to the same paragraph as `last`."""
    if BULLET.match(line.text) or ENUMERATOR.match(line.text):
        return False
    if line.text[0].islower() and not CLOSED.search(last.text):
        return True
    alike = line.bold == last.bold and abs(line.size - last.size) < 1
    return alike and 0 < last.y - line.y <= 1.2 * spacing * line.size


def _paragraph_markup(lines: list[PdfLine], usual_size: float) -> str:
    parts = []
    for line in lines:
        for text, href in line.runs:
            shown = html.escape(text.translate(LIGATURES))
            parts.append(f'<a href="{html.escape(href)}">{shown}</a>' if href else shown)
        parts.append("" if re.search(r"\w-$", line.text) else " ")
    inner = "".join(parts)
    if len(lines) <= 2 and lines[0].size > 1.15 * usual_size and not lines[-1].text.endswith("."):
        tag = "h1" if lines[0].size > 1.6 * usual_size else "h2"
        return f"<{tag}>{inner}</{tag}>"
    return f"<p><b>{inner}</b></p>" if all(line.bold for line in lines) else f"<p>{inner}</p>"
