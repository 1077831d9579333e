"""The processor time of a stored site's report, as a median, with the models loaded."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bot.settings import Settings
from bot.skills.report import report_on
from bot.startup import open_assistant, open_library
from lab.timing import seconds, usual_policies

SITE = "shop.example"
ROUNDS = 5


def measure() -> dict[str, float]:
    with TemporaryDirectory() as home:
        settings = Settings(home=Path(home))
        library = open_library(settings)
        services = open_assistant(settings, library).services
        library.add(usual_policies()[0], SITE)

        def report() -> None:
            """Load from SQLite: a new library has nothing in memory."""
            policy = open_library(settings, library.encoder).load_site(SITE, offline=True)
            report_on(services, policy)

        report()  # loads the models
        times = [seconds(report, time.process_time) for _ in range(ROUNDS)]
    return {"report_ms": 1000 * median(times)}
