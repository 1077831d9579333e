"""What the report costs: when a policy is read, and when a stored site's report is asked for.

Times are medians of processor time, with the models loaded.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from bot.settings import Settings
from bot.skills.report import report_on
from bot.startup import open_assistant, open_library
from knowledge.analysis.blocks import blocks_of
from knowledge.analysis.gdpr import find_concepts
from knowledge.analysis.topics import find_topics
from knowledge.policy import Policy
from lab.timing import seconds, usual_policies, words_in

LONG = 0.95  # of the policies are shorter than the long one
ROUNDS = 5


def measure() -> dict[str, float]:
    words = {path: words_in(path) for path in usual_policies()}
    usual = next(iter(words))
    long = sorted(words, key=words.__getitem__)[int(LONG * len(words))]
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home))
        library = open_library(settings)
        services = open_assistant(settings, library).services
        library.add(long, "long.example")
        sites = (f"copy{number}.example" for number in range(ROUNDS))
        read = _seconds(lambda: library.add(usual, next(sites)))

        def stored(site: str) -> Policy:
            """Load from SQLite: a new library has nothing in memory."""
            return open_library(settings, library.encoder).load_site(site, offline=True)

        policy = stored("copy0.example")
        report_on(services, policy)
        coverage = _seconds(lambda: _coverage(policy))
        report = _seconds(lambda: report_on(services, policy))
        return {
            "report_words": words[usual],
            "report_ms": 1000 * _seconds(lambda: report_on(services, stored("copy0.example"))),
            "report_long_words": words[long],
            "report_long_ms": 1000 * _seconds(lambda: report_on(services, stored("long.example"))),
            "coverage_over_read": coverage / (read - coverage),
            "report_analysis_over_read": (coverage + report) / (read - coverage),
        }


def _coverage(policy: Policy) -> object:
    """Do the part of the analysis that only the report needs."""
    blocks = blocks_of(policy.main.analysis.sentences, policy.vectors)
    return [*find_topics(blocks), *find_concepts(blocks)]


def _seconds(work: Callable[[], object]) -> float:
    return median(seconds(work, time.process_time) for _ in range(ROUNDS))
