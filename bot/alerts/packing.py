"""The form in which an alert waits in the outbox: as plain data, and in every language."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from bot.messages import Line, Part, Quote
from bot.wording import LANGUAGES, speaking

Packed = list[dict[str, Any]]


def pack(parts: Sequence[Part]) -> Packed:
    """Return the parts as the outbox stores them, which every later release must unpack."""
    packed = [{"quote": isinstance(part, Quote), **asdict(part)} for part in parts]
    for fields in packed:
        fields.pop("place", None)
    return packed


def unpack(packed: Sequence[dict[str, Any]]) -> list[Part]:
    parts: list[Part] = []
    for fields in map(dict, packed):
        is_quote = fields.pop("quote")
        parts.append(Quote(**fields) if is_quote else Line(**fields))
    return parts


def in_each_language(
    compose: Callable[[], tuple[Sequence[Part], Sequence[Part]]],
) -> dict[str, tuple[Packed, Packed]]:
    """Return what `compose` returns in each language: an alert, and its form for a digest."""
    alerts = {}
    for language in LANGUAGES:
        with speaking(language):
            whole, brief = compose()
        alerts[language] = pack(whole), pack(brief)
    return alerts
