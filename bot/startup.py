"""Build the core from the settings. Imports do no work; entry points call these.

Each raises SetupError if the database, the model or an operator's file can't be used.
"""

from functools import cache

from bot.alerts.noticing import ChangeDetector
from bot.assistant import Assistant
from bot.conversation.buttons import Buttons
from bot.conversation.dialogue import Dialogue
from bot.conversation.limits import Limits
from bot.conversation.memory import Memory
from bot.conversation.targets import File
from bot.report import Reporter
from bot.settings import Settings
from bot.skills.changes import History
from bot.skills.privacy import Privacy
from bot.skills.question import Skills
from bot.skills.report import Reporting
from bot.skills.watch import Watching
from bot.storage import Store
from knowledge.errors import SetupError
from knowledge.ingest.orders import ProcessOrder
from knowledge.library import Library
from knowledge.models.encoder import Encoder
from knowledge.store.database import Connections
from knowledge.taxonomy.practice import load_practices, shipped_practices
from nlu.sites.directory import Directory
from nlu.sites.mentions import SiteFinder
from nlu.understanding import Interpreter

_shared_encoder = cache(Encoder.load)


def open_store(settings: Settings) -> Store:
    """Needs no model."""
    return Store(Connections(settings.database))


def open_library(
    settings: Settings, encoder: Encoder | None = None, process: ProcessOrder | None = None
) -> Library[Store]:
    store, encoder = (
        open_store(settings),
        encoder or _shared_encoder(settings.model_dir, settings.threads),
    )
    return Library(store, encoder, settings.fetcher(), ChangeDetector(store, encoder), process)


def open_directory(settings: Settings) -> Directory:
    return Directory.load(settings.home / "services.csv")


def open_interpreter(settings: Settings, library: Library[Store]) -> Interpreter:
    own = load_practices(settings.home / "practices")
    if taken := sorted(own.keys() & shipped_practices().keys()):
        raise SetupError(
            f"Fineprint already has a practice called {taken[0]}. "
            f"Rename {taken[0]}.toml in {settings.home / 'practices'}."
        )
    sites = SiteFinder(open_directory(settings), library.store.sites, library.store.names)
    return Interpreter(library.encoder, sites, shipped_practices() | own)


def open_assistant(
    settings: Settings,
    library: Library[Store],
    *,
    offline: bool = False,
    file: File | None = None,
    memory: Memory | None = None,
    limits: Limits | None = None,
) -> Assistant:
    interpreter, memory = open_interpreter(settings, library), memory or Memory()
    skills = Skills(interpreter.practices, library.encoder)
    reporter = Reporter(skills, interpreter, settings.home)
    watching = Watching(library.store, limits)
    task_skills = {
        **Reporting(reporter, settings.pages_url).skills(),
        **History(library, settings.pages_url).skills(),
        **watching.skills(),
    }
    dialogue = Dialogue(interpreter, file, task_skills)
    return Assistant(
        library,
        dialogue,
        Buttons(interpreter, dialogue),
        skills,
        task_skills,
        memory,
        offline,
        limits,
        [Privacy(library, memory).shortcut, watching.shortcut],
    )
