"""One page of a PDF: the pieces of text that a person sees on it, and what we can't read."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from string import punctuation

from pdfminer.layout import LTChar, LTItem
from pdfplumber.page import Page as PdfPage
from pdfplumber.table import Table as RuledTable

from knowledge.document.formats.pdf.layout import PIECE_GAP, WORD_GAP, Cell, Piece, lines_of
from knowledge.document.formats.pdf.notes import Shape, links_on, strike_outs_on
from knowledge.document.unread import PartKind

BOLD = re.compile(r"(?i)bold|black|heavy")
UNNAMED = "\ufffd"
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
OVERPRINT = 0.12  # of the font's size
COMMONEST_LETTERS = "etaoinsr"  # over half of any text in the Latin alphabet
FEWEST_TO_JUDGE = 120  # characters
STAMP = 100  # characters; a scan may have this much typed on it
MOST_EDGES = 3000  # more is a drawing, in which looking for tables takes minutes
OUTLINED_LETTERS = 200  # curves


class QuickPage(PdfPage):
    """A page that says only what we use of each character, which halves the time to read it."""

    def process_object(self, obj: LTItem) -> Shape:
        if not isinstance(obj, LTChar):
            return super().process_object(obj)
        left, foot = self.mediabox[0], self.mediabox[1] + self.height
        return {
            "object_type": "char",
            "text": obj.get_text(),
            "fontname": str(obj.fontname),
            "size": obj.size,
            "matrix": obj.matrix,
            "height": obj.height,
            "x0": left + obj.x0,
            "x1": left + obj.x1,
            "top": foot - obj.y1,
            "bottom": foot - obj.y0,
        }


def read_page(page: PdfPage) -> tuple[list[Piece], str, PartKind | None]:
    """Return the page's level text and ruled tables, its slanted text, and what is unread on it."""
    characters = _without_overprint(page.chars)
    garbled = _garbled_fonts(characters)
    characters = [char for char in characters if char["fontname"] not in garbled]
    unread = PartKind.GARBLED_PAGE if garbled else _pictured(page, characters)
    slanted = "".join(char["text"] for char in characters if _is_slanted(char))
    strokes, links = _strokes(page), list(links_on(page))
    level = [char for char in characters if not _is_slanted(char) and not _is_struck(char, strokes)]
    level = _with_drawn_bullets(level, page)
    for order, char in enumerate(level):
        char["order"] = order
        char["href"] = next((link["uri"] for link in links if _is_inside(char, link)), "")
        if _is_unnamed(char):  # most often a bullet
            char["text"] = UNNAMED
    _raise_note_marks(level)
    tables = []
    for table in _ruled_tables(page):
        if found := _ruled_table(table, level):
            piece, level = found
            tables.append(piece)
    return [*_pieces(level), *tables], slanted, unread


def _without_overprint(characters: list[Shape]) -> list[Shape]:
    """Return each character once. One that is drawn again in nearly the same place is bold.

    pdfplumber's `dedupe_chars` takes time in the square of a page's length, and forgets the bold.
    """
    drawn: dict[tuple[str, int], list[Shape]] = defaultdict(list)
    kept = []
    for char in characters:
        near, height = OVERPRINT * char["size"], round(char["top"] / 2)
        twins = (
            other
            for row in (height - 1, height, height + 1)
            for other in drawn[char["text"], row]
            if abs(other["x0"] - char["x0"]) < near and abs(other["top"] - char["top"]) < near
        )
        if twin := next(twins, None):
            twin["bold"] = True
        else:
            char["bold"] = bool(BOLD.search(str(char["fontname"])))
            drawn[char["text"], height].append(char)
            kept.append(char)
    return kept


def _raise_note_marks(characters: list[Shape]) -> None:
    """Write a small, raised digit after a word as a superscript, as in "We sell¹"."""
    letter = None
    for char in characters:
        is_small = letter is not None and char["size"] < 0.85 * letter["size"]
        if (
            letter
            and is_small
            and 0.15 < (letter["bottom"] - char["bottom"]) / letter["size"] < 0.6
        ):
            char["text"] = char["text"].translate(SUPERSCRIPTS)
        else:
            letter = char if char["text"].isalpha() and char["size"] else None


def _is_unnamed(char: Shape) -> bool:
    """Return whether the font doesn't say which letter this is."""
    text = char["text"]
    if text.isspace() or not text:
        return False
    return text.startswith(("(cid:", UNNAMED)) or unicodedata.category(text[0]) in ("Co", "Cc")


def _garbled_fonts(characters: list[Shape]) -> set[str]:
    """Return the fonts that don't name their letters, or that name the wrong ones."""
    by_font = defaultdict(list)
    for char in characters:
        if char["text"].strip():
            by_font[char["fontname"]].append(char)
    return {font for font, used in by_font.items() if _is_garbled(used)}


def _is_garbled(characters: list[Shape]) -> bool:
    unnamed = [char["text"] for char in characters if _is_unnamed(char)]
    # Bullets and ligatures are often unnamed, but there are few kinds of those.
    is_varied = len(set(unnamed)) > 6 or len(unnamed) > FEWEST_TO_JUDGE
    if is_varied and len(unnamed) > len(characters) / 10:
        return True
    text = "".join(char["text"] for char in characters if not _is_unnamed(char)).lower()
    latin = [letter for letter in text if letter.isalpha() and letter < "\u0250"]
    marks = [sign for sign in text if sign in punctuation and sign not in "._-"]
    if len(set(marks)) > 8 and len(marks) > max(len(text), FEWEST_TO_JUDGE) / 5:
        return True  # a wrong map gives signs for letters, whichever letters it gives as well
    if len(latin) >= FEWEST_TO_JUDGE and len(set(latin)) > 15:
        return sum(letter in COMMONEST_LETTERS for letter in latin) < 0.45 * len(latin)
    signs = re.sub(r"[\w.…-]", "", text)
    return len(set(signs)) > 12 and len(signs) > len(text) / 2


def _pictured(page: PdfPage, characters: list[Shape]) -> PartKind | None:
    """Return the kind of unread part that the page's pictures amount to, if any."""
    # A picture with text over it is a background, or a scan that someone has had recognised.
    bare = [
        image
        for image in page.images
        if sum(_is_inside(char, image) for char in characters) <= STAMP
    ]
    share = sum(image["width"] * image["height"] for image in bare) / (page.width * page.height)
    if len(characters) <= STAMP and (share > 0.1 or len(page.curves) > OUTLINED_LETTERS):
        return PartKind.SCANNED_PAGE
    if share > 0.5:
        return PartKind.SCANNED_PAGE
    return PartKind.PICTURE if share > 0.2 else None


def _is_inside(char: Shape, area: Shape) -> bool:
    x, y = (char["x0"] + char["x1"]) / 2, (char["top"] + char["bottom"]) / 2
    return bool(area["x0"] <= x < area["x1"] and area["top"] <= y < area["bottom"])


def _is_slanted(char: Shape) -> bool:
    """Return whether the character's line isn't level, as a watermark's isn't."""
    across, up = char["matrix"][:2]
    return bool(abs(up) > 0.2 * abs(across))


def _strokes(page: PdfPage) -> dict[int, list[Shape]]:
    """Return the thin, level lines and the reviewers' strike-outs, by their rounded height."""
    thin = [shape for shape in [*page.lines, *page.rects] if shape["height"] < 2 < shape["width"]]
    strokes = defaultdict(list)
    for shape in [*thin, *strike_outs_on(page)]:
        strokes[round((shape["top"] + shape["bottom"]) / 2)].append(shape)
    return strokes


def _is_struck(char: Shape, strokes: dict[int, list[Shape]]) -> bool:
    middle = (char["x0"] + char["x1"]) / 2
    high, low = (round(char["top"] + share * char["height"]) for share in (0.35, 0.62))
    return any(
        stroke["x0"] <= middle <= stroke["x1"]
        for height in (range(high, low + 1) if char["height"] < 30 else ())
        for stroke in strokes.get(height, ())
    )


def _with_drawn_bullets(characters: list[Shape], page: PdfPage) -> list[Shape]:
    """Return the characters, with a bullet for each dot that is drawn before a line of them."""
    dots = defaultdict(list)
    for shape in [*page.curves, *page.rects]:
        if 1.5 < shape["width"] < 8 and abs(shape["width"] - shape["height"]) < 1:
            dots[round((shape["top"] + shape["bottom"]) / 2)].append(shape)
    marked: list[Shape] = []
    for char in characters:
        if not marked or abs(char["top"] - marked[-1]["top"]) > char["size"] / 2:
            before = (
                dot
                for height, level in dots.items()
                if char["top"] < height < char["bottom"]
                for dot in level
                if 0 < char["x0"] - dot["x1"] < 2 * char["size"]
            )
            if dot := next(before, None):
                marked.append(char | {"text": "•", "x0": dot["x0"], "x1": dot["x1"]})
        marked.append(char)
    return marked


def _ruled_tables(page: PdfPage) -> list[RuledTable]:
    """Return the page's grids of lines, closing any row that the page's head or foot cuts."""
    uprights = [edge for edge in page.vertical_edges if edge["height"] > 8]
    if not uprights or len(page.edges) > MOST_EDGES:
        return []
    # The page's own background is no rule.
    uprights = [edge for edge in uprights if page.bbox[0] + 5 < edge["x0"] < page.bbox[2] - 5]
    closing = []
    for side, outermost in (("top", min), ("bottom", max)):
        height = outermost((edge[side] for edge in uprights), default=0)
        if across := [edge["x0"] for edge in uprights if abs(edge[side] - height) < 2]:
            left, right = min(across), max(across)
            rule = {"x0": left, "x1": right, "top": height, "bottom": height, "height": 0}
            closing.append(rule | {"width": right - left, "object_type": "line"})
    return page.find_tables({"explicit_horizontal_lines": closing})


def _ruled_table(table: RuledTable, characters: list[Shape]) -> tuple[Piece, list[Shape]] | None:
    """Return the table and the characters outside it, or None if its lines only frame some text."""
    rest = characters
    rows: list[list[Cell]] = []
    for row in table.rows:
        rows.append([])
        for box in row.cells:
            area = dict(zip(("x0", "top", "x1", "bottom"), box or (0, 0, 0, 0), strict=True))
            inside = [char for char in rest if _is_inside(char, area)] if box else []
            if inside:
                rest = [char for char in rest if not _is_inside(char, area)]
            rows[-1].append(lines_of(list(_pieces(inside))))
    # Shading and double rules make rows and columns with nothing in them.
    used = [column for column in zip(*rows, strict=True) if any(column)]
    rows = [list(row) for row in zip(*used, strict=True) if any(row)]
    if not any(sum(map(bool, row)) > 1 for row in rows):
        return None
    left, top, right, bottom = table.bbox
    order = min(line.order for row in rows for cell in row for line in cell)
    return Piece(left, right, top, bottom, order=order, rows=rows), rest


def _pieces(characters: list[Shape]) -> Iterator[Piece]:
    """Yield each stretch of characters that was written in one go, with no wide gap in it."""
    for line in _written_lines(characters):
        shown = [(n, char) for n, char in enumerate(line) if char["text"].strip()]
        # The room before each later character, and whether a space is written there.
        gaps = [
            ((char["x0"] - last["x1"]) / max(char["size"], last["size"], 1), n > m + 1)
            for (m, last), (n, char) in pairwise(shown)
        ]
        wide = [room for room, is_space in gaps if is_space or room > WORD_GAP]
        is_typed = all(is_space for room, is_space in gaps if room > PIECE_GAP)
        is_justified = is_typed and len(wide) > 1 and max(wide) - min(wide) < WORD_GAP
        stretch = [char for _, char in shown[:1]]
        for (_, char), (room, is_space) in zip(shown[1:], gaps, strict=True):
            if room > PIECE_GAP and not is_justified:
                yield _piece(stretch)
                stretch = []
            elif is_space or room > WORD_GAP:
                stretch.append(char | {"text": " ", "href": char["href"] and stretch[-1]["href"]})
            stretch.append(char)
        if stretch:
            yield _piece(stretch)


def _written_lines(characters: list[Shape]) -> list[list[Shape]]:
    """Split the characters wherever their writing goes up, down or back."""
    lines: list[list[Shape]] = []
    for char in characters:
        last = lines[-1][-1] if lines else char
        size = max(char["size"], last["size"])
        is_level = abs(char["bottom"] - last["bottom"]) < 0.6 * size
        if not lines or not is_level or char["x0"] < last["x1"] - size:
            lines.append([])
        if char["text"] or not lines[-1]:
            lines[-1].append(char)
    return lines


def _piece(characters: list[Shape]) -> Piece:
    runs: list[tuple[str, str]] = []
    for char in characters:
        text = runs.pop()[0] if runs and runs[-1][1] == char["href"] else ""
        runs.append((text + char["text"], char["href"]))
    letters = [char for char in characters if char["text"].isalpha()] or characters
    middle = letters[len(letters) // 2]
    return Piece(
        characters[0]["x0"],
        characters[-1]["x1"],
        middle["top"],
        middle["bottom"],
        runs,
        order=characters[0]["order"],
        bold=all(char["bold"] for char in letters),
    )
