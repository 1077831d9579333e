"""A practice, such as collecting location, declared once as a TOML file.

The sentences of a shipped practice are in bot/wording. An operator's own practice has no wording
file, so it brings its `subject`, and each outcome's `says` and `reason`, along with it.
"""

import re
import tomllib
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from knowledge.decoding import decode
from knowledge.errors import SetupError, cause
from knowledge.languages.detect import ENGLISH
from knowledge.languages.pack import table, text_pattern
from knowledge.taxonomy.categories import Category
from knowledge.taxonomy.risk import Risk

SHIPPED = Path(__file__).parent / "practices"


class Answer(StrEnum):
    YES = "yes"
    NO = "no"
    NOT_STATED = "not_stated"


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Outcome(Strict):
    """The risk of one answer."""

    risk: Risk
    says: str = ""
    reason: str = ""


class Silence(Outcome):
    risk: Literal[Risk.MEDIUM, Risk.HIGH]  # silence never earns low risk


class Variant(Outcome):
    """Replaces an answer's outcome if a sentence that supports that answer matches `when`.

    With `unless`, no such sentence may match that. With `nearby`, the sentences that follow one in
    its section may match `when` too, as a way out or a detail often comes after the statement.
    """

    code: str = ""
    answer: Answer = Answer.YES
    when: re.Pattern[str]
    unless: re.Pattern[str] | None = None
    nearby: bool = False


class Specific(Strict):
    """A line of details: each of `terms` whose pattern is found, or what `quote` matches."""

    label: str
    behind_more: bool = False  # and not on the answer's first screen
    terms: dict[str, re.Pattern[str]] = {}
    quote: re.Pattern[str] | None = None
    unless: re.Pattern[str] | None = None  # a sentence that matches gives no details


class Examples(Strict):
    yes: list[str] = Field(min_length=1)
    no: list[str] = []
    other: list[str] = []


class Practice(Strict):
    name: str
    intent: str
    subject: str = ""
    categories: list[Category] = Field(min_length=1)
    questions: list[str] = Field(min_length=1)
    asked_with: re.Pattern[str] | None = None
    cues: list[str] = Field(min_length=1)
    on_conflict: Literal["yes", "stronger"] = "yes"
    yes: Outcome
    no: Outcome
    not_stated: Silence
    variants: list[Variant] = []
    specifics: list[Specific] = []
    examples: Examples

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """Return every outcome under its code: an answer's name, or a variant's."""
        plain = {"yes": self.yes, "no": self.no, "not_stated": self.not_stated}
        return plain | {x.code or str(number): x for number, x in enumerate(self.variants)}

    @cached_property
    def cue(self) -> re.Pattern[str]:
        """Finds a word that starts with a cue, in lower-case text. A last space ends the word."""
        starts = (
            re.escape(x.lower().strip()) + (r"\b" if x[-1:] == " " else "") for x in self.cues
        )
        return re.compile(rf"\b(?:{'|'.join(starts)})")


@cache
def shipped_practices() -> dict[str, Practice]:
    """Return the practices that come with Fineprint, by name."""
    return {x.stem: _parse(x.stem, x.read_text("utf-8")) for x in sorted(SHIPPED.glob("*.toml"))}


@cache
def shipped_in(language: str, name: str) -> Practice:
    """Return a shipped practice with the variants and details that a language declares for it."""
    practice = shipped_practices()[name]
    if language == ENGLISH:
        return practice
    declared = table(language, "practices")[name]
    variants = []
    for variant in practice.variants:
        own = declared.get("variants", {}).get(variant.code, {})
        # It stays even if it can never match, since a verdict's claim is looked up by its code.
        when, unless = _compiled(own.get("when", "(?!)")), own.get("unless")
        variants.append(
            variant.model_copy(update={"when": when, "unless": unless and _compiled(unless)})
        )
    specifics, terms = [], declared.get("terms", {})
    for specific in practice.specifics:
        patterns = {term: _compiled(terms[term]) for term in specific.terms if term in terms}
        unless = specific.unless and text_pattern(language, "regulator")
        specifics.append(specific.model_copy(update={"terms": patterns, "unless": unless}))
    return Practice.model_validate(
        {**_fields_of(practice), "variants": variants, "specifics": specifics}
    )


def _fields_of(practice: Practice) -> dict[str, object]:
    return {name: getattr(practice, name) for name in Practice.model_fields}


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def all_practices(folder: Path) -> dict[str, Practice]:
    """Return the shipped practices, then the operator's from `folder`. Raises SetupError.

    An operator's practice replaces a shipped one of its name, so a new release can't lock them out.
    """
    return shipped_practices() | {x.stem: _load_own(x) for x in sorted(folder.glob("*.toml"))}


def _parse(name: str, text: str) -> Practice:
    return Practice.model_validate({"intent": name, **tomllib.loads(text), "name": name})


def _load_own(path: Path) -> Practice:
    try:
        practice = _parse(path.stem, decode(path.read_bytes()))
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        raise SetupError(cause("practice.invalid", path=str(path), problem=problem)) from None
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise SetupError(cause("practice.invalid", path=str(path), problem=str(error))) from None
    if not (practice.subject and all(x.says and x.reason for x in practice.outcomes.values())):
        raise SetupError(cause("practice.unworded", path=str(path)))
    return practice
