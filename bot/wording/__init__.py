"""The bot's own words: a folder of TOML catalogues for each language.

The language is that of the `speaking` block around the call, and otherwise English.
"""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any, Literal

from babel import Locale, dates, lists

from knowledge.api.verdicts import SELL, UNREAD, Answer, Practice, Verdict
from knowledge.errors import Cause

FOLDER = Path(__file__).parent
ENGLISH = "en"
LANGUAGES = tuple(sorted(path.parent.name for path in FOLDER.glob("*/language.toml")))

_language = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Word everything in the block in one of LANGUAGES. A new thread starts in English again."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def current_language() -> str:
    return _language.get()


def spoken(tag: str) -> str | None:
    """Return which of LANGUAGES a platform's tag, such as "es-419", stands for."""
    language = tag.replace("_", "-").partition("-")[0].strip().lower()
    return language if language in LANGUAGES else None


@cache
def catalogue(language: str) -> dict[str, Any]:
    files = sorted((FOLDER / language).glob("*.toml"))
    return tomllib.loads("\n".join(path.read_text("utf-8") for path in files))


def table(key: str) -> dict[str, Any]:
    """Return the table under a dotted key."""
    found = catalogue(current_language())
    for name in key.split("."):
        found = found[name]
    return found


def say(key: str, **values: object) -> str:
    """Fill in the text under a dotted key. A value that is a Cause is put into words.

    An entry that is a table has a form for each plural category, of which `count` picks one.
    """
    group, _, name = key.rpartition(".")
    entry = table(group)[name]
    if isinstance(entry, dict):
        entry = entry.get(locale().plural_form(values["count"]), entry["other"])
    worded = {k: explain(v) if isinstance(v, Cause) else v for k, v in values.items()}
    return str(entry).format(formats=table("source")["formats"], **worded)


def explain(cause: Cause) -> str:
    """Put the cause of an error into words. A value called `language` is a language's code."""
    values = {k: language_name(str(v)) if k == "language" else v for k, v in cause.values.items()}
    return say(f"causes.{cause.code}", **values)


def language_name(code: str) -> str:
    return str(locale().languages.get(code, code))


def topic_name(topic: str, practice: Practice | None = None) -> str:
    """Return what a topic is called in a sentence. An operator's practice brings its own name."""
    return practice.subject if practice and practice.subject else say(f"subjects.{topic}")


def says(verdict: Verdict, **values: object) -> str:
    """Return what a verdict claims, in words that follow the site's name."""
    if verdict.partial and verdict.answer is Answer.NOT_STATED:
        return say("unread.says.sell" if verdict.topic == SELL else "unread.says.any")
    practice = verdict.question.practice
    own = practice.outcomes[verdict.claim].says if practice else ""
    return own or say(f"{verdict.topic}.says.{verdict.claim}", **values)


def because(verdict: Verdict) -> str:
    """Return the reason for a verdict's risk, in words that follow "because"."""
    if verdict.reason == UNREAD:
        return say("unread.because")
    practice = verdict.question.practice
    own = practice.outcomes[verdict.reason].reason if practice else ""
    return own or say(f"{verdict.topic}.because.{verdict.reason}")


def risk_mark(risk: str | None) -> str:
    return say(f"risk.marks.{risk or 'none'}")


def locale() -> Locale:
    """Return Babel's locale for the current language, which also names countries and languages."""
    return _locale(table("language")["locale"])


_locale = cache(Locale.parse)


def join_words(words: Sequence[str], joint: Literal["standard", "or"] = "standard") -> str:
    return lists.format_list(words, joint, locale())


def format_date(day: date) -> str:
    return dates.format_date(day, "long", locale())
