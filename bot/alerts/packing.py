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
    return [{name: value for name, value in x.items() if name != "place"} for x in packed]


def unpack(packed: Sequence[dict[str, Any]]) -> list[Part]:
    return [(Quote if x.pop("quote") else Line)(**x) for x in map(dict, packed)]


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
