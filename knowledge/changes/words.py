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
    r"not (?:limited to|only)\b|or not\b|without limitation\b|no\. ?\d|(?-i:Not(?= Track))",
    r"^\d[\d.]*[.)](?= )",  # a heading's number, which is no age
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


class WordKind(Enum):
    """The part that a word plays in a comparison. words.toml lists the words of most kinds."""

    IDLE = auto()  # its coming or going changes nothing
    PLAIN = auto()
    PERIOD = auto()
    AGE = auto()
    NEGATION = auto()
    EXPOSURE = auto()  # more of it is worse for the user
    PROTECTION = auto()  # more of it is better


@dataclass(frozen=True)
class Word:
    """A word or a two-word phrase, from `start` to `end` in its text.

    Words of one meaning have one `key`, and a period's key is its number of days. A `denied` word
    follows a negation.
    """

    text: str
    start: int
    end: int
    key: str
    kind: WordKind
    denied: bool

    @property
    def weighty(self) -> bool:
        return self.kind in (WordKind.EXPOSURE, WordKind.PROTECTION)

    @property
    def figure(self) -> bool:
        return self.kind in (WordKind.PERIOD, WordKind.AGE)


def letters(text: str) -> str:
    """Return a key that ignores the text's case, spacing, punctuation and contractions."""
    plain = re.sub(r"(?<=\d)\.(?=\d)", "point", unicodedata.normalize("NFKC", text))
    return "".join(filter(str.isalnum, tokens(plain.translate(TICKS))))


@lru_cache(4096)
def words_of(text: str) -> tuple[Word, ...]:
    """Return the words, without dates and addresses. A number is idle, unless a period or age."""
    found: list[Word] = []
    denied = False
    for match in WORD.finditer(text):
        if match["noise"]:
            continue
        start, end = match.span()
        word = match[0].translate(TICKS).strip().casefold()
        if found and (meaning := _lexicon().get(f"{stem(found[-1].text)}_{stem(word)}")):
            start = found.pop().start
        elif match["amount"] or match["number"]:
            meaning = _figure(match)
        elif word in NEGATIONS or word in ("cannot", "without") or word.endswith(("'t", "’t")):
            meaning = "not", WordKind.NEGATION
        else:
            meaning = _lexicon().get(
                stem(word), (stem(word), WordKind.PLAIN if word[1:] else WordKind.IDLE)
            )
        if word in SCOPE_ENDS:
            denied = False
        key, kind = meaning
        found.append(Word(text[start:end], start, end, key, kind, denied))
        if kind is WordKind.NEGATION:
            denied = True
    return tuple(found)


def _figure(match: re.Match[str]) -> tuple[str, WordKind]:
    """Return the key and kind of a number: a period, an age, or idle."""
    written = (match["amount"] or match["number"]).casefold()
    amount = NUMBERS[written] if written in NUMBERS else float(written)
    if match["unit"] and not match["old"]:
        days = 360 if amount == 365 else amount * DAYS[match["unit"].casefold()]
        return f"{days:g}", WordKind.PERIOD
    around = match.string[max(match.start() - 40, 0) : match.end() + 20]
    if match["old"] or (amount in AGES and AGE.search(around)):
        return f"{amount:.1f}", WordKind.AGE
    return written, WordKind.IDLE


def keys_of(text: str) -> set[str]:
    """Return the keys of the text's words, but for the idle ones."""
    return {word.key for word in words_of(text) if word.kind is not WordKind.IDLE}


@lru_cache(16384)
def stem(word: str) -> str:
    """Drop a word's inflection. A full stemmer would join "personal" and "personalise"."""
    base = ENDING.sub("", re.sub(r"ie[sd]$", "y", word.casefold()))
    base = re.sub(r"(?<=\w{3})([iy])s(?=e?$|ation)", r"\1z", base)
    return re.sub(r"(?<=\w\w)(\w)\1$", r"\1", re.sub(r"(?<=\w\w\w)e$", "", base))


@cache
def listed(name: str) -> frozenset[str]:
    """Return the stems of a list in words.toml: "verbs", for example."""
    return frozenset(map(stem, _word_lists()[name].split()))


@cache
def _word_lists() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@cache
def _lexicon() -> dict[str, tuple[str, WordKind]]:
    """Map each listed word's stem to its key and kind."""
    declared = _word_lists()
    groups = [(group, WordKind.PLAIN) for group in declared["plain"]]
    groups += [(group, WordKind.IDLE) for group in declared["idle"].split()]
    groups += [(group, WordKind.EXPOSURE) for group in declared["exposures"]]
    groups += [(group, WordKind.PROTECTION) for group in declared["protections"]]
    return {
        "_".join(map(stem, entry.split("_"))): (group.split()[0], kind)
        for group, kind in groups
        for entry in group.split()
    }
