"""Reading, asking, comparing, start-up and memory, beside stock sentence-transformers.

Each side has a process of its own, so that neither's threads or memory count against the other.
They alternate, and each ratio is the median of the rounds. The tenfold policy is ten real ones.
"""

import compileall
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from bot.assistant import Assistant
from bot.messages import Message
from bot.settings import Settings
from bot.startup import open_assistant, open_library
from bot.storage import Store
from knowledge.changes.comparing import compare
from knowledge.changes.words import words_of
from knowledge.library import Library
from lab import COMMAND
from lab.timing import median_seconds, peak_megabytes, seconds, usual_policies, words_in

ROUNDS = {"usual": 7, "tenfold": 3}
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
LOAD = f"from sentence_transformers import SentenceTransformer as S; S({MODEL!r}, device='cpu')"
QUESTIONS = [
    "does {} sell my data?",
    "who does {} share my info with",
    "how long does {} keep my data?",
    "can {} see my location",
    "how do I opt out at {}?",
]
REPEATS = 8
EDITED = 20  # the newer version lacks one paragraph in this many


def measure() -> dict[str, float]:
    figures: dict[str, float] = {}
    policies = usual_policies()
    for package in ("adapters", "bot", "knowledge", "nlu"):  # as pip has done for stock
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    for size, parts in {"usual": policies[:1], "tenfold": policies[:10]}.items():
        with TemporaryDirectory() as home:
            old, new = Path(home, "old.md"), Path(home, "new.md")
            paragraphs = b"\n\n".join(path.read_bytes() for path in parts).split(b"\n\n")
            old.write_bytes(b"\n\n".join(paragraphs))
            new.write_bytes(
                b"\n\n".join(text for n, text in enumerate(paragraphs, 1) if n % EDITED)
            )
            found = {"words": words_in(old), **_compare_sides(old, new, ROUNDS[size])}
        figures |= {f"{size}_{name}": value for name, value in found.items()}
    return figures


def _compare_sides(old: Path, new: Path, rounds: int) -> dict[str, float]:
    home, times = old.parent, defaultdict[str, list[tuple[float, float]]](list)
    spawn = get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as ours, ProcessPoolExecutor(1, spawn) as stock:
        ours.submit(_read, new, "new.example").result()
        stock.submit(_embed, [QUESTIONS]).result()
        for site in (f"shop{number}.example" for number in range(rounds)):
            read, sentences = ours.submit(_read, old, site).result()
            embed = stock.submit(_embed, [sentences]).result()
            times["read"].append((read, embed))
            times["compare"].append((ours.submit(_compare, home, site).result(), embed))
            texts = [text.format(site) for text in QUESTIONS] * REPEATS
            answer = ours.submit(_ask, home, texts).result()
            times["question"].append((answer, stock.submit(_embed, texts).result()))
            ask = [str(COMMAND), "ask", "--offline", QUESTIONS[0].format(site)]
            times["cold"].append((_run(ask, home), _run([sys.executable, "-c", LOAD], home)))
        peak, stock_peak = (side.submit(_peak_megabytes).result() for side in (ours, stock))
    figures = {"peak_mb": peak, "peak_over_stock": peak / stock_peak}
    for name, pairs in times.items():
        figures[f"{name}_ms"] = 1000 * median(our for our, _ in pairs)
        figures[f"{name}_over_stock"] = median(our / their for our, their in pairs)
    return figures


@cache
def _ours(home: Path) -> tuple[Library[Store], Assistant]:
    settings = Settings(home=home)
    library = open_library(settings)
    return library, open_assistant(settings, library, offline=True)


def _read(path: Path, site: str) -> tuple[float, list[str]]:
    library, _ = _ours(path.parent)
    took = seconds(lambda: library.add(path, site))
    return took, [x.text for x in library.load_site(site, offline=True).main.analysis.sentences]


def _ask(home: Path, texts: Sequence[str]) -> float:
    return median_seconds(_ours(home)[1].answer, map(Message, texts))


def _compare(home: Path, site: str) -> float:
    old, new = (_ours(home)[0].load_site(x, offline=True).main for x in (site, "new.example"))
    words_of.cache_clear()
    return seconds(partial(compare, old, new))


@cache
def _stock() -> Any:  # noqa: ANN401
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MODEL, device="cpu")


def _embed(inputs: Sequence[str | list[str]]) -> float:
    return median_seconds(_stock().encode, inputs)


def _run(command: list[str], home: Path) -> float:
    """Time a command offline, or stock would spend part of its time asking the hub."""
    environment = os.environ | {"FINEPRINT_HOME": str(home), "HF_HUB_OFFLINE": "1"}
    run = partial(subprocess.run, command, env=environment, check=True, capture_output=True)
    return seconds(run)


def _peak_megabytes() -> float:
    return peak_megabytes(Path("/proc/self/status").read_text())
