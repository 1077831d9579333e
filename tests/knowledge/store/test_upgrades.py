"""Every released format of the database opens whole. A fixture is never written again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlite_utils import Database

from bot.alerts.compose import unpack
from bot.messages import Message, plain
from bot.settings import load_settings
from bot.startup import open_assistant, open_library
from knowledge.store.migrations import migrations
from tests.fakes.storing import DENIES, SELLS

FIXTURES = Path(__file__).parents[2] / "fixtures"


def rows_of(path, columns=None):
    """Each table's rows, in the given columns or else all of them."""
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as connection:
        tables = [x for x in Database(connection).tables if "sqlite_" not in x.name]
        columns = columns or {x.name: ", ".join(x.columns_dict) for x in tables}
        query = "select {} from {} order by rowid"
        return {
            x: connection.execute(query.format(y, x)).fetchall() for x, y in columns.items()
        }, columns


def test_the_current_format_has_a_fixture():
    assert (FIXTURES / f"format-{len(migrations.pending(Database(memory=True)))}.db").exists()


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("format-*.db")), ids=lambda x: x.stem)
def test_it_opens_whole(fixture, home, encoder):
    home.mkdir()
    path = shutil.copy(fixture, home / "fineprint.db")
    before, columns = rows_of(path)
    library = open_library(load_settings(), encoder)
    assert rows_of(path, columns)[0] == before
    assistant = open_assistant(load_settings(), library, offline=True)
    for name, verdict in [
        ("shop.example", "sells"),
        ("blog.shop.example", "sells"),
        ("added.example", "sells"),
        ("Kettle Drivers", "does_not_sell"),
    ]:
        assert assistant.answer(Message(f"does {name} sell my data?")).sell == verdict
    assert DENIES in assistant.answer(Message("/changes shop.example")).text
    store = library.store
    assert store.outbox.digest_at("discord:9") and store.watches.editions("shop.example")
    letters = store.outbox.due("telegram", [], 10)
    assert sorted(letter.chat for letter in letters) == ["telegram:-100:5", "telegram:7"]
    assert SELLS in plain(unpack(letters[0].parts)[1])
