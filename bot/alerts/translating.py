"""Words an alert in every language, for the outbox to give each chat its own."""

from collections.abc import Callable, Sequence
from typing import Any

from bot.alerts.compose import pack
from bot.messages import Part
from bot.wording import LANGUAGES, speaking

Packed = list[dict[str, Any]]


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
