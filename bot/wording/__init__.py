"""The bot's own words, which live in this folder's TOML files."""

import tomllib
from collections.abc import Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any


@cache
def _wording() -> dict[str, Any]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return tomllib.loads("\n".join(path.read_text("utf-8") for path in files))


def table(key: str) -> dict[str, Any]:
    """The table under a dotted key."""
    found = _wording()
    for name in key.split("."):
        found = found[name]
    return found


def say(key: str, **values: object) -> str:
    group, _, name = key.rpartition(".")
    return str(table(group)[name]).format(**values)


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def spelt(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
