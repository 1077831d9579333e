"""Reading, asking, comparing, start-up and memory, beside stock sentence-transformers.

Each side has a process of its own, so that neither's threads or memory count against the other.
They alternate, and each ratio is the median of the rounds. Each usual round has another real
policy, and the tenfold policy is ten of them. A growth is the tenfold policy's time over a usual
one's, scaled to exactly ten times the words.
"""

import compileall
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any

from bot.assistant import Assistant
from bot.messages import Message
from bot.settings import Settings
from bot.startup import open_assistant, open_library
from bot.storage import Store
from knowledge.library import Library
from lab import COMMAND
from lab.loopback import as_page, website
from lab.timing import median_seconds, own_peak_megabytes, seconds, usual_policies

ROUNDS = 7
COLD_ROUNDS = 3
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
LOAD = f"from sentence_transformers import SentenceTransformer as S; S({MODEL!r}, device='cpu')"
QUESTIONS = [
    "does {} sell my data?",
    "who does {} share my info with",
    "how long does {} keep my data?",
    "can {} see my location",
    "how do I opt out at {}?",
]
REPEATS = 4
EDITED = 20  # the newer version lacks one paragraph in this many


def measure() -> dict[str, float]:
    for package in ("adapters", "bot", "knowledge", "nlu"):  # as pip has done for stock
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    texts = [path.read_text("utf-8") for path in usual_policies()[:11]]
    tenfold, spawn = "\n\n".join(texts[:10]), get_context("spawn")
    with (
        TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, spawn) as ours,
        ProcessPoolExecutor(1, spawn) as stock,
    ):
        run = partial(_round, ours, stock, home := Path(folder))
        run("warm.example", texts[10][:20_000])
        usual = [run(f"shop{n}.example", text) for n, text in enumerate(texts[:ROUNDS])]
        peak, stock_peak = (side.submit(own_peak_megabytes).result() for side in (ours, stock))
        large = run("large.example", tenfold)
        ask = [str(COMMAND), "ask", "--offline", QUESTIONS[0].format("shop0.example")]
        load = [sys.executable, "-c", LOAD]
        cold = [(_run(ask, home), _run(load, home)) for _ in range(COLD_ROUNDS)]
    figures = {"usual_peak_mb": peak, "usual_peak_over_stock": peak / stock_peak}
    figures |= _ratios("usual_cold", cold)
    scale = 10 * mean(len(text.split()) for text in texts[:ROUNDS]) / len(tenfold.split())
    for name, pair in large.items():
        pairs = [times[name] for times in usual]
        figures |= _ratios(f"usual_{name}", pairs) | _ratios(f"tenfold_{name}", [pair])
        figures[f"tenfold_{name}_growth"] = scale * pair[0] / mean(our for our, _ in pairs)
    return figures


def _ratios(name: str, pairs: Sequence[tuple[float, float]]) -> dict[str, float]:
    return {
        f"{name}_ms": 1000 * median(our for our, _ in pairs),
        f"{name}_over_stock": median(our / their for our, their in pairs),
    }


def _round(
    ours: Executor, stock: Executor, home: Path, site: str, text: str
) -> dict[str, tuple[float, float]]:
    """Return our seconds and stock's for each kind of work on one policy."""
    path = home / f"{site}.md"
    path.write_text(text, "utf-8")
    selling = ours.submit(_first_answer, home, text).result()
    read, sentences = ours.submit(_read, path, site).result()
    embed = stock.submit(_embed, [sentences]).result()
    questions = [question.format(site) for question in QUESTIONS] * REPEATS
    answer = ours.submit(_ask, home, questions).result()
    embed_question = stock.submit(_embed, questions).result()
    changes, changes_again = ours.submit(_changes, path, site).result()
    return {
        "selling": (selling, embed),
        "read": (read, embed),
        "question": (answer, embed_question),
        "changes": (changes, embed),
        "changes_again": (changes_again, embed),
    }


@cache
def _ours(home: Path) -> tuple[Library[Store], Assistant]:
    settings = Settings(home=home, allow_hosts="127.0.0.1", browser=False)
    library = open_library(settings)
    return library, open_assistant(settings, library)


def _first_answer(home: Path, text: str) -> float:
    """Time the selling answer on a new site, from the question to the reply, with its fetching."""
    assistant, replies = _ours(home)[1], []
    with website(partial(str, as_page(text))) as site:
        took = seconds(lambda: replies.append(assistant.answer(Message(QUESTIONS[0].format(site)))))
    if not replies[0].sell:
        raise RuntimeError(replies[0].text)
    return took


def _read(path: Path, site: str) -> tuple[float, list[str]]:
    library, _ = _ours(path.parent)
    took = seconds(lambda: library.add(path, site))
    return took, [x.text for x in library.load_site(site, offline=True).main.analysis.sentences]


def _ask(home: Path, texts: Sequence[str]) -> float:
    return median_seconds(_ours(home)[1].answer, map(Message, texts))


def _changes(path: Path, site: str) -> list[float]:
    """Store a newer version, and time `/changes` twice."""
    (library, assistant), paragraphs = _ours(path.parent), path.read_bytes().split(b"\n\n")
    path.write_bytes(b"\n\n".join(text for n, text in enumerate(paragraphs, 1) if n % EDITED))
    library.add(path, site)
    return [seconds(partial(assistant.answer, Message(f"/changes {site}"))) for _ in range(2)]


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
