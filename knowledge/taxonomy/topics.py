"""Sun's topics and sub-topics, declared in topics.toml."""

import tomllib
from functools import cache
from pathlib import Path

from pydantic import Field

from knowledge.taxonomy.practice import Strict


class Topic(Strict):
    """`sub_topics` maps each one's name to its title."""

    title: str
    weight: float
    cues: tuple[str, ...]
    anywhere: bool = False
    practices: tuple[str, ...] = ()
    sub_topics: dict[str, str] = Field(default_factory=dict)


@cache
def topics() -> dict[str, Topic]:
    """By name, in the order of a report."""
    declared = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: Topic(**fields) for name, fields in declared.items()}
