"""Tang et al.'s 96 GDPR concepts, declared in gdpr.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from knowledge.taxonomy.practice import Strict


class Concept(Strict):
    id: str
    name: str
    cues: tuple[str, ...]
    articles: tuple[str, ...] = ()
    asked: Literal["always", "if it applies"] | None = None
    anywhere: bool = False
    apart: bool = False
    practice: str | None = None

    @property
    def required(self) -> bool:
        """Whether Articles 13 and 14 ask for it, at least where it applies."""
        return self.asked is not None

    @property
    def conditional(self) -> bool:
        """Whether only some companies need it, as with a data protection officer."""
        return self.asked == "if it applies"

    @property
    def parent(self) -> str | None:
        return self.id.rpartition(".")[0] or None

    @property
    def ancestors(self) -> list[str]:
        """Their ids, nearest first."""
        return [self.id.rsplit(".", up)[0] for up in range(1, self.id.count(".") + 1)]


@cache
def concepts() -> dict[str, Concept]:
    """By id, in the tree's order: a parent comes before its children."""
    declared = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {key: Concept(id=key, **fields) for key, fields in declared.items()}
