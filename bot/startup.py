"""Build the core from the settings. Imports do no work; entry points call these.

Each raises SetupError if the database, the model or an operator's file can't be used.
"""

from functools import cache

from bot.assistant import Assistant
from bot.buttons import Buttons
from bot.dialogue import Dialogue
from bot.history import History
from bot.limits import Limits
from bot.memory import Memory
from bot.privacy import Privacy
from bot.report import Reporter
from bot.reporting import Reporting
from bot.settings import Settings
from bot.skills.routing import Skills
from bot.targets import File
from bot.watching.noticing import Noticer
from bot.watching.requests import Watching
from knowledge.errors import SetupError
from knowledge.library import Library
from knowledge.models.encoder import Encoder
from knowledge.reading.orders import Fulfil
from knowledge.store.database import Connections
from knowledge.store.policies import PolicyStore
from knowledge.taxonomy.practice import load_practices, shipped_practices
from nlu.directory import Directory
from nlu.mentions import SiteFinder
from nlu.understanding import Interpreter

_shared_encoder = cache(Encoder.load)


def open_store(settings: Settings) -> PolicyStore:
    """Needs no model."""
    return PolicyStore(Connections(settings.database))


def open_library(
    settings: Settings, encoder: Encoder | None = None, fulfil: Fulfil | None = None
) -> Library:
    store, encoder = (
        open_store(settings),
        encoder or _shared_encoder(settings.model_dir, settings.threads),
    )
    return Library(store, encoder, settings.fetcher(), Noticer(store, encoder), fulfil)


def open_directory(settings: Settings) -> Directory:
    return Directory.load(settings.home / "services.csv")


def open_interpreter(settings: Settings, library: Library) -> Interpreter:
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
    library: Library,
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
