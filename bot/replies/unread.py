"""The line that says which part of a policy an answer doesn't rest on."""

from collections.abc import Sequence

from bot.messages import Line
from bot.replies.sources import file_name
from bot.wording import say
from knowledge.api.documents import PartKind, UnreadPart
from knowledge.api.verdicts import Policy


def unread_lines(policy: Policy) -> list[Line]:
    """Return a line that names the first unread part and counts the rest, or none."""
    return unread_part_lines(policy.unread)


def unread_part_lines(unread: Sequence[UnreadPart]) -> list[Line]:
    """Return `unread_lines` for the parts of a text that is no analysed policy."""
    if not unread:
        return []
    first, *others = unread
    sentences = [say(f"unread.part.{first.what}")]
    if others:
        sentences.append(say("unread.others", count=len(others)))
    return [Line(" ".join(sentences), url="" if file_name(first.url) else first.url)]


def unread_briefly(policy: Policy) -> str:
    """Return the caveat for a policy among others, or "". A new text is always named as such."""
    if not policy.unread:
        return ""
    what = policy.unread[0].what
    is_new = what in (PartKind.NEW_SALE, PartKind.NEW_TEXT)
    return say(f"unread.part.{what}" if is_new else "unread.brief")


def unread_fields(policy: Policy) -> tuple[dict[str, str], ...]:
    """Return every unread part, for programs."""
    return tuple({"what": part.what, "url": part.url} for part in policy.unread)
