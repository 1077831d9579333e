"""Say whether a text is a privacy policy, and in which language. Nothing here refuses a text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from knowledge.document.detector import is_practice, likelihood, names_of
from knowledge.document.language import language_in
from knowledge.document.names import POLICY, PRIVACY
from knowledge.document.sentences import Sentence, prose_of
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import POLICY_LANGUAGES, page_pattern, text_pattern

MOST_SENTENCES = 6000
TITLE = re.compile(r"(?i)privacy|data (protection|policy)|personal (data|information)")
CHALLENGE = page_pattern("challenge")
SHORT_PAGE = 100  # words; a cookie banner over an empty page is shorter
POSSIBLE, LIKELY, CERTAIN = 0.15, 0.5, 0.95  # thresholds for the detector's probability
PART_SENTENCES = 20  # how much is judged after a heading on privacy
MOST_PARTS = 20
# Without a detector, the share of the prose that must state practices: under a title on privacy,
# for a page that someone points to, and for any page.
TITLED_SHARE, POINTED_SHARE, STRICT_SHARE = 0.12, 0.2, 0.25
TOO_MANY_FOR_AN_ARTICLE = 30  # statements of practices, in whatever voice


class TextKind(Enum):
    """What screening takes a text for."""

    POLICY = auto()
    NOT_A_POLICY = auto()
    ALMOST_EMPTY = auto()  # it may be a policy whose text is loaded by scripts
    CHALLENGE = auto()  # a check for humans, which may come with any HTTP status
    TOO_LONG = auto()  # not judged
    OTHER_LANGUAGE = auto()  # not judged, since it has no folder in knowledge/languages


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
    elif language not in POLICY_LANGUAGES:
        kind = TextKind.OTHER_LANGUAGE
    elif word_count(sentences) < SHORT_PAGE:
        kind = _kind_of_short_text(title, sentences, language)
    elif language != ENGLISH:
        is_policy = _is_mostly_practices(title, sentences, language, strict=strict)
        kind = TextKind.POLICY if is_policy else TextKind.NOT_A_POLICY
    elif _reads_like_policy(title, sentences, strict=strict):
        kind = TextKind.POLICY
    else:
        kind = TextKind.NOT_A_POLICY
    return Screening(kind, language)


def word_count(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.text.split()) for sentence in sentences)


def _reads_like_policy(title: str, sentences: Sequence[Sentence], *, strict: bool) -> bool:
    if len(_practice_statements(sentences, ENGLISH)) < 2:  # a title alone can sway the detector
        return False
    if likelihood(title, sentences) >= (LIKELY if strict else POSSIBLE):
        return True
    if strict and not any(map(TITLE.search, names_of(title, sentences)[:2])):
        return False
    return _has_policy_part(sentences)


def _is_mostly_practices(
    title: str, sentences: Sequence[Sentence], language: str, *, strict: bool
) -> bool:
    """Judge a text that the detector can't.

    Terms state few practices, and an article states them neither as its own nor to the reader.
    """
    stated, names = _practice_statements(sentences, language), names_of(title, sentences)
    titled = any(map(PRIVACY.search, names))
    least = TITLED_SHARE if titled else STRICT_SHARE if strict else POINTED_SHARE
    speaks = sum(bool(text_pattern(language, "own_voice").search(s.in_context)) for s in stated)
    is_own = speaks >= len(stated) / 5 or any(map(POLICY.search, names))
    is_long = not strict and len(stated) >= TOO_MANY_FOR_AN_ARTICLE
    return (is_own or is_long) and len(stated) >= max(2, least * len(prose_of(sentences)))


def _kind_of_short_text(title: str, sentences: Sequence[Sentence], language: str) -> TextKind:
    """Judge a text of a few words: it is a policy only if it states a practice."""
    prose = prose_of(sentences)
    title_pattern = TITLE if language == ENGLISH else PRIVACY
    titled = any(map(title_pattern.search, names_of(title, sentences)))
    practices = [sentence.in_context for sentence in prose if is_practice(sentence, language)]
    sells = any(map(text_pattern(language, "selling").search, practices))
    if sells and (titled or len(practices) >= len(prose) / 2):
        return TextKind.POLICY
    if CHALLENGE.search(" ".join([title, *(sentence.text for sentence in sentences)])):
        return TextKind.CHALLENGE
    aside, denial = (text_pattern(language, x) for x in ("banner_or_pointer", "not_collecting"))
    stated = [s for s in _practice_statements(sentences, language) if not aside.search(s.text)]
    states_enough = len(stated) > 1 or any(denial.search(s.text) for s in prose)
    chance = likelihood(title, sentences) if language == ENGLISH else float(titled)
    if states_enough and chance >= (POSSIBLE / 3 if titled else POSSIBLE):
        return TextKind.POLICY
    return TextKind.ALMOST_EMPTY if titled or not prose else TextKind.NOT_A_POLICY


def _practice_statements(sentences: Sequence[Sentence], language: str) -> list[Sentence]:
    """Return the sentences that say how data is handled."""
    return [
        sentence
        for sentence in prose_of(sentences)
        # A link such as "Data that we collect" names a chapter, and states nothing.
        if sum(len(label) for label, _ in sentence.links) < 0.8 * len(sentence.text)
        and (
            is_practice(sentence, language)
            or text_pattern(language, "keeping").search(sentence.text)
        )
    ]


def _has_policy_part(sentences: Sequence[Sentence]) -> bool:
    """Return whether a policy starts at some heading, as on a page of "Terms and privacy"."""
    starts = [n for n, s in enumerate(sentences) if len(s.text) < 60 and TITLE.search(s.text)]
    parts = (prose_of(sentences[start : start + PART_SENTENCES]) for start in starts[:MOST_PARTS])
    return any(
        sum(map(is_practice, part)) >= 0.4 * PART_SENTENCES and likelihood("", part) >= CERTAIN
        for part in parts
    )
