"""What a check costs, against the first reading of the same policy, on real updates."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.alerts.schedule import check_site
from bot.settings import Settings
from bot.startup import open_library
from knowledge.clock import now
from lab.corpora import ROOT, content, rows
from lab.loopback import as_page, website

UPDATES = 8
WATCHERS = 1000
STEPS = {"first": "old", "unchanged": "old", "changed": "new"}


def measure() -> dict[str, float]:
    totals, page = dict.fromkeys(STEPS, 0.0), [""]
    with TemporaryDirectory() as home:
        library = open_library(Settings(home=Path(home), allow_hosts="127.0.0.1", browser=False))
        for update in [row for row in rows("modern/changes.jsonl") if row["material"]][:UPDATES]:
            with website(lambda: page[0]) as site:
                with library.store.transaction():
                    for chat in range(WATCHERS):
                        library.store.watches.add(f"telegram:{chat}", [(site, now())], UPDATES)
                for step, version in STEPS.items():
                    page[0] = as_page(content(ROOT / "modern" / update[version]).decode())
                    started = time.process_time()
                    if failure := check_site(library, site):
                        raise failure
                    totals[step] += time.process_time() - started
    return {
        "first_reading_seconds": totals["first"] / UPDATES,
        "unchanged_time_ratio": totals["unchanged"] / totals["first"],
        "changed_time_ratio": totals["changed"] / totals["first"],
    }
