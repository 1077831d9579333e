"""Every released format of the database opens whole. A fixture is never written again."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlite_utils import Database

from bot.alerts.packing import unpack
from bot.messages import Message, plain
from bot.settings import load_settings
from bot.startup import open_assistant, open_library, open_store
from bot.wording import explain
from knowledge.errors import Cause
from knowledge.store.backups import restore
from knowledge.store.database import Connections
from knowledge.store.migrations import CURRENT_FORMAT, format_of, migrations
from tests.fakes.storing import DENIES, SELLS

FIXTURES = Path(__file__).parents[2] / "fixtures"


REWRITTEN = ("failure", "editions")
# Format 4 stored failures in English.
FAILURE = 'it said "{no}" to café\'s reader'


def rows_of(path, columns=None):
    """Return each table's rows and columns, but for those that a migration rewrites."""
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as connection:
        columns = columns or {
            table.name: ", ".join(name for name in table.columns_dict if name not in REWRITTEN)
            for table in Database(connection).tables
            if "sqlite_" not in table.name and table.name != "leases"
        }
        rows = {
            table: connection.execute(f"select {names} from {table} order by rowid").fetchall()
            for table, names in columns.items()
        }
    return rows, columns


@pytest.fixture
def released(tmp_path):
    (tmp_path / "released").mkdir()
    path = shutil.copy(FIXTURES / "format-4.db", tmp_path / "released/fineprint.db")
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("update watched set failures = 2, failure = ?", [FAILURE])
    return path


def test_a_new_database_has_the_columns_of_an_upgraded_one(released, tmp_path):
    def columns(path):
        with Connections(path).reading() as db:
            assert format_of(db) == CURRENT_FORMAT and not migrations.pending(db)
            return {table.name: table.columns for table in db.tables}

    assert columns(tmp_path / "new.db") == columns(released)


@pytest.mark.parametrize("as_backup", [False, True], ids=["data folder", "backup"])
def test_format_4_opens_whole(released, as_backup, home, encoder):
    before, columns = rows_of(released)
    path = home / "fineprint.db"
    if as_backup:
        restore(released, path)
    else:
        shutil.copytree(released.parent, home)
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
    assert store.outbox.digest_at("discord:9") and store.watches.told("shop.example") == [2]
    assert explain(store.stored_site("shop.example").failure) == "it took too long to answer"
    assert [explain(watch.failure) for watch in store.watches.of("telegram:7")] == [FAILURE]
    [(_, opt_out)] = library.load_site("shop.example", offline=True).footer_opt_outs
    assert opt_out.url == "https://shop.example/choices"
    alerts = store.outbox.due("telegram", [], 10)
    assert sorted(alert.chat for alert in alerts) == ["telegram:-100:5", "telegram:7"]
    assert SELLS in plain(unpack(alerts[0].parts)[1])


def test_the_old_queue_goes_and_a_check_that_it_held_is_due(released, home):
    with closing(sqlite3.connect(released)) as connection, connection:
        connection.execute("update watched set due_at = '2999-01-01T00:00:00+00:00'")
        connection.execute("insert into leases (site) values ('shop.example')")
    for name in ("queue.db", "queue.db-wal"):
        (released.parent / name).write_text("slow.example")
    shutil.copytree(released.parent, home)
    assert open_store(load_settings()).watches.due(10) == ["shop.example"]
    assert not list(home.glob("queue*"))


def test_a_pdfs_stored_failure_is_still_explained(released):
    with closing(Database(released)) as db:
        migrations.apply(db, stop_before="m006_editions_and_profiles")
        db.execute("update watched set failure = ?", ['{"code": "pdf.damaged", "values": {}}'])
        db.conn.commit()
        migrations.apply(db)
        (failure,) = db.execute("select failure from watched").fetchone()
    assert explain(Cause(**json.loads(failure))) == "it is a damaged PDF file"
