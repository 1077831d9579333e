"""A practice, such as collecting location, declared once as a TOML file. See docs/practices.md."""

import re
import tomllib
from collections.abc import Callable
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from knowledge.decoding import decode
from knowledge.errors import SetupError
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
    """`says` follows the site's name, and `reason` follows "Risk: low, because"."""

    says: str
    risk: Risk
    reason: str


class Silence(Outcome):
    risk: Literal[Risk.MEDIUM, Risk.HIGH]  # silence never earns low risk


class Variant(Outcome):
    """Replaces an answer's outcome if a sure sentence for that answer matches `when`.

    With `unless`, no such sentence may match that.
    """

    answer: Answer = Answer.YES
    when: re.Pattern[str]
    unless: re.Pattern[str] | None = None


class Specific(Strict):
    """A line of details: each of `terms` whose pattern is found, or what `quote` matches."""

    label: str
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
    subject: str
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
    def cue(self) -> re.Pattern[str]:
        """Finds a word that starts with a cue, in lower-case text. A last space ends the word."""
        starts = (
            re.escape(x.lower().strip()) + (r"\b" if x[-1:] == " " else "") for x in self.cues
        )
        return re.compile(rf"\b(?:{'|'.join(starts)})")


def load_practices(folder: Path, as_text: Callable[[bytes], str] = decode) -> dict[str, Practice]:
    return {path.stem: _load(path, as_text) for path in sorted(folder.glob("*.toml"))}


@cache
def shipped_practices() -> dict[str, Practice]:
    return load_practices(SHIPPED, bytes.decode)  # ours are UTF-8, and `decode` is slow to start


def _load(path: Path, as_text: Callable[[bytes], str]) -> Practice:
    try:
        declared = tomllib.loads(as_text(path.read_bytes()))
        return Practice.model_validate({"intent": path.stem, **declared, "name": path.stem})
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
    except (OSError, tomllib.TOMLDecodeError) as error:
        cause = str(error)
    raise SetupError(f"The practice in {path} is not valid ({cause}). Correct or remove the file.")
