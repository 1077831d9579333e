"""More admissions of selling, from the corpora's denials and sharing clauses, and from parts.

Plain admissions are rare in policies, and missing one is the worst error. A denial with its "not"
removed also teaches the model that this one word makes the difference.
"""

import random
import re
import tomllib
from collections.abc import Iterator

from knowledge.analysis.selling_roles import KIND_OF, SELLING_WORD, Role
from knowledge.document.sentences import Sentence
from knowledge.models.tokens import NEGATIONS, tokens
from lab.corpora import DATA

DENIES = re.compile(r"(?i)\b(?:(?:do|does|will) (?:not|never)|(?:don|doesn|won)['’]t|never)(?= )")
SHARES = re.compile(
    r"(?<= )(?:share|disclose|provide)"
    r"( (?:your |this |the |such )?(?:\w+ ){0,2}(?:information|data)) "
    r"(?:with|to)(?= [^.]{0,40}(?:third|partner|client|customer|compan))",
    re.IGNORECASE,
)
VERBS = (
    "sell", "sell", "sell or rent", "share or sell", "license or sell", "rent",
    "disclose, sell, or transfer", "share, sell, or otherwise distribute",
    "provide or sell", "sell, lease or share",
)  # fmt: skip
CHANGES_THE_ROLE = ("LAW", "MINOR", "CONSENT", "MONEY", "DEAL", "ANON", "RIGHT", "IF")


def _is_plain(sentence: Sentence, *, negations: int) -> bool:
    """Return whether it is short, unqualified, and has exactly so many negations."""
    words = tokens(sentence.text)
    return (
        not sentence.lead_in
        and len(words) < 50
        and sum(word in NEGATIONS for word in words) == negations
        and not any(KIND_OF.get(word) in CHANGES_THE_ROLE for word in words)
    )


def denial_to_sale(denial: Sentence) -> Sentence | None:
    """Return "we may sell…" for a plain "we do not sell…", and None for any other sentence."""
    text, count = DENIES.subn("may", denial.text)
    return Sentence(text) if count == 1 and _is_plain(denial, negations=1) else None


def sharing_to_sale(sharing: Sentence, rng: random.Random) -> Sentence | None:
    """Return "we sell…" for a plain "we share…", and None for any other sentence."""
    if not SHARES.search(sharing.text) or SELLING_WORD.search(sharing.text):
        return None
    if not _is_plain(sharing, negations=0) or not re.match(r"[^,]*\b([Ww]e|may)\b", sharing.text):
        return None
    if re.search(r"(?i)\byou (may|can|choose)\b", sharing.text):
        return None
    return Sentence(SHARES.sub(rf"{rng.choice(VERBS)}\1 to", sharing.text, count=1))


def compose_statements(rng: random.Random) -> Iterator[tuple[Role, Sentence]]:
    """Yield statements that differ only in what is sold, or in whether it is."""
    parts = tomllib.loads((DATA / "selling/parts.toml").read_text("utf-8"))
    for role, frames, objects, count in (
        (Role.SALE, "selling", "data", 320),
        (Role.OTHER, "selling", "goods", 120),
        (Role.OTHER, "trading", "goods", 120),
        (Role.PARTIAL_DENIAL, "denying", "data", 40),
    ):
        for _ in range(count):
            whom, whom_else = rng.sample(parts["buyers"], 2)
            what, frame = rng.choice(parts[objects]), rng.choice(parts[frames])
            data = rng.choice(parts["data"])
            text = frame.format(what=what, whom=whom, whom_else=whom_else, data=data)
            yield role, Sentence(text[0].upper() + text[1:])
