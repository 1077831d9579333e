"""Is this text a privacy policy that we can read? What fails here never gets a verdict."""

import re
from collections.abc import Sequence

from knowledge.document.sentences import Kind, Sentence
from knowledge.errors import ReadError, Status

MOST_SENTENCES = 6000
DATA = re.compile(r"(?i)\b(information|data|cookies?|privacy|addresse?s?|identifiers?|details)\b")
HANDLING = re.compile(
    r"(?i)\b(collect|use[sd]?\b|using|shar|disclos|process|stor(e|ing)|retain|keep|sell|sold|delet"
    r"|transfer|protect|access|receiv|provid|give|log)"
)
OWN_VOICE = re.compile(r"(?i)\b(we|our|us|this (privacy )?(policy|notice|statement))\b")
TITLE = re.compile(r"(?i)privacy|data (protection|policy)|personal (data|information)")
NAMED = re.compile(r"(?i)(privacy|data protection)\b.{0,15}\b(policy|notice|statement)")
SELLING = re.compile(r"(?i)\b(sell|sold)\b")
CHALLENGE = re.compile(
    r"(?i)just a moment|access denied|attention required|captcha|unusual traffic"
    r"|checking your browser|(you are|you're|are you) (a |not a )?(human|person|robot|bot)\b"
)
ENGLISH = frozenset(
    {"the", "and", "of", "to", "you", "your", "we", "our", "that", "with", "for", "or"}
)
SHORT_PAGE = 100  # words; a cookie banner over an empty page is shorter


def word_count(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.text.split()) for sentence in sentences)


def is_challenge(title: str, sentences: Sequence[Sentence]) -> bool:
    """Whether this is a bot wall, which may come with any HTTP status."""
    text = " ".join([title, *(sentence.text for sentence in sentences)])
    return word_count(sentences) < SHORT_PAGE and bool(CHALLENGE.search(text))


def screen(title: str, sentences: Sequence[Sentence]) -> None:
    """Raises ReadError, with the reason, unless the sentences are an English privacy policy."""
    if len(sentences) > MOST_SENTENCES:
        raise ReadError(Status.REFUSED, f"it is over my limit of {MOST_SENTENCES:,} sentences")
    prose = [s for s in sentences if s.kind is not Kind.HEADING and len(s.text) > 25]
    if not _is_english(prose):
        raise ReadError(Status.UNSUPPORTED_LANGUAGE, "it is not in English")
    headings = [s.text for s in sentences if s.kind is Kind.HEADING][:3]
    names = [title, *headings, *(s.text for s in sentences[:2] if len(s.text) < 80)]
    titled = any(map(TITLE.search, names))
    practices = [
        s.in_context for s in prose if DATA.search(s.in_context) and HANDLING.search(s.in_context)
    ]
    if word_count(sentences) < SHORT_PAGE:
        if any(map(SELLING.search, practices)) and (titled or len(practices) >= len(prose) / 2):
            return
        if is_challenge(title, sentences):
            raise ReadError(Status.BLOCKED, "it shows a check for humans in place of the page")
        if titled or not prose:
            raise ReadError(Status.UNREADABLE, "it has almost no text; a script may load the rest")
    elif _describes_practices(practices, len(prose), titled, any(map(NAMED.search, names))):
        return
    raise ReadError(Status.NO_POLICY, "it doesn't read like a privacy policy")


def _describes_practices(practices: list[str], among: int, titled: bool, named: bool) -> bool:
    """A policy's name or its own voice tells it from an article about privacy."""
    own = sum(bool(OWN_VOICE.search(text)) for text in practices)
    if named and len(practices) >= max(3, 0.1 * among):
        return True
    if titled:
        return len(practices) >= max(3, 0.15 * among) and own >= 1
    return own >= max(3, 0.12 * among) and len(practices) >= 0.25 * among


def _is_english(prose: Sequence[Sentence]) -> bool:
    text = " ".join(sentence.text for sentence in prose).casefold()
    common = sum(word in ENGLISH for word in text.split())
    return len(text) < 200 or common > len(text) / 80  # English has one in about 25 characters
