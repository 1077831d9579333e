import subprocess
import sys

import pytest

from bot.conversation.commands import INTENTS
from bot.startup import SKILLS
from knowledge.verdicts.judge import RULES
from tests.fakes.processes import COMMAND
from tests.fakes.storing import write


def test_every_command_has_a_skill_and_no_intent_has_two():
    claimed = [intent for skill in SKILLS for intent in skill.intents]
    assert len(claimed) == len(set(claimed))
    assert set(INTENTS.values()) - {"ask"} <= {*claimed, *RULES}


@pytest.mark.slow
def test_an_answer_from_the_store_imports_nothing_that_fetches(library, tmp_path):
    library.add(write(tmp_path, "shop.example.md"), "shop.example")
    command = [sys.executable, "-X", "importtime", COMMAND, "ask"]
    done = subprocess.run([*command, "does shop.example sell my data?"], capture_output=True)
    assert b"shop.example says" in done.stdout
    assert b"numpy" in done.stderr and b"httpx" not in done.stderr
