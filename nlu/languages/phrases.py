"""Matches the patterns of a language's phrases.toml.

They are written without accents, and are matched against the text without its own.
"""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path

from knowledge.languages.detect import ENGLISH

FOLDER = Path(__file__).parent
_FOLDERS = {path.parent.name for path in FOLDER.glob("*/phrases.toml")}
MESSAGE_LANGUAGES = (ENGLISH, *sorted(_FOLDERS - {ENGLISH}))
_APOSTROPHES = str.maketrans("’‘´`", "''''")


def unaccented(text: str) -> str:
    """Return the text without accents, one character for one, so that positions hold."""
    if text.isascii():
        return text
    return "".join(unicodedata.normalize("NFD", x)[0] for x in text.translate(_APOSTROPHES))


@cache
def _declared(language: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((FOLDER / language / "phrases.toml").read_text("utf-8"))


def words_for(name: str, language: str) -> str:
    """Return an entry of the table [words], which is plain text and no pattern."""
    return _declared(language)["words"][name]


@cache
def patterns(group: str, language: str = ENGLISH) -> dict[str, re.Pattern[str]]:
    declared = _declared(language)[group]
    return {name: re.compile(text, re.IGNORECASE | re.DOTALL) for name, text in declared.items()}


def has_phrase(group: str, name: str, text: str, language: str = ENGLISH) -> bool:
    return bool(patterns(group, language)[name].search(unaccented(text)))


def whole_phrase(group: str, text: str, language: str = ENGLISH) -> str | None:
    """Return the name of the first pattern in `group` that matches all of `text`."""
    text = unaccented(text).strip(" .!?()¿¡")
    return next((name for name, x in patterns(group, language).items() if x.fullmatch(text)), None)


def phrases_in(group: str, text: str, language: str = ENGLISH) -> list[str]:
    """Return the names of the patterns in `group` that occur in `text`."""
    text = unaccented(text)
    return [name for name, pattern in patterns(group, language).items() if pattern.search(text)]
