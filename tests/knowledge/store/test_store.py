import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlite_utils import Database

from bot.storage import Store
from knowledge.document.formats import Format
from knowledge.document.page import Page
from knowledge.errors import SetupError
from knowledge.policy import Origin
from knowledge.store.database import Connections
from knowledge.store.migrations import migrations
from tests.fakes.errors import raises_saying
from tests.fakes.storing import dump, sql

SITE, URL = "kettle.example", "https://kettle.example/privacy"


def opened(home):
    return Store(Connections(home / "fineprint.db"))


def save(store, content, site=SITE):
    page = Page(URL, content, Format.HTML, "cp1252", etag='"1"', last_modified="Monday")
    with store.editing(site) as editor:
        editor.set_current([editor.save_version(page, Origin.FETCHED)])
    return page


def test_opening_migrates_once_and_keeps_the_data(home):
    save(opened(home), b"one")
    before = dump(home)
    assert opened(home).sites() == {SITE}
    assert dump(home) == before
    assert not migrations.pending(Database(home / "fineprint.db"))
    assert sql(home, "pragma journal_mode") == [("wal",)]
    assert sql(home, "pragma foreign_key_check") == []


def test_many_can_open_a_new_database_and_write_at_once(home):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: save(opened(home), b"one", f"s{n}.example"), range(8)))
    assert len(opened(home).sites()) == 8
    assert sql(home, "select count(*) from contents") == [(1,)]


def test_a_database_from_a_later_release_is_refused(home):
    opened(home)
    later = "insert into _sqlite_migrations (migration_set, name) values ('fineprint', 'm999')"
    sql(home, later)
    with raises_saying(SetupError, "Upgrade"):
        opened(home)


def test_only_changed_bytes_make_a_version_and_all_are_kept(home):
    store = opened(home)
    pages = [save(store, content) for content in (b"caf\xe9", b"caf\xe9", b"two", b"caf\xe9")]
    history = [entry.version for entry in reversed(store.history(SITE))]
    assert [store.page(version) for version in history] == pages[1:]
    assert store.current(SITE) == (history[-1],)


def test_a_failed_edit_leaves_nothing(home):
    store = opened(home)
    before = dump(home)
    with pytest.raises(SetupError), store.editing(SITE) as editor:
        editor.save_version(Page(URL, b"one", Format.HTML), Origin.FETCHED)
        raise sqlite3.OperationalError("database or disk is full")
    assert dump(home) == before


def test_sites_is_one_object_until_anyone_adds_one(home):
    store = opened(home)
    save(store, b"one")
    known = store.sites()
    save(store, b"two")
    assert store.sites() is known
    save(opened(home), b"one", "other.example")
    assert store.sites() == {SITE, "other.example"}
