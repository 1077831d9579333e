"""What topics and GDPR concepts add to the CPU time of reading a policy, and cost in a report."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from bot.settings import Settings
from bot.startup import open_library
from knowledge.analysis.blocks import blocks_of
from knowledge.analysis.gdpr.coverage import gdpr_coverage
from knowledge.analysis.gdpr.finding import find_concepts
from knowledge.analysis.topics.coverage import load_weights, topic_coverage
from knowledge.analysis.topics.finding import find_topics
from knowledge.document.screening import word_count
from lab import corpora
from lab.benchmarks.answering import ROUNDS, SITE, WORDS


def measure() -> dict[str, float]:
    chosen = min(corpora.policies("modern"), key=lambda x: abs(word_count(x.sentences) - WORDS))
    path = corpora.ROOT / "modern/policies" / f"{chosen.name}.md"
    with tempfile.TemporaryDirectory() as home:
        library, weights = open_library(Settings(home=Path(home))), load_weights(Path(home))
        policy = library.read_file(path, SITE)
        read = _seconds(lambda: library.read_file(path, SITE))

    def analyse() -> object:
        blocks = blocks_of(policy.main.analysis.sentences, policy.vectors)
        return [*find_topics(blocks), *find_concepts(blocks)]

    added = _seconds(analyse)
    report = _seconds(lambda: (topic_coverage(policy, weights), gdpr_coverage(policy)))
    return {"coverage_over_read": added / (read - added), "coverage_ms": 1000 * report}


def _seconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return median(times)
