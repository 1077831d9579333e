"""Reading a policy and asking about it, beside stock sentence-transformers.

Each side has a process of its own, so that neither's threads or memory count against the other.
Times are medians, with the models loaded.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median

from bot.messages import Message
from bot.settings import Settings
from bot.startup import open_assistant, open_library
from knowledge.document.screening import word_count
from lab import corpora

WORDS = 7000
ROUNDS = 5
SITE = "shop.example"
QUESTIONS = [
    f"does {SITE} sell my data?",
    f"who does {SITE} share my info with",
    f"how long does {SITE} keep my data?",
    f"can {SITE} see my location",
    f"how do I opt out at {SITE}?",
]
FREE_FORM = [
    f"does {SITE} say anything about arbitration?",
    f"can other users see my profile on {SITE}",
    f"does the {SITE} policy cover job applicants?",
]


def measure() -> dict[str, float]:
    policy = min(corpora.policies("modern"), key=lambda x: abs(word_count(x.sentences) - WORDS))
    path = corpora.ROOT / "modern/policies" / f"{policy.name}.md"
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        embed, embed_question = pool.submit(_stock, [x.text for x in policy.sentences]).result()
        read, question, free_form, megabytes = pool.submit(_ours, path).result()
    return {
        "read_words": word_count(policy.sentences),
        "read_seconds": read,
        "read_over_stock": read / embed,
        "question_ms": 1000 * question,
        "question_over_stock": question / embed_question,
        "free_form_ms": 1000 * free_form,
        "peak_mb": megabytes,
    }


def _stock(sentences: list[str]) -> tuple[float, float]:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    whole = _seconds(lambda _: model.encode(sentences), [SITE] * ROUNDS)
    return whole, _seconds(model.encode, QUESTIONS * 4 * ROUNDS)


def _ours(path: Path) -> tuple[float, float, float, float]:
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home))
        library = open_library(settings)
        assistant = open_assistant(settings, library, offline=True)
        sites = [SITE, *(f"copy{number}.example" for number in range(1, ROUNDS))]
        read = _seconds(lambda site: library.add(path, site), sites)
        question, free_form = (
            _seconds(lambda text: assistant.answer(Message(text)), texts * 4 * ROUNDS)
            for texts in (QUESTIONS, FREE_FORM)
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return read, question, free_form, peak / (1e6 if sys.platform == "darwin" else 1e3)


def _seconds(job: Callable[[str], object], inputs: Iterable[str]) -> float:
    times = []
    for text in inputs:
        start = time.perf_counter()
        job(text)
        times.append(time.perf_counter() - start)
    return median(times)
