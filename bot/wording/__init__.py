"""The bot's own words: a folder of TOML catalogues for each language.

The language is that of the `speaking` block around the call, and otherwise English. What only
the operator sees is in the folder `operator`, which every language loads as it is.

Each entry is a whole sentence or a label. Sentences may stand side by side, but none is built from
pieces, cut short or put in another case.
"""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Literal, cast

from babel import Locale, dates, lists, numbers

from knowledge.api.languages import ENGLISH
from knowledge.api.verdicts import SELL, UNREAD, Answer, Practice, Verdict
from knowledge.errors import Cause

FOLDER = Path(__file__).parent
OPERATOR = "operator"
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


def spoken_or_english(tag: str | None) -> str:
    return spoken(tag or "") or ENGLISH


@cache
def catalogue(language: str) -> dict[str, Any]:
    return _merged(entries_in(OPERATOR), entries_in(language))


def entries_in(folder: str) -> dict[str, Any]:
    files = sorted((FOLDER / folder).glob("*.toml"))
    return tomllib.loads("\n".join(path.read_text("utf-8") for path in files))


def _merged(one: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    shared = {key: _merged(one[key], other[key]) for key in one.keys() & other.keys()}
    return one | other | shared


class _LocalNumbers(Formatter):
    """Writes a value marked as in `{limit:,}` with the language's own separators."""

    def format_field(self, value: object, format_spec: str) -> str:
        if format_spec == ",":
            return numbers.format_decimal(str(value), locale=locale())
        return format(value, format_spec)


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
        entry = entry.get(locale().plural_form(cast(int, values["count"])), entry["other"])
    worded = {k: explain(v) if isinstance(v, Cause) else v for k, v in values.items()}
    return _LocalNumbers().format(entry, formats=table("source")["formats"], **worded)


def explain(cause: Cause) -> str:
    """Put the cause of an error into words. A value called `language` is a language's code."""
    values = {k: language_name(str(v)) if k == "language" else v for k, v in cause.values.items()}
    return say(f"causes.{cause.code}", **values)


def language_name(code: str) -> str:
    return str(locale().languages.get(code, code))


def topic_name(topic: str, practice: Practice | None = None) -> str:
    """Return the label of a topic. An operator's practice brings its own name."""
    return practice.subject if practice and practice.subject else say(f"subjects.{topic}")


def says(verdict: Verdict, site: str, **values: object) -> str:
    """Return what a verdict claims, as a sentence whose subject is `site`."""
    if verdict.partial and verdict.answer is Answer.NOT_STATED:
        return say("unread.says.sell" if verdict.topic == SELL else "unread.says.any", site=site)
    practice = verdict.question.practice
    if practice and (own := practice.outcomes[verdict.claim].says):
        return say("own_practice.says", site=site, says=own)
    return say(f"{verdict.topic}.says.{verdict.claim}", site=site, **values)


def because(verdict: Verdict) -> str:
    """Return the reason for a verdict's risk, as a sentence."""
    if verdict.reason == UNREAD:
        return say("unread.because")
    practice = verdict.question.practice
    if practice and (own := practice.outcomes[verdict.reason].reason):
        return say("own_practice.because", reason=own)
    return say(f"{verdict.topic}.because.{verdict.reason}")


def risk_and_reason(risk: str, reason: str) -> str:
    return f"{say(f'risk.level.{risk}')} {reason}"


def rated(sentence: str, risk: str) -> str:
    """Return a sentence between the mark of its risk and the words for that."""
    return f"{risk_mark(risk)} {sentence} {say(f'risk.level.{risk}')}"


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


def format_age(age: timedelta) -> str:
    """Return how long ago something was, in the largest unit of which there are two."""
    return dates.format_timedelta(-age, "day", threshold=2, add_direction=True, locale=locale())


def format_wait(wait: timedelta) -> str:
    return dates.format_timedelta(wait, threshold=1, locale=locale())
