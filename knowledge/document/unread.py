"""The parts of a policy that a reader met and couldn't read."""

from dataclasses import dataclass
from enum import StrEnum


class PartKind(StrEnum):
    """What was left unread. Each has a sentence in bot/wording/en/unread.toml."""

    LINKED_NOTICE = "linked_notice"  # a chapter, or a supplement such as the one for US states
    FRAME = "frame"
    SCRIPT = "script"  # text that only a script would load
    SCANNED_PAGE = "scanned_page"
    GARBLED_PAGE = "garbled_page"
    PICTURE = "picture"  # an image in the place of text, or an icon of unknown meaning
    CONSENT_WALL = "consent_wall"
    OTHER_LANGUAGE = "other_language"  # a large part that is no translation of the rest
    NESTED = "nested"  # deeper than the parser goes
    NEW_TEXT = "new_text"  # a worse text, which the site has shown only once
    NEW_SALE = "new_sale"  # such a text that admits a sale


@dataclass(frozen=True)
class UnreadPart:
    """One such part.

    A reader gives `url` as the document wrote it, such as "/embed/7" or "#page=3", or "" for the
    document itself. In an analysis and in a policy, it is a whole address.
    """

    what: PartKind
    url: str = ""
