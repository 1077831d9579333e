"""A worker with a GPU must give the same answers as one without."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from bot.messages import Message
from bot.settings import Settings
from bot.startup import open_assistant, open_library
from knowledge.errors import SetupError
from knowledge.ingest.process import Processor
from knowledge.models.gpu_encoder import GpuEncoder
from tests.fakes.errors import raises_saying
from tests.fakes.storing import DENIES, SELLS, markdown, sql, write

POLICIES = {
    "sells": markdown(SELLS),
    "does_not_sell": markdown(DENIES),
    "not_stated": markdown("If our business is sold, your data passes to the buyer."),
    "with_consent": markdown("We will not sell your personal data unless you give your consent."),
    "legal_sale_only": (Path(__file__).parents[3] / "examples/shop.example.md").read_text("utf-8"),
}
QUESTIONS = ["sell my data", "share my data", "use cookies", "encrypt my data", "delete my data"]


@pytest.fixture(scope="module")
def stock():
    """Loaded before the network is shut off, as its first download needs it."""
    if not (find_spec("sentence_transformers") or os.environ.get("CI")):
        pytest.skip("the gpu extra is not installed")
    return GpuEncoder()


@pytest.mark.slow
def test_it_gives_the_same_verdicts(stock, library, encoder, home, tmp_path):
    def answers(library):
        ask = open_assistant(Settings(), library, offline=True).answer
        replies = {
            (name, question): ask(Message(f"does site{number}.example {question}?"))
            for number, name in enumerate(POLICIES)
            for question in QUESTIONS
        }
        return {key: (x.sell, x.answer, x.risk) for key, x in replies.items()}

    for number, text in enumerate(POLICIES.values()):
        library.add(write(tmp_path, "policy.md", text), f"site{number}.example")
    usual, vectors = answers(library), sql(home, "select vectors from analyses")
    sql(home, "delete from analyses")
    on_stock = open_library(Settings(), encoder, Processor(stock, Settings().fetcher()).run)
    assert answers(on_stock) == usual and sql(home, "select vectors from analyses") != vectors
    assert [usual[name, QUESTIONS[0]][0] for name in POLICIES] == list(POLICIES)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with raises_saying(SetupError, "`gpu` extra"):
        GpuEncoder()
