"""Lists and tables of sales that only their heading names as such."""

import re
from collections.abc import Sequence

from knowledge.document.sentences import Kind, Sentence

# "Information that we sell", "Who we sell it to" and "Categories of data sold".
NAMES_SALES = re.compile(
    r"(?i)\b(?:information|data|categories|parties|companies|what|whom?)\b"
    r"(?:.*\bwe (?:\w+ ){0,3}(?:sell|sold)\b|.* sold\b)"
)
# A denial, a right, or another act, which may be all that the entries are about.
SAYS_MORE = re.compile(
    r"(?i)\b(?:not|never|no|none|if|whether|when|opt|rights?|choices?|request|contact us|business"
    r"|assets|products?|aggregate\w*|anonym\w*|de-?identified|collect\w*|disclos\w*|uses?)\b|n['’]t"
)
SELLS = re.compile(r"(?i)\b(?:sell|sold|sales?)\b")
ANOTHER_MATTER = re.compile(r"(?i)collect|disclos|purpose|source|\buse|retention|\bopt")
ANSWER = re.compile(r"(?i)(?:yes|no|none|nobody|nothing|not|n/a)\b|[✓✗]")
MOST_ENTRIES = 200  # after the heading


def is_listed_as_sold(sentences: Sequence[Sentence], number: int) -> bool:
    """Return whether a sentence is an item or cell under a heading that names what is sold.

    A table with a column on selling speaks for itself, as does a paragraph before the entries.
    """
    entry = sentences[number]
    if not NAMES_SALES.search(entry.section) or not _is_entry(sentences, number):
        return False
    for place in range(number - 1, max(number - MOST_ENTRIES, 0) - 1, -1):
        earlier = sentences[place]
        if earlier.kind is Kind.HEADING:
            return not SAYS_MORE.search(earlier.text)
        is_prose = earlier.kind is Kind.PROSE
        if is_prose and (SELLS.search(earlier.text) or SAYS_MORE.search(earlier.text)):
            return False
    return False


def only_names(entry: Sentence) -> bool:
    """Return whether an entry is a plain name, such as "Order history", and no answer or denial."""
    said = ANSWER.match(entry.text) or SAYS_MORE.search(entry.text)
    return not said and any(letter.isalpha() for letter in entry.text)


def _is_entry(sentences: Sequence[Sentence], number: int) -> bool:
    """Return whether a sentence is a list's first item, or a cell that can tell of a sale."""
    entry = sentences[number]
    if not entry.row:
        is_first = entry.kind is Kind.ITEM and sentences[number - 1].kind is not Kind.ITEM
        return is_first and entry.lead_in in ("", entry.section)
    around = sentences[max(number - MOST_ENTRIES, 0) : number + MOST_ENTRIES]
    row = [x for x in around if x.row and x.segment == entry.segment]
    if any(SELLS.search(x.lead_in) and x.lead_in != x.section for x in row):
        return False
    cells = [x for x in row if not ANOTHER_MATTER.search(x.lead_in)]
    # Beside a "No", a cell of examples admits nothing.
    return entry in ([x for x in cells if ANSWER.match(x.text)] or cells)
