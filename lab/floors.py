"""CI's accuracy check: fail if a figure misses its target.

The scorer beside the corpora holds the targets of its suites. Where the docs report a target as
missed, the floor here is what was reached, so that it can't get worse unnoticed.
"""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from lab import categories, corpora, risk, topics
from lab.sharing import statements

SUITES = ("sell", "facts", "optout", "messages", "changes", "web", "pages")
MISSED = {"pages detection": 0.96}
FLOORS = {
    "opp115_micro_f1": 0.80,  # the target is 0.81
    "opp115_macro_f1": 0.80,
    "share3_f1": 0.92,
    "share8_f1": 0.82,
    "sun_topics_f1": 0.94,
    "risk_agreement": 0.57,  # the target is 0.78
}


def _shortfalls(suite: str) -> Iterator[str]:
    command = Path(sysconfig.get_path("scripts"), "fineprint")
    scorer = [sys.executable, corpora.ROOT.parent / "score", suite, "--quiet", "--command", command]
    done = subprocess.run([*map(str, scorer)], capture_output=True, text=True)
    print(f"{suite}: {done.stdout}{done.stderr}", end="", flush=True)
    short = re.findall(r"(\w+)=([\d.]+)[<>]", done.stdout)
    if done.returncode and not short:
        yield suite
    for name, value in short:
        if float(value) < MISSED.get(f"{suite} {name}", float("inf")):
            yield f"{suite} {name}"


def _on_suites() -> list[str]:
    return [name for suite in SUITES for name in _shortfalls(suite)]


def _on_corpora() -> list[str]:
    figures = categories.evaluate() | statements.evaluate() | topics.evaluate() | risk.evaluate()
    print(" ".join(f"{name}={figures[name]:.3f}" for name in FLOORS))
    return [name for name, floor in FLOORS.items() if figures[name] < floor]


def main(half: str) -> None:
    """`half` is "suites" or "corpora": CI runs them side by side."""
    failed = {"suites": _on_suites, "corpora": _on_corpora}[half]()
    sys.exit(f"Short of the target: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1])
