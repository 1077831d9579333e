"""A language's folder of data. docs/contributing.md says how to add one."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from knowledge.languages.detect import ENGLISH

FOLDER = Path(__file__).parent
_FOLDERS = {path.parent.name for path in FOLDER.glob("*/words.toml")}
POLICY_LANGUAGES = (ENGLISH, *sorted(_FOLDERS - {ENGLISH}))


@cache
def table(language: str, file: str) -> dict[str, Any]:
    """Return what one of a language's files holds, such as "words". Nobody may change it."""
    return tomllib.loads((FOLDER / language / f"{file}.toml").read_text("utf-8"))


@cache
def text_pattern(language: str, name: str) -> re.Pattern[str]:
    """Return a pattern of text.toml, for a text that is known to be in this language."""
    return re.compile(_source(table(language, "text")[name]))


@cache
def page_pattern(name: str) -> re.Pattern[str]:
    """Return a pattern of page.toml that matches in every language.

    A link's text or a title is too short to tell its language by.
    """
    sources = (table(language, "page").get(name) for language in POLICY_LANGUAGES)
    return re.compile("|".join(_source(source) for source in sources if source))


def _source(alternatives: str | list[str]) -> str:
    joined = alternatives if isinstance(alternatives, str) else "|".join(alternatives)
    return f"(?i:{joined})"
