"""CI's accuracy check: `python -m lab.floors suites|corpora [NAME...]`.

It fails if a figure is worse than floors.toml allows, if a suite crashes, or if a floor has fallen
since an earlier commit. CI runs the two groups side by side.
"""

import re
import shlex
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lab import corpora

FLOORS = Path(__file__).with_suffix(".toml")
TOLERANCE = 0.01  # for differences between processors; too small to excuse one more counted error

Figures = dict[str, float]
Table = dict[str, Any]  # one suite's part of floors.toml


@dataclass(frozen=True)
class Limit:
    """A floor, or a ceiling on errors."""

    figure: str
    bound: float
    is_ceiling: bool

    def margin(self, value: float) -> float:
        """Return how much better than the bound the value is. It is negative if worse."""
        return round(self.bound - value if self.is_ceiling else value - self.bound, 6)

    def __str__(self) -> str:
        return f"{'ceiling' if self.is_ceiling else 'floor'} of {self.bound:g}"


def limits_in(table: Table) -> list[Limit]:
    return [
        Limit(figure, bound, is_ceiling=kind == "at_most")
        for kind in ("at_least", "at_most")
        for figure, bound in table.get(kind, {}).items()
    ]


def judge(name: str, table: Table, figures: Figures) -> tuple[list[str], list[str]]:
    """Return a line for each failure of one suite, and one for each limit that it clearly beats."""
    if not figures:
        return [f"{name} crashed"], []
    failures, beaten = [], []
    for limit in limits_in(table):
        value = figures.get(limit.figure)
        if value is None:
            failures.append(f"{name} {limit.figure} was not measured")
        elif not limit.margin(value) >= -TOLERANCE:  # written so that NaN fails too
            failures.append(f"{name} {limit.figure} is {value:.3f}, against a {limit}")
        elif limit.margin(value) > TOLERANCE:
            beaten.append(f"{name} {limit.figure} is {value:.3f}, against a {limit}")
    return failures, beaten


def fallen_floors(path: Path, group: str) -> Iterator[str]:
    """Yield a line for each limit that an earlier commit had stricter, for the same cases."""
    tables = tomllib.loads(path.read_text("utf-8"))[group]
    for commit in _git(path.parent, "log", "--format=%h", "--", path.name).split():
        earlier = tomllib.loads(_git(path.parent, "show", f"{commit}:./{path.name}"))
        for name, old_table in earlier.get(group, {}).items():
            table = tables.get(name, {})
            if table.get("cases") not in (None, old_table.get("cases")):
                continue
            bounds = {(x.figure, x.is_ceiling): x.bound for x in limits_in(table)}
            for old in limits_in(old_table):
                bound = bounds.get((old.figure, old.is_ceiling))
                if bound is None or old.margin(bound) < 0:
                    yield f"{name} {old.figure} had a {old} in {commit}, which must stay"


def _git(folder: Path, *arguments: str) -> str:
    """Return git's output, which is empty outside a repository."""
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True).stdout


def run_suite(name: str, vector_cache: Path) -> Figures:
    """Return the figures of one of the scorer's suites, or none if it crashed."""
    command = shlex.join([sys.executable, "-m", "lab.cached_cli", str(vector_cache)])
    scorer = corpora.ROOT.resolve().parent / "score"
    done = subprocess.run(
        [sys.executable, scorer, name, "--quiet", "--command", command],
        cwd=Path(__file__).parents[1],
        stdout=subprocess.PIPE,
        text=True,
    )
    # The exit status can't tell a crash from a missed target, but a crash prints no figures.
    return {figure: float(value) for figure, value in re.findall(r"(\w+)=([\d.]+)", done.stdout)}


def main(group: str = "", *names: str) -> None:
    floors = tomllib.loads(FLOORS.read_text("utf-8"))
    if group not in floors or not set(names) <= floors[group].keys():
        sys.exit(f"Usage: python -m lab.floors suites|corpora [NAME...], as in {FLOORS.name}.")
    failures, beaten = list(fallen_floors(FLOORS, group)), []
    with TemporaryDirectory() as scratch:
        for name in names or floors[group]:
            if group == "suites":
                figures = run_suite(name, Path(scratch, "vectors.db"))
            else:
                figures = import_module(f"lab.{name}").evaluate()
            print(f"{name}:", *(f"{k}={round(v, 3):g}" for k, v in figures.items()), flush=True)
            failed, better = judge(name, floors[group][name], figures)
            failures += failed
            beaten += better
    if beaten:
        print(f"These could be tightened in {FLOORS.name}:", *beaten, sep="\n  ")
    if failures:
        sys.exit("\n  ".join(["The accuracy check failed:", *failures]))


if __name__ == "__main__":
    main(*sys.argv[1:])
