"""A sentence as the words that carry its meaning, so that two wordings can be compared."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from pathlib import Path

from knowledge.models.tokens import NEGATIONS, tokens

MONTH = r"(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t?[eo]m?ber|t)?"
# What differs between versions without saying anything, and negations that deny nothing.
NOISE = (
    r"(?:https?://|www\.|javascript:)\S+|[\w.+-]{1,64}@[\w.-]+|[\w-]{1,64}\.[a-z]{2,6}/\S*|</?[a-z][^<>]*>",
    rf"\d\d?\w?\w?\.? (?:of )?{MONTH}\b|{MONTH}\.?,? \d+\w*|\w+ \w+ ago\b",
    r"not (?:limited to|only)\b|or not\b|without limitation\b|no\. ?\d",
)
SPELT = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
NUMBERS = {word: n for n, word in enumerate(SPELT.split())} | {
    "a": 1, "fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18, "twenty": 20,
    "thirty": 30, "forty": 40, "sixty": 60, "ninety": 90,
}  # fmt: skip
DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 360}
AMOUNT = rf"\d+(?:\.\d+)?|(?:{'|'.join(NUMBERS)})\b"
WORD = re.compile(
    rf"(?i)(?P<noise>{'|'.join(NOISE)})"
    rf"|(?P<amount>{AMOUNT})\)?[ -]?(?:\w+ (?=days))?(?P<unit>{'|'.join(DAYS)})s?\b"
    r"(?P<old> old| of age)?"
    rf"|(?P<number>{AMOUNT})(?:[,\w]*\d\w*)?|[^\W\d_]+(?:['’]t\b)?|[✓✔✗✘]"
)
AGE = re.compile(r"(?i)\b(age[sd]?|under|older|younger|minors?|child(ren)?)\b")
AGES = range(10, 26)
TICKS = str.maketrans({"✓": " yes ", "✔": " yes ", "✗": " no ", "✘": " no "})
SCOPE_ENDS = frozenset({"but", "however", "although", "except", "unless", "we"})
ENDING = re.compile(r"(?<=\w\w\w)(?:ing|ed)$|(?<=\w\w)(?<![su])s$")


class Sort(Enum):
    IDLE = auto()
    PLAIN = auto()
    PERIOD = auto()
    AGE = auto()
    NEGATION = auto()
    EXPOSURE = auto()
    PROTECTION = auto()


@dataclass(frozen=True)
class Word:
    """Words of one meaning have one `key`: a period's is its days. `denied` follows a negation."""

    text: str
    start: int
    end: int
    key: str
    sort: Sort
    denied: bool

    @property
    def weighty(self) -> bool:
        return self.sort in (Sort.EXPOSURE, Sort.PROTECTION)

    @property
    def figure(self) -> bool:
        return self.sort in (Sort.PERIOD, Sort.AGE)


def letters(text: str) -> str:
    """The same for texts that differ only in case, spacing, punctuation or contractions."""
    plain = re.sub(r"(?<=\d)\.(?=\d)", "point", unicodedata.normalize("NFKC", text))
    return "".join(filter(str.isalnum, tokens(plain.translate(TICKS))))


@lru_cache(4096)
def words_of(text: str) -> tuple[Word, ...]:
    """Without dates and addresses. A number is idle, unless it is a period or an age."""
    found: list[Word] = []
    denied = False
    for match in WORD.finditer(text):
        if match["noise"]:
            continue
        start, end = match.span()
        word = match[0].translate(TICKS).strip().casefold()
        if found and (term := _terms().get(f"{stem(found[-1].text)}_{stem(word)}")):
            start = found.pop().start
        elif match["amount"] or match["number"]:
            term = _figure(match)
        elif word in NEGATIONS or word in ("cannot", "without") or word.endswith(("'t", "’t")):
            term = "not", Sort.NEGATION
        else:
            term = _terms().get(stem(word), (stem(word), Sort.PLAIN if word[1:] else Sort.IDLE))
        denied &= word not in SCOPE_ENDS
        found.append(Word(text[start:end], start, end, *term, denied))
        denied |= term[1] is Sort.NEGATION
    return tuple(found)


def _figure(match: re.Match[str]) -> tuple[str, Sort]:
    written = (match["amount"] or match["number"]).casefold()
    amount = NUMBERS[written] if written in NUMBERS else float(written)
    if match["unit"] and not match["old"]:
        days = 360 if amount == 365 else amount * DAYS[match["unit"].casefold()]
        return f"{days:g}", Sort.PERIOD
    around = match.string[max(match.start() - 40, 0) : match.end() + 20]
    if match["old"] or (amount in AGES and AGE.search(around)):
        return f"{amount:.1f}", Sort.AGE
    return written, Sort.IDLE


def keys_of(text: str) -> set[str]:
    return {word.key for word in words_of(text) if word.sort is not Sort.IDLE}


@lru_cache(16384)
def stem(word: str) -> str:
    """Drops inflections only: a full stemmer makes one word of "personal" and "personalise"."""
    base = ENDING.sub("", re.sub(r"ie[sd]$", "y", word.casefold()))
    base = re.sub(r"(?<=\w{3})([iy])s(?=e?$|ation)", r"\1z", base)
    return re.sub(r"(?<=\w\w)(\w)\1$", r"\1", re.sub(r"(?<=\w\w\w)e$", "", base))


@cache
def verbs() -> frozenset[str]:
    return frozenset(map(stem, _declared()["verbs"].split()))


@cache
def _declared() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("terms.toml").read_text("utf-8"))


@cache
def _terms() -> dict[str, tuple[str, Sort]]:
    declared = _declared()
    groups = [(x, Sort.PLAIN) for x in declared["plain"]]
    groups += [(x, Sort.IDLE) for x in declared["idle"].split()]
    groups += [(x, Sort.EXPOSURE) for x in declared["exposures"]]
    groups += [(x, Sort.PROTECTION) for x in declared["protections"]]
    return {
        "_".join(map(stem, term.split("_"))): (group.split()[0], sort)
        for group, sort in groups
        for term in group.split()
    }
