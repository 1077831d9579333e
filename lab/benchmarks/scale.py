"""An answer with 10,000 sites stored, against one with 100. The two stores alternate.

Every site has its own name and its own rows, with a copy of one real policy's analysis. Questions
go to many more sites than stay in memory, so each answer reads the database.
"""

import random
import string
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bot.messages import Message
from bot.settings import Settings
from bot.startup import open_assistant, open_library
from bot.storage import Store
from knowledge.acquire.files import read_file
from knowledge.document.page import Page
from knowledge.errors import Status
from knowledge.library import Library
from knowledge.models.version import models_version
from knowledge.policy import AnalysedDocument, Origin
from lab.benchmarks.stock import QUESTIONS
from lab.timing import seconds, usual_policies

FEW, MANY = 100, 10_000
ASKED = 1000
ADDED = 20


def measure() -> dict[str, float]:
    rng, page = random.Random(0), read_file(usual_policies()[0])
    names = ["".join(rng.choices(string.ascii_lowercase, k=9)) for _ in range(MANY + ADDED)]
    sites, later = [f"{x}.example" for x in names[:MANY]], [f"{x}.example" for x in names[MANY:]]
    with TemporaryDirectory() as folder:
        stores = [_FilledStore(Path(folder, str(size)), page, sites[:size]) for size in (FEW, MANY)]
        rounds = [[store.ask(rng.choice) for store in stores] for _ in range(ASKED)]
        after_new = []
        for site in later:
            stores[1].add(site)
            after_new.append(stores[1].ask(rng.choice))
    few, many = map(median, zip(*rounds, strict=True))
    return {
        "answer_among_100_ms": 1000 * few,
        "answer_10000_over_100": many / few,
        "first_answer_after_a_new_site_ms": 1000 * median(after_new),
    }


class _FilledStore:
    """A data folder with a copy of one policy under each site's name."""

    def __init__(self, home: Path, page: Page, sites: list[str]) -> None:
        settings = Settings(home=home)
        library, self._sites = open_library(settings), sites
        self.add = partial(_store, library, page, library.load_page(page, None).main)
        with library.store.transaction():
            for site in sites:
                self.add(site)
        self._assistant = open_assistant(settings, library, offline=True)

    def ask(self, choose: Callable[[list[str]], str]) -> float:
        """Time a question about a site by its name, which is looked up among all the others."""
        message = Message(choose(QUESTIONS).format(choose(self._sites).partition(".")[0]))

        def answer() -> None:
            if (status := self._assistant.answer(message).status) is not Status.ANSWERED:
                raise RuntimeError(f"{message.text} ended as {status}")

        return seconds(answer)


def _store(library: Library[Store], page: Page, document: AnalysedDocument, site: str) -> None:
    with library.store.editing(site) as editor:
        version = editor.save_version(replace(page, url=f"https://{site}/privacy"), Origin.FETCHED)
        editor.save_analysis(version, document, models_version())
        editor.set_current([version])
