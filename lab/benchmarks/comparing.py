"""Comparing two stored versions of at least 10,000 words, on real updates."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bot.settings import Settings
from bot.startup import open_library
from knowledge.changes.comparing import compare
from knowledge.changes.words import words_of
from lab.corpora import ROOT, content, rows

WORDS = 10_000


def measure() -> dict[str, float]:
    pairs = [
        [content(ROOT / "modern" / row[side]) for side in ("old", "new")]
        for row in rows("modern/changes.jsonl")
    ]
    pairs = [pair for pair in pairs if min(len(text.split()) for text in pair) >= WORDS]
    reading, comparing = [], []
    with TemporaryDirectory() as home:
        library, path = open_library(Settings(home=Path(home))), Path(home, "policy.md")
        for number, pair in enumerate(pairs):
            sites = f"old{number}.example", f"new{number}.example"
            for site, text in zip(sites, pair, strict=True):
                path.write_bytes(text)
                started = time.perf_counter()
                library.add(path, site)
                reading.append(time.perf_counter() - started)
            words_of.cache_clear()
            started = time.perf_counter()
            compare(*(library.load_site(site, offline=True).main for site in sites))
            comparing.append(time.perf_counter() - started)
    return {
        "compare_pairs": len(pairs),
        "compare_words": median(len(pair[1].split()) for pair in pairs),
        "compare_median_seconds": median(comparing),
        "compare_slowest_seconds": max(comparing),
        "compare_over_read": median(comparing) / median(reading),
    }
