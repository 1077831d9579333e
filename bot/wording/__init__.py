"""The bot's own words, which live in this folder's TOML files."""

import tomllib
from collections.abc import Sequence
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from knowledge.api.verdicts import Practice, Verdict
from knowledge.errors import Cause


@cache
def _wording() -> dict[str, Any]:
    files = sorted(Path(__file__).parent.glob("en/*.toml"))
    return tomllib.loads("\n".join(path.read_text("utf-8") for path in files))


def table(key: str) -> dict[str, Any]:
    """Return the table under a dotted key."""
    found = _wording()
    for name in key.split("."):
        found = found[name]
    return found


def say(key: str, **values: object) -> str:
    """Fill in the text under a dotted key. A value that is a Cause is put into words."""
    group, _, name = key.rpartition(".")
    worded = {k: explain(v) if isinstance(v, Cause) else v for k, v in values.items()}
    return str(table(group)[name]).format(formats=table("source")["formats"], **worded)


def explain(cause: Cause) -> str:
    """Put the cause of an error into words."""
    return say(f"causes.{cause.code}", **cause.values)


def topic_name(topic: str, practice: Practice | None = None) -> str:
    """Return what a topic is called in a sentence. An operator's practice brings its own name."""
    return practice.subject if practice and practice.subject else say(f"subjects.{topic}")


def says(verdict: Verdict, **values: object) -> str:
    """Return what a verdict claims, in words that follow the site's name."""
    practice = verdict.question.practice
    own = practice.outcomes[verdict.claim].says if practice else ""
    return own or say(f"{verdict.topic}.says.{verdict.claim}", **values)


def because(verdict: Verdict) -> str:
    """Return the reason for a verdict's risk, in words that follow "because"."""
    practice = verdict.question.practice
    own = practice.outcomes[verdict.reason].reason if practice else ""
    return own or say(f"{verdict.topic}.because.{verdict.reason}")


def risk_mark(risk: str | None) -> str:
    return say(f"risk.marks.{risk or 'none'}")


def join_words(words: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def format_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
