import pytest

from bot.messages import Message
from tests.fakes.website import policy


@pytest.fixture
def store(library, tmp_path):
    """Store a routine policy, followed by `extra`, as the policy of `site`."""

    def add(extra="", site="shop.example"):
        path = tmp_path / f"{site}.html"
        path.write_text(policy(extra), "utf-8")
        library.add(path, site)

    return add


@pytest.fixture
def ask(assistant):
    def send(text, chat="chat", person="ana"):
        return assistant.answer(Message(text, chat, person))

    return send
