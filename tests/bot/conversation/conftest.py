import pytest

from bot.settings import load_settings
from bot.startup import open_assistant
from tests.fakes.verdicts import MadeUpJudge


@pytest.fixture
def assistant(library):
    return open_assistant(load_settings(), library, judge=MadeUpJudge())
