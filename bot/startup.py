"""Build the core from the settings. Imports do no work; entry points call these.

Each raises SetupError if the database, the model or an operator's file can't be used.
"""

from contextlib import suppress
from functools import cache
from typing import TypeVar

from bot.alerts.noticing import ChangeDetector
from bot.assistant import Assistant
from bot.conversation import commands
from bot.conversation.limits import Limits
from bot.conversation.memory import Memory
from bot.conversation.targets import File
from bot.settings import Settings
from bot.skills.changes import CHANGES
from bot.skills.help import HELP, SMALL_TALK
from bot.skills.language import LANGUAGE, OTHER_LANGUAGE
from bot.skills.letters import LETTERS
from bot.skills.more import MORE
from bot.skills.privacy import FORGET, PRIVACY
from bot.skills.question import QUESTION
from bot.skills.region import REGION
from bot.skills.report import COMPARE, REPORT
from bot.skills.skill import Services
from bot.skills.survey import SURVEYS
from bot.skills.watch import WATCHES
from bot.storage import Store
from bot.surveyor import Surveyor
from knowledge.api.store import Connections, Library
from knowledge.api.verdicts import (
    EmbeddedReader,
    Judge,
    all_practices,
    grade_weights,
)
from knowledge.api.workers import Encoder, Job, RunJob
from nlu.questions import QuestionParser
from nlu.sites.directory import Directory
from nlu.sites.mentions import SiteFinder
from nlu.understanding import Interpreter

SKILLS = (
    QUESTION,
    LETTERS,
    MORE,
    REPORT,
    COMPARE,
    *SURVEYS,
    CHANGES,
    *WATCHES,
    REGION,
    LANGUAGE,
    OTHER_LANGUAGE,
    PRIVACY,
    FORGET,
    HELP,
    SMALL_TALK,
)

Result = TypeVar("Result")

_shared_encoder = cache(Encoder.load)


def open_store(settings: Settings) -> Store:
    """Open the database, which needs no model."""
    with suppress(OSError):  # an earlier release's queue, which may still name the sites asked for
        for path in settings.home.glob("queue.db*"):
            path.unlink()
    return Store(Connections(settings.database))


def open_library(
    settings: Settings, encoder: Encoder | None = None, run: RunJob | None = None
) -> Library[Store]:
    store = open_store(settings)
    encoder = encoder or _shared_encoder(settings.model_dir, settings.threads)
    run = run or _in_this_process(settings, encoder)
    observer, archive = ChangeDetector(store, run), str(settings.wayback_url or "")
    return Library(store, encoder, run, observer, archive=archive)


def _in_this_process(settings: Settings, encoder: Encoder) -> RunJob:
    """Return a function that runs jobs. The first job imports the code that they need."""

    @cache
    def runner() -> RunJob:
        from knowledge.api.processing import Processor

        return Processor(encoder, settings.fetcher()).run

    def run(job: Job[Result]) -> Result:
        return runner()(job)

    return run


def open_directory(settings: Settings) -> Directory:
    return Directory.load(settings.home / "services.csv")


def open_assistant(
    settings: Settings,
    library: Library[Store],
    *,
    offline: bool = False,
    public: bool = False,
    file: File | None = None,
    memory: Memory | None = None,
    limits: Limits | None = None,
    judge: Judge | None = None,
) -> Assistant:
    practices = all_practices(settings.home / "practices")
    directory = open_directory(settings)
    sites = SiteFinder(directory, library.store.sites, library.store.names, public=public)
    questions = QuestionParser(library.encoder, practices)
    embedded = EmbeddedReader(library.encoder, settings.threads)
    judge = preview_judge = judge or Judge(practices, library.encoder, embedded)
    if settings.llm:
        from knowledge.api.llm import LlmReader

        llm = LlmReader(*settings.llm, library.encoder, embedded)
        judge = Judge(practices, library.encoder, llm)
    services = Services(
        library=library,
        interpreter=Interpreter(questions, sites, commands.INTENTS, commands.LISTS),
        directory=directory,
        judge=judge,
        preview_judge=preview_judge,
        surveyor=Surveyor(library, preview_judge, questions, directory),
        memory=memory or Memory(),
        limits=limits,
        grade_weights=grade_weights(settings.home / "grade.toml"),
        pages_url=settings.pages_url,
        llm_host=settings.llm_host,
        archive_host=(settings.wayback_url and settings.wayback_url.host) or "",
        default_region=settings.region,
    )
    return Assistant(services, SKILLS, offline=offline, file=file)
