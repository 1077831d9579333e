"""Reads a message as Discord's apps do."""

import re
from dataclasses import dataclass, field

# Discord's markdown, after simple-markdown: at each position, the first rule that matches wins.
BODY = r"(?:\\.|[^\\])+?"
RULES = [
    ("escape", r"\\(?P<inner>[^0-9A-Za-z\s])"),
    ("quote", r"^> (?P<inner>[^\n]*)"),
    ("block", r"^ *(?:#{1,3}|-#|>>>|[-*+]|\d+\.) +(?P<inner>[^\n]*)"),
    ("link", rf"\[(?P<inner>{BODY})\]\(<?(?P<url>[^\s()<>]+)>?\)"),
    ("link", r"<(?P<inner>(?P<url>[^:\s>]+:/[^\s>]+))>"),
    ("link", r"(?P<inner>(?P<url>(?:https?|steam)://[^\s<]+))"),
    ("mention", r"(?P<inner><(?:@[!&]?|#|t:|/[\w ]+:|a?:\w+:)\d+[^>]*>|@everyone|@here)"),
    ("emoji", r"(?P<inner>:[a-z_]+:)"),
    ("code", r"(?P<ticks>`+)(?P<inner>.+?)(?P=ticks)"),
    ("bold", rf"\*\*(?P<inner>{BODY})\*\*(?!\*)"),
    ("style", rf"(?P<mark>__|~~|\|\||\*|_)(?P<inner>{BODY})(?P=mark)"),
]
RULES = [(kind, re.compile(rule, re.DOTALL | re.MULTILINE)) for kind, rule in RULES]
PLAIN = re.compile(r"(?:(?<=[^\n])(?!https?:|steam:)[^\\\[<@:`*_~|\n])+")


@dataclass
class Shown:
    """A message as a person sees it. `marks` pairs each piece of formatting with its text."""

    text: str = ""
    marks: list = field(default_factory=list)
    links: list = field(default_factory=list)
    buttons: dict = field(default_factory=dict)
    hidden: bool = False
    markup: str = ""

    def within(self, kind):
        return [text for name, text in self.marks if name == kind]


def parse(markup):
    shown = Shown(markup=markup)
    shown.text = _read(markup, shown)
    return shown


def _read(markup, shown):
    text, position = "", 0
    while position < len(markup):
        if plain := PLAIN.match(markup, position):
            text, position = text + plain[0], plain.end()
            continue
        matches = ((kind, rule.match(markup, position)) for kind, rule in RULES)
        kind, match = next(((kind, match) for kind, match in matches if match), (None, None))
        if not match:
            text, position = text + markup[position], position + 1
            continue
        nests = kind in ("quote", "block", "bold", "style")
        inner = _read(match["inner"], shown) if nests else match["inner"]
        if kind != "escape":
            shown.marks.append((kind, inner))
        if kind == "link":
            shown.links.append(match["url"])
        text, position = text + inner, match.end()
    return text
