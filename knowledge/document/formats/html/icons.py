"""The yes or no that a table's cell gives with an icon."""

import html
import re
import unicodedata

from selectolax.lexbor import LexborNode

from knowledge.document.formats.html.nodes import attribute, elements_in, text_in, words_in
from knowledge.document.formats.html.styles import Styles

TICK, CROSS = "✓", "✗"
TICKS, CROSSES = "✓✔✅☑🗸🗹√👍●⬤", "✗✘❌❎✖✕×⨯🗙🚫⛔👎☐○"
# Alone in a cell, these letters are initials, or what the Wingdings font draws as marks.
YES_LETTERS, NO_LETTERS = "Yüþ\uf0fc\uf0fe", "Nûý\uf0fb\uf0fd"
SYMBOLS = dict.fromkeys(TICKS + YES_LETTERS, TICK) | dict.fromkeys(CROSSES + NO_LETTERS, CROSS)
KEY = re.compile(r"(?i)([\u2190-\U0001faff])\ufe0f?\s*(?:=|means)\s*[“\"]?(yes|no)\b")
EMOJI_STYLE = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")
NAMES = {
    CROSS: re.compile(r"\b(?:no|false|cross|x|xmark|times|close|cancel|clear|ban|unchecked)\b"),
    TICK: re.compile(r"\b(?:yes|true|tick|check(?:ed|mark|\d)?|done|ok)\b"),
}
DRAWN = {
    TICK: re.compile(rf"""content:\s*["'](?:[{TICKS}]|\\0*(?:271[34]|2705|2611))"""),
    CROSS: re.compile(rf"""content:\s*["'](?:[{CROSSES}]|\\0*(?:271[5-8]|274[cC]|[dD]7\b))"""),
}
# What an icon's label calls the two answers, as in "Sold" and "Not sold".
AFFIRMS = re.compile(r"(?i)sold|shared|collected|disclosed|used|included|applies|applicable")
DENIES = re.compile(r"(?i)(?:we )?(?:do |does )?not \w+")
ANSWER = re.compile(rf"(?i)(?:yes|no|y|n|n/a|{TICK}|{CROSS})\W*")
PICTURES = "img, svg, i[class], [class*=icon], [role=img]"
ICON_FONT = "[class*=material-icons], [class*=material-symbols], mat-icon, md-icon"
LABELS = ("alt", "aria-label", "title")
NAMING = ("class", "data-icon", "data-lucide", "data-feather", "data-testid", "icon", "name")
SOURCES = ("src", "data-src", "href", "xlink:href")
LONGEST_LABEL = 60


class Icons:
    """Reads the icons of one page, whose `text` may have a key to them, such as "🟢 = yes"."""

    def __init__(self, styles: Styles, text: str) -> None:
        keyed = {x: TICK if answer.lower() == "yes" else CROSS for x, answer in KEY.findall(text)}
        self._symbols = SYMBOLS | keyed
        self._drawn = {
            node.mem_id: mark for mark, content in DRAWN.items() for node in styles.drawing(content)
        }

    def text_of(self, cell: LexborNode) -> str:
        """Return what a cell says: its text, or else its icon's label, or a tick or a cross."""
        text = EMOJI_STYLE.sub("", text_in(cell))
        if len(text) > LONGEST_LABEL or text in self._symbols:
            return self._symbols.get(text, text)
        if not text or _is_an_emoji(text):
            return self._icon_in(cell) or text
        # An icon font's ligature and a drawing's title are text that nobody sees.
        if any(text_in(node) == text for node in cell.css(f"{ICON_FONT}, svg")):
            return _from_label(text)
        return text

    def spell_out(self, table: LexborNode) -> bool:
        """Put text in the place of a table's icons. Return False if one's meaning is unknown."""
        rows = [row for row in table.css("tr") if row.text(strip=True)]
        cells = [cell for row in rows for cell in elements_in(row)[1:]]
        known = [self._spell_out(cell) for cell in cells]
        is_clear = len(rows) < 2 or all(known[len(elements_in(rows[0])) - 1 :])
        texts = [text_in(cell).upper() for cell in cells]
        if {TICK, "YES"}.isdisjoint(texts) and "" in texts:
            # With nothing but blanks beside it, an X marks what applies. A drawn cross may, too.
            for cell, text in zip(cells, texts, strict=True):
                if text == "X":
                    cell.inner_html = TICK
            return is_clear and CROSS not in texts
        return is_clear

    def _spell_out(self, cell: LexborNode) -> bool:
        text = self.text_of(cell)
        if not text or _is_an_emoji(text):
            return not (text or cell.css_first(PICTURES))
        if len(text) <= LONGEST_LABEL and (text != text_in(cell) or _is_in_a_drawing(cell, text)):
            cell.inner_html = html.escape(text)
        return True

    def _icon_in(self, cell: LexborNode) -> str:
        nodes = cell.css("*")[:20]
        if box := cell.css_first("input[type=checkbox], input[type=radio]"):
            return TICK if "checked" in box.attributes else CROSS
        labels = [
            _from_label(label)
            for node in reversed(nodes)
            for name in LABELS
            if 0 < len(label := attribute(node, name)) <= LONGEST_LABEL
        ]
        marks = [
            mark
            for node in reversed(nodes)
            if (mark := self._drawn.get(node.mem_id) or _named_mark(_name_of(node)))
        ]
        answers = [label for label in labels if ANSWER.fullmatch(label)]
        telling = [label for label in labels if not re.search(r"(?i)icon|image|\.\w{3}$", label)]
        return next(iter(answers or marks or telling), "")


def _is_an_emoji(text: str) -> bool:
    return len(text) == 1 and text not in SYMBOLS and unicodedata.category(text) == "So"


def _is_in_a_drawing(cell: LexborNode, text: str) -> bool:
    return any(text_in(drawing) == text for drawing in cell.css("svg"))


def _from_label(label: str) -> str:
    """Return the label, or the mark that it describes, as "green check mark" does."""
    label = EMOJI_STYLE.sub("", label)
    words = re.sub(r"[\W_]+", " ", label.lower())
    if AFFIRMS.fullmatch(label) or DENIES.fullmatch(label):
        return CROSS if DENIES.fullmatch(label) else TICK
    if ANSWER.fullmatch(label) or re.search(r"\b(?:yes|no|not) \w", words):
        return label
    return SYMBOLS.get(label) or _named_mark(words) or label


def _name_of(node: LexborNode) -> str:
    """Return an icon's classes and file name as words, without those that only lay it out."""
    files = [attribute(node, name).rpartition("/")[2][:80] for name in SOURCES]
    is_inlined = attribute(node, "src").startswith("data:")
    name = f"{words_in(node, *NAMING)} {'' if is_inlined else ' '.join(files).lower()}"
    return re.sub(r"\bno (?:wrap|border|lazy\w*|pad\w*|print)|\b\w+ x \w*\d", "", _spaced(name))


def _spaced(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name)


def _named_mark(words: str) -> str:
    """Return the one mark that the words name, or "" if they name both or neither."""
    marks = [mark for mark, name in NAMES.items() if name.search(words)]
    return marks[0] if len(marks) == 1 else ""
