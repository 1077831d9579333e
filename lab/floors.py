"""CI's accuracy check: fail if a figure falls under its floor.

The scorer beside the corpora holds its own targets. Where docs/figures.md reports a target as
missed, the floor here is what was reached, so that it can't get worse unnoticed.
"""

import subprocess
import sys
import sysconfig
from pathlib import Path

from lab import categories, corpora
from lab.sharing import statements

SUITES = ("messages", "web", "pages", "optout", "facts", "sell")
FLOORS = {
    "opp115_micro_f1": 0.80,  # the target is 0.81
    "opp115_macro_f1": 0.80,
    "share3_f1": 0.92,
    "share8_f1": 0.82,
}


def main() -> None:
    command = Path(sysconfig.get_path("scripts"), "fineprint")
    failed = []
    for suite in SUITES:
        print(f"{suite}:", end=" ", flush=True)
        scorer = [sys.executable, corpora.ROOT.parent / "score", suite, "--command", command]
        if subprocess.run([*map(str, scorer), "--quiet"]).returncode:
            failed.append(suite)
    figures = categories.evaluate() | statements.evaluate()
    print(" ".join(f"{name}={figures[name]:.3f}" for name in FLOORS))
    failed += [name for name, floor in FLOORS.items() if figures[name] < floor]
    sys.exit(f"Under the floor: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
