"""Sun's topics and sub-topics, declared in topics.toml."""

import tomllib
from functools import cache
from pathlib import Path

from knowledge.decoding import decode
from knowledge.errors import Cause, SetupError, cause
from knowledge.taxonomy.practice import Strict

LARGEST_WEIGHT = 1000


class Topic(Strict):
    """A topic's title, and those of its `sub_topics`, are in bot/wording."""

    weight: float
    cues: tuple[str, ...]
    anywhere: bool = False
    practices: tuple[str, ...] = ()
    sub_topics: tuple[str, ...] = ()


@cache
def topics() -> dict[str, Topic]:
    """By name, in the order of a report."""
    declared = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: Topic(**fields) for name, fields in declared.items()}


def grade_weights(path: Path) -> dict[str, float]:
    """Return each topic's weight in the grade, with the operator's from `path` if it exists."""

    def invalid(problem: Cause | str) -> SetupError:
        return SetupError(cause("grade.invalid", path=str(path), problem=problem))

    try:
        content = path.read_bytes() if path.exists() else b""
        declared = tomllib.loads(decode(content)) if content else {}
    except (OSError, ValueError) as error:
        raise invalid(str(error)) from error
    names = {name.casefold(): name for name in topics()}
    own: dict[str, float] = {}
    for key, weight in declared.items():
        name = names.get(key.casefold())
        if not name:
            raise invalid(cause("grade.unknown", name=key, topics=", ".join(topics())))
        if name in own:
            raise invalid(cause("grade.twice", name=name))
        if type(weight) not in (int, float) or not 0 <= weight <= LARGEST_WEIGHT:
            raise invalid(cause("grade.range", name=key, most=LARGEST_WEIGHT))
        own[name] = float(weight)
    weights = {name: topic.weight for name, topic in topics().items()} | own
    if not any(weights.values()):
        raise invalid(cause("grade.all_zero"))
    return weights
