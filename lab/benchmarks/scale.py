"""An answer with 10,000 sites stored, against one with 100. The two stores alternate.

Every site has its own name and its own rows, with a copy of one real policy's analysis. Questions
go to many more sites than stay in memory, so each answer reads the database. A survey of all
10,000 is timed against one such answer, as a reply and with its spreadsheet.
"""

import random
import string
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from bot.assistant import Assistant
from bot.messages import Message
from bot.settings import Settings
from bot.startup import open_assistant, open_library
from knowledge.acquire.files import read_file
from knowledge.document.page import Page
from knowledge.errors import Status
from knowledge.models.version import models_version
from knowledge.policy import Origin
from knowledge.store.verdicts import OVERALL
from lab.benchmarks.stock import QUESTIONS
from lab.timing import seconds, usual_policies

FEW, MANY = 100, 10_000
ASKED = 1000


def measure() -> dict[str, float]:
    rng, page = random.Random(0), read_file(usual_policies()[0])
    sites = ["".join(rng.choices(string.ascii_lowercase, k=9)) + ".example" for _ in range(MANY)]
    with TemporaryDirectory() as folder:
        stores = {
            size: _filled(Path(folder, str(size)), page, sites[:size]) for size in (FEW, MANY)
        }
        rounds = [
            [_ask(assistant, sites[:size], rng) for size, assistant in stores.items()]
            for _ in range(ASKED)
        ]
        survey, spreadsheet = _time_surveys(stores[MANY], sites)
    few, many = map(median, zip(*rounds, strict=True))
    return {
        "answer_among_100_ms": 1000 * few,
        "answer_10000_over_100": many / few,
        "survey_10000_over_answer": survey / many,
        "survey_10000_csv_over_answer": spreadsheet / many,
    }


def _time_surveys(assistant: Assistant, sites: list[str]) -> tuple[float, float]:
    """Every site has the same policy, so one is judged and the others get copies of its rows."""
    surveyor, store = assistant.services.surveyor, assistant.services.library.store
    surveyor.update(sites[0])
    topics = [*assistant.services.interpreter.questions.for_a_report, OVERALL]
    rows = [surveyor.survey(topic, public=False).rows[0] for topic in topics]
    with store.transaction():
        for site in sites:
            store.verdicts.save(site, [row._replace(site=site) for row in rows], surveyor.stamp)

    def timed(text: str) -> float:
        return median(seconds(lambda: assistant.answer(Message(text))) for _ in range(9))

    with patch.object(Page, "parse", side_effect=RuntimeError("a survey parsed a page")):
        return timed("which sites use cookies?"), timed("/survey cookies csv")


def _filled(home: Path, page: Page, sites: list[str]) -> Assistant:
    """Return an assistant whose store has a copy of one policy under each site's name."""
    settings = Settings(home=home)
    library = open_library(settings)
    document = library.load_page(page, None).main
    with library.store.transaction():
        for site in sites:
            with library.store.editing(site) as editor:
                copy = replace(page, url=f"https://{site}/privacy")
                version = editor.save_version(copy, Origin.FETCHED)
                editor.save_analysis(version, document, models_version())
                editor.set_current([version])
    return open_assistant(settings, library, offline=True)


def _ask(assistant: Assistant, sites: list[str], rng: random.Random) -> float:
    """Time a question about a site by its name, which is looked up among all the others."""
    message = Message(rng.choice(QUESTIONS).format(rng.choice(sites).partition(".")[0]))

    def answer() -> None:
        if (status := assistant.answer(message).status) is not Status.ANSWERED:
            raise RuntimeError(f"{message.text} ended as {status}")

    return seconds(answer)
