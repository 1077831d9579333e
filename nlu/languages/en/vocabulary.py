"""A message's words, and the word lists that tell a name from plain English."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from nlu.languages.keys import MARKS, SortedWords, key_of

_LETTERS = rf"(?:[^\W_]|[{MARKS}])++"
_WORD = re.compile(rf"{_LETTERS}(?:['’&*-]{_LETTERS})*+\+?")
_POSSESSIVE = ("'s", "’s", "'S", "’S")
_PREFIX = re.compile(r"^(?:un|re|de|non|sub|pre|anti)(?=.{5})")
_BRITISH = re.compile(r"(?<=...[iy])s(?=e|ing|ation)")
# An ending, and what the stem may have lost to it.
_ENDINGS = (("s", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))


@dataclass(frozen=True, slots=True)
class Token:
    """A word of a message. `gap` is the text since the previous word.

    `end` and `key` leave out a possessive ending.
    """

    start: int
    end: int
    key: str
    gap: str
    possessive: bool = False


def split_words(text: str, start: int, end: int) -> list[Token]:
    """Return the words of `text[start:end]`, with their positions in the whole text."""
    words = []
    for match in _WORD.finditer(text, start, end):
        possessive = match[0].endswith(_POSSESSIVE)
        typed = match[0][:-2] if possessive else match[0]
        gap = text[start : match.start()]
        words.append(
            Token(match.start(), match.start() + len(typed), key_of(typed), gap, possessive)
        )
        start = match.end()
    return words


def _third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "o", "ch", "sh")) else "s")


def _with_ending(verbs: frozenset[str], ending: str) -> frozenset[str]:
    """Return both "scaning" and "scanning": the wrong one is harmless, and a likely typo."""
    return frozenset(
        stem + ending for verb in verbs for stem in (verb, verb.rstrip("e"), verb + verb[-1])
    )


class Vocabulary:
    """The lists of data/name_cues.toml, which describes them, and an English dictionary."""

    def __init__(self, cues: dict[str, str], english: str) -> None:
        lists = {name: frozenset(words.split()) for name, words in cues.items()}
        self.do, self.be = lists["do"], lists["be"]
        self.auxiliary = self.do | self.be | lists["modal"]
        self.singular, self.plural = lists["singular"], lists["plural"]
        self.subject = lists["subject"]
        self.pronoun = lists["pronoun"] | self.subject
        self.determiner = lists["determiner"]
        self.conjunction = lists["conjunction"]
        self.opener = lists["opener"]
        self.preposition = lists["preposition"]
        self.versus, self.comparison = lists["versus"], lists["comparison"]
        self.command = lists["command"]
        self.filler, self.adverb = lists["filler"], lists["adverb"]
        self.quality = lists["quality"]
        self.product, self.device = lists["product"], lists["device"]
        self.signing, self.business = lists["signing"], lists["business"]
        self.moving, self.modifier = lists["moving"], lists["modifier"]
        self.object = lists["object"] | self.pronoun | self.determiner
        self.extension, self.venue = lists["extension"], lists["venue"]
        self.platform, self.tool = lists["platform"], lists["tool"]
        self.linking, self.supplier = lists["linking"], lists["supplier"]
        self.seeing = lists["seeing"]
        self.edition, self.audience = lists["edition"], lists["audience"]
        self.verb = lists["verb"]
        self.gerund = _with_ending(self.verb, "ing") | {"gonna"}
        self.past = _with_ending(self.verb, "ed")
        self.finite = frozenset(map(_third_person, self.verb)) | self.past | self.auxiliary
        sharing = lists["sharing"]
        self.sharing = sharing.union(
            map(_third_person, sharing), _with_ending(sharing, "ing"), _with_ending(sharing, "ed")
        )
        self.grammar = self.auxiliary.union(
            self.pronoun, self.determiner, self.conjunction, self.preposition, self.filler,
            self.adverb, self.versus,
        )  # fmt: skip
        self.before_a_name = self.auxiliary | self.versus | self.command | self.preposition - {"to"}
        self.topic = lists["topic"] | self.product | self.device
        self.never_a_name = self.grammar.union(
            self.topic, self.verb, self.gerund, self.finite, self.quality, self.command,
            self.comparison,
        )  # fmt: skip
        self.jargon = lists["jargon"]
        self._everyday = self.topic | self.jargon | self.extension
        self.english = SortedWords(english.split(), self.never_a_name | self._everyday)

    def is_word(self, key: str) -> bool:
        """Return whether `key` is in the dictionary, or is a regular form of a word that is."""
        for form in {key, _BRITISH.sub("z", key), _PREFIX.sub("", key)}:
            stems = [form.removesuffix(end) + lost for end, lost in _ENDINGS if form.endswith(end)]
            # The dictionary has the other forms of its own words, so only ours can lack them.
            singular = form.removesuffix("s") if len(form) > 5 else form
            if form in self.english or singular in self.english or self._everyday & set(stems):
                return True
        return False

    def is_adverb(self, key: str) -> bool:
        return key in self.adverb or (len(key) > 6 and key.endswith("ly") and key in self.english)

    def is_compound(self, key: str) -> bool:
        """Return whether `key` is two words run together, as "guestbook" and many names are."""
        cuts = range(4, len(key) - 3)
        return any(key[:cut] in self.english and key[cut:] in self.english for cut in cuts)


@cache
def vocabulary() -> Vocabulary:
    """Return the word lists, which are loaded once."""
    data = files("nlu.languages.en") / "data"
    cues = tomllib.loads((data / "name_cues.toml").read_text("utf-8"))
    return Vocabulary(cues, (data / "english.txt").read_text("utf-8"))
