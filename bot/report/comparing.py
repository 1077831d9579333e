"""Several sites' reports, practice by practice."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.report.contents import PracticeLine, Report
from knowledge.taxonomy.practice import Answer
from knowledge.taxonomy.risk import SEVERITY

CLEAR_LEAD = 2  # levels; one could be a misreading
SELLING_WORTH = 2  # times any other practice


@dataclass(frozen=True)
class Row:
    """`lines` has an entry for each site, in order: None for one that couldn't be read."""

    name: str
    title: str
    lines: tuple[PracticeLine | None, ...]

    @property
    def differs(self) -> bool:
        return len({line.risk for line in self.lines if line}) > 1


@dataclass(frozen=True)
class Comparison:
    """`best` is None unless at least two sites were read, and one is clearly ahead of all."""

    sites: tuple[tuple[str, Report | None], ...]
    rows: tuple[Row, ...]
    best: str | None


def compare(reports: Sequence[tuple[str, Report | None]]) -> Comparison:
    """Each pair is a site and its report, all from one Reporter, or None if it couldn't be read."""
    read = [(site, report) for site, report in reports if report]
    rows = tuple(
        Row(line.name, line.title, tuple(x.practices[at] if x else None for _, x in reports))
        for at, line in enumerate(read[0][1].practices if read else ())
    )
    ahead = (
        site
        for at, (site, report) in enumerate(read)
        if all(_beats(report, other) for _, other in read[:at] + read[at + 1 :])
    )
    return Comparison(tuple(reports), rows, next(ahead, None) if len(read) > 1 else None)


def _beats(one: Report, other: Report) -> bool:
    no_worse = SEVERITY[one.risk] <= SEVERITY[other.risk]
    no_worse &= SEVERITY[one.selling.risk] <= SEVERITY[other.selling.risk]
    return no_worse and _lead(one, other) - _lead(other, one) >= CLEAR_LEAD


def _lead(one: Report, other: Report) -> int:
    """The levels by which `one` is less risky, over what it states: silence wins nothing."""
    return sum(
        max(SEVERITY[theirs.risk] - SEVERITY[ours.risk], 0)
        * (SELLING_WORTH if ours is one.selling else 1)
        for ours, theirs in zip(one.practices, other.practices, strict=True)
        if ours.answer is not Answer.NOT_STATED
    )
