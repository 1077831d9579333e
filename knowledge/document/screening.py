"""Say whether a text is a privacy policy, and in which language. Nothing here refuses a text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from knowledge.document.detector import is_practice, likelihood, names_of
from knowledge.document.language import language_in
from knowledge.document.sentences import Sentence, prose_of
from knowledge.languages.detect import ENGLISH

MOST_SENTENCES = 6000
TITLE = re.compile(r"(?i)privacy|data (protection|policy)|personal (data|information)")
SELLING = re.compile(r"(?i)\b(sell|sold)\b")
KEEPING = re.compile(
    r"(?i)\b(collect|store[sd]?\b|keep|kept|retain|log(s|ged)?\b|shar|delet|eras|your request)"
)
NOT_COLLECTING = re.compile(r"(?i)(n[’']t|\b(not?|never))\b.{0,40}\b(collect|store)|collects? no")
BANNER_OR_POINTER = re.compile(r"(?i)\b(cookies?|partners|accept|how|what)\b")
CHALLENGE = re.compile(
    r"(?i)just a moment|access denied|attention required|captcha|unusual traffic"
    r"|checking your browser|(you are|you're|are you) (a |not a )?(human|person|robot|bot)\b"
)
SHORT_PAGE = 100  # words; a cookie banner over an empty page is shorter
POSSIBLE, LIKELY, CERTAIN = 0.15, 0.5, 0.95  # thresholds for the detector's probability
PART_SENTENCES = 20  # how much is judged after a heading on privacy
MOST_PARTS = 20


class TextKind(Enum):
    """What screening takes a text for."""

    POLICY = auto()
    NOT_A_POLICY = auto()
    ALMOST_EMPTY = auto()  # it may be a policy whose text is loaded by scripts
    CHALLENGE = auto()  # a check for humans, which may come with any HTTP status
    TOO_LONG = auto()  # not judged
    OTHER_LANGUAGE = auto()  # not judged, since the detector knows only English


@dataclass(frozen=True)
class Screening:
    """What a text is, and its language as a BCP 47 code."""

    kind: TextKind
    language: str


def screen(title: str, sentences: Sequence[Sentence], *, strict: bool = False) -> Screening:
    """Return whether the text is a privacy policy, and its language.

    By default the text gets the benefit of the doubt, since someone has pointed to it as a policy.
    With `strict`, the page as a whole must more likely be a policy than not.
    """
    language = language_in(sentences)
    if len(sentences) > MOST_SENTENCES:
        kind = TextKind.TOO_LONG
    elif language != ENGLISH:
        kind = TextKind.OTHER_LANGUAGE
    elif word_count(sentences) < SHORT_PAGE:
        kind = _kind_of_short_text(title, sentences)
    elif _reads_like_policy(title, sentences, strict=strict):
        kind = TextKind.POLICY
    else:
        kind = TextKind.NOT_A_POLICY
    return Screening(kind, language)


def word_count(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.text.split()) for sentence in sentences)


def _reads_like_policy(title: str, sentences: Sequence[Sentence], *, strict: bool) -> bool:
    if len(_practice_statements(sentences)) < 2:  # a title alone can sway the detector
        return False
    if likelihood(title, sentences) >= (LIKELY if strict else POSSIBLE):
        return True
    if strict and not any(map(TITLE.search, names_of(title, sentences)[:2])):
        return False
    return _has_policy_part(sentences)


def _kind_of_short_text(title: str, sentences: Sequence[Sentence]) -> TextKind:
    """Judge a text of a few words: it is a policy only if it states a practice."""
    prose = prose_of(sentences)
    titled = any(map(TITLE.search, names_of(title, sentences)))
    practices = [sentence.in_context for sentence in prose if is_practice(sentence)]
    if any(map(SELLING.search, practices)) and (titled or len(practices) >= len(prose) / 2):
        return TextKind.POLICY
    if CHALLENGE.search(" ".join([title, *(sentence.text for sentence in sentences)])):
        return TextKind.CHALLENGE
    stated = [s for s in _practice_statements(sentences) if not BANNER_OR_POINTER.search(s.text)]
    states_enough = len(stated) > 1 or any(NOT_COLLECTING.search(s.text) for s in prose)
    if states_enough and likelihood(title, sentences) >= (POSSIBLE / 3 if titled else POSSIBLE):
        return TextKind.POLICY
    return TextKind.ALMOST_EMPTY if titled or not prose else TextKind.NOT_A_POLICY


def _practice_statements(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Return the sentences that say how data is handled."""
    return [
        sentence
        for sentence in prose_of(sentences)
        # A link such as "Data that we collect" names a chapter, and states nothing.
        if sum(len(label) for label, _ in sentence.links) < 0.8 * len(sentence.text)
        and (is_practice(sentence) or KEEPING.search(sentence.text))
    ]


def _has_policy_part(sentences: Sequence[Sentence]) -> bool:
    """Return whether a policy starts at some heading, as on a page of "Terms and privacy"."""
    starts = [n for n, s in enumerate(sentences) if len(s.text) < 60 and TITLE.search(s.text)]
    parts = (prose_of(sentences[start : start + PART_SENTENCES]) for start in starts[:MOST_PARTS])
    return any(
        sum(map(is_practice, part)) >= 0.4 * PART_SENTENCES and likelihood("", part) >= CERTAIN
        for part in parts
    )
