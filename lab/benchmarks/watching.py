"""What a check costs, against the first reading of the same policy, on real updates."""

import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from bot.alerts.schedule import check_site
from bot.settings import Settings
from bot.startup import open_library
from bot.storage import Store
from knowledge.clock import now
from knowledge.library import Library
from knowledge.models.encoder import Encoder
from lab.corpora import ROOT, content, rows
from lab.loopback import as_page, website

UPDATES = 8
WATCHERS = 1000
STEPS = {"first": "old", "unchanged": "old", "changed": "new"}


def measure() -> dict[str, float]:
    with TemporaryDirectory() as home:
        return measure_in(
            open_library(Settings(home=Path(home), allow_hosts="127.0.0.1", browser=False))
        )


def measure_in(library: Library[Store]) -> dict[str, float]:
    seconds, encoded = dict.fromkeys(STEPS, 0.0), Counter[str]()
    encode, page = Encoder.encode, [""]
    for update in [x for x in rows("modern/changes.jsonl") if x["material"]][:UPDATES]:
        with website(lambda: page[0]) as site:
            with library.store.transaction():
                for chat in range(WATCHERS):
                    library.store.watches.add(f"telegram:{chat}", [(site, now())], UPDATES)
            for step, version in STEPS.items():
                page[0] = as_page(content(ROOT / "modern" / update[version]).decode())
                with patch.object(Encoder, "encode", autospec=True, side_effect=encode) as spy:
                    started = time.process_time()
                    if failure := check_site(library, site):
                        raise failure
                    seconds[step] += time.process_time() - started
                encoded[step] += sum(len(call.args[1]) for call in spy.call_args_list)
    return {
        "first_reading_seconds": seconds["first"] / UPDATES,
        "unchanged_time_ratio": seconds["unchanged"] / seconds["first"],
        "changed_time_ratio": seconds["changed"] / seconds["first"],
        "first_sentences_encoded": encoded["first"],
        "unchanged_sentences_encoded": encoded["unchanged"],
        "alerts_for_each_watcher": library.store.outbox.waiting() / WATCHERS,
    }
