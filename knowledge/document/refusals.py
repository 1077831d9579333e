"""Which texts Fineprint refuses to take for a policy, and with what error."""

import re
from collections.abc import Sequence

from knowledge.document.screening import MOST_SENTENCES, TextKind, screen
from knowledge.document.sentences import Sentence
from knowledge.errors import ReadError, Status, cause
from knowledge.languages.detect import UNKNOWN
from knowledge.languages.pack import page_pattern

# What a short page may say in place of the one that was asked for, though its HTTP status is 200.
ERROR_PAGES = (
    (page_pattern("not_found"), Status.NO_POLICY, cause("page.not_found")),
    (page_pattern("down"), Status.UNREACHABLE, cause("page.down")),
    (re.compile(r"(?i)^(sign|log)[ -]?in\b"), Status.BLOCKED, cause("page.sign_in")),
)
REFUSALS = {
    TextKind.NOT_A_POLICY: (Status.NO_POLICY, cause("page.not_a_policy")),
    TextKind.ALMOST_EMPTY: (Status.UNREADABLE, cause("page.no_text_yet")),
    TextKind.CHALLENGE: (Status.BLOCKED, cause("page.challenge")),
    TextKind.TOO_LONG: (Status.REFUSED, cause("limit.sentences", limit=MOST_SENTENCES)),
    TextKind.OTHER_LANGUAGE: (Status.UNSUPPORTED_LANGUAGE, cause("page.unknown_language")),
}


def require_policy(title: str, sentences: Sequence[Sentence], *, strict: bool = False) -> None:
    """Raise ReadError unless the text is a policy that we read. See `screen` for `strict`."""
    if error := refusal_of(title, sentences, strict=strict):
        raise error


def refusal_of(
    title: str, sentences: Sequence[Sentence], *, strict: bool = False
) -> ReadError | None:
    """Return the error that `require_policy` would raise, or None."""
    screening = screen(title, sentences, strict=strict)
    if screening.kind is TextKind.POLICY:
        return None
    status, reason = REFUSALS[screening.kind]
    if screening.kind is TextKind.OTHER_LANGUAGE and screening.language != UNKNOWN:
        reason = cause("page.in_language", language=screening.language)
    return ReadError(status, reason)


def error_named_by(title: str) -> ReadError | None:
    """Return the error that a short page's title reports, such as "Not found", or None."""
    for pattern, status, reason in ERROR_PAGES:
        if pattern.search(title):
            return ReadError(status, reason)
    return None
