"""Several sites' reports, practice by practice."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.report.contents import PracticeLine, Report
from knowledge.analysis.risk import SEVERITY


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
    """`best` is None unless at least two sites were read, and one of them is ahead."""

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
    ranked = sorted((_standing(report), site) for site, report in read)
    ahead = len(ranked) > 1 and ranked[0][0] < ranked[1][0]
    return Comparison(tuple(reports), rows, ranked[0][1] if ahead else None)


def _standing(report: Report) -> tuple[int, int]:
    return SEVERITY[report.risk], sum(SEVERITY[line.risk] for line in report.practices)
