"""Is this text a privacy policy that we can read? What fails here never gets a verdict."""

import re
from collections.abc import Sequence

from knowledge.document.detector import is_practice, likelihood, names_of, prose_of
from knowledge.document.language import ENGLISH, LANGUAGES, language_of
from knowledge.document.sentences import Sentence
from knowledge.errors import ReadError, Status, cause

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
POSSIBLE, LIKELY, CERTAIN = 0.15, 0.5, 0.95
PART = 20  # sentences
NO_POLICY = cause("page.not_a_policy")


def word_count(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.text.split()) for sentence in sentences)


def is_challenge(title: str, sentences: Sequence[Sentence]) -> bool:
    """Whether this is a bot wall, which may come with any HTTP status."""
    text = " ".join([title, *(sentence.text for sentence in sentences)])
    return word_count(sentences) < SHORT_PAGE and bool(CHALLENGE.search(text))


def language_in(sentences: Sequence[Sentence]) -> str:
    return language_of(" ".join(sentence.text for sentence in prose_of(sentences)))


def screen(title: str, sentences: Sequence[Sentence]) -> None:
    """Raises ReadError, with the reason, unless an English privacy policy may be among these.

    It gives the benefit of the doubt, since someone has already pointed to the page as a policy.
    """
    if len(sentences) > MOST_SENTENCES:
        raise ReadError(Status.REFUSED, cause("limit.sentences", limit=MOST_SENTENCES))
    if (language := language_in(sentences)) != ENGLISH:
        reason = cause("page.not_english")
        if language in LANGUAGES:
            reason = cause("page.in_language", language=cause(f"language.{language}"))
        raise ReadError(Status.UNSUPPORTED_LANGUAGE, reason)
    if word_count(sentences) < SHORT_PAGE:
        _screen_short(title, sentences)
    elif len(_statements(sentences)) < 2 or (  # a title alone can sway the detector
        likelihood(title, sentences) < POSSIBLE and not _has_policy_part(sentences)
    ):
        raise ReadError(Status.NO_POLICY, NO_POLICY)


def confirm(title: str, sentences: Sequence[Sentence]) -> None:
    """As `screen`, but the page as a whole must more likely be a policy than not."""
    screen(title, sentences)
    if word_count(sentences) < SHORT_PAGE or likelihood(title, sentences) >= LIKELY:
        return
    if not (any(map(TITLE.search, names_of(title, sentences)[:2])) and _has_policy_part(sentences)):
        raise ReadError(Status.NO_POLICY, NO_POLICY)


def _statements(sentences: Sequence[Sentence]) -> list[Sentence]:
    """A link such as "Data that we collect" names a chapter, and states nothing."""
    own = (s for s in prose_of(sentences) if sum(len(x) for x, _ in s.links) < 0.8 * len(s.text))
    return [s for s in own if is_practice(s) or KEEPING.search(s.text)]


def _has_policy_part(sentences: Sequence[Sentence]) -> bool:
    """Whether a policy starts at some heading, as on a page of "Terms and privacy"."""
    starts = [n for n, s in enumerate(sentences) if len(s.text) < 60 and TITLE.search(s.text)]
    parts = (prose_of(sentences[start : start + PART]) for start in starts[:PART])
    return any(
        sum(map(is_practice, part)) >= 0.4 * PART and likelihood("", part) >= CERTAIN
        for part in parts
    )


def _screen_short(title: str, sentences: Sequence[Sentence]) -> None:
    """A few words are a policy only if they state a practice, and not just promise to."""
    prose = prose_of(sentences)
    titled = any(map(TITLE.search, names_of(title, sentences)))
    practices = [s.in_context for s in prose if is_practice(s)]
    if any(map(SELLING.search, practices)) and (titled or len(practices) >= len(prose) / 2):
        return
    if is_challenge(title, sentences):
        raise ReadError(Status.BLOCKED, cause("page.challenge"))
    stated = [s for s in _statements(sentences) if not BANNER_OR_POINTER.search(s.text)]
    enough = len(stated) > 1 or any(NOT_COLLECTING.search(s.text) for s in prose)
    if enough and likelihood(title, sentences) >= (POSSIBLE / 3 if titled else POSSIBLE):
        return
    if titled or not prose:
        raise ReadError(Status.UNREADABLE, cause("page.no_text_yet"))
    raise ReadError(Status.NO_POLICY, NO_POLICY)
