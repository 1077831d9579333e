"""Matches the patterns of phrases.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path


@cache
def patterns(group: str) -> dict[str, re.Pattern[str]]:
    declared = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[group]
    return {name: re.compile(text, re.IGNORECASE | re.DOTALL) for name, text in declared.items()}


def whole_phrase(group: str, text: str) -> str | None:
    """Return the name of the first pattern in `group` that matches all of `text`."""
    text = text.strip(" .!?()")
    return next((name for name, x in patterns(group).items() if x.fullmatch(text)), None)


def phrases_in(group: str, text: str) -> list[str]:
    """Return the names of the patterns in `group` that occur in `text`."""
    return [name for name, pattern in patterns(group).items() if pattern.search(text)]
